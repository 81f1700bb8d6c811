# A program of torch.permute, torch.matmul, torch.div, torch.nn.functional.softmax, torch.Tensor.__matmul__ gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor's graph passes.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x0, x1, x2):
    t0 = torch.permute(x0, (0, 1, 3, 2))
    t1 = torch.matmul(x1, t0)
    t2 = torch.div(t1, 2.5)
    t3 = F.softmax(t2, dim=-4)
    t4 = t3 @ x2
    return [t4]


def observe(function):
    x0 = torch.tensor([[[[1.0, 2.0], [3.0, 4.0]]], [[[5.0, 6.0], [7.0, 8.0]]]], dtype=torch.float32)
    x1 = torch.tensor([[[[1.0, 2.0], [3.0, 4.0]]], [[[5.0, 6.0], [7.0, 8.0]]]], dtype=torch.float32)
    x2 = torch.tensor([[[[11.0, 12.0], [13.0, 14.0]]], [[[15.0, 16.0], [17.0, 18.0]]]], dtype=torch.float32)
    results = function(x0, x1, x2)
    return results[0]


expected = np.array([[[[2.0608589103937456e-09, 2.248153232425222e-09], [3.42423511218798e-12, 3.735435355241554e-12]]], [[[31.999999997189967, 33.999999997002675], [31.99999999999533, 33.99999999999502]]]], "float64")
print("expected: float32", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True).tolist(), flush=True)
result = observe(torch.compile(call, backend="inductor", fullgraph=True))
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[[[2.28881919377545e-05, 2.4795541266773547e-05], [2.288819182215945e-05, 2.4795541140675176e-05]]], [[[0.0038193869880077686, 0.004054665244959373], [0.005032532023483371, 0.0053456346797902555]]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
