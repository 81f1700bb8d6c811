# torch.Tensor.any gives the wrong shape.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(x):
    return x.any((), False)


run = torch.compile(call, backend="inductor", fullgraph=True, dynamic=False)


x = torch.tensor([[0.1257302165031433, -0.13210485875606537], [1.042513370513916, -0.12853465974330902], [0.7839754819869995, 1.4934310913085938]], dtype=torch.float32)
expected = np.array([[True, True], [True, True], [True, True]], "bool")
print("expected: bool", expected.shape, expected.tolist(), flush=True)
result = run(x)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.bool and observed.shape == expected.shape
sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
