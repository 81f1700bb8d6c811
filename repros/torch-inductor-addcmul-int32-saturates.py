# torch.Tensor.addcmul_ gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(x, a, b):
    x.addcmul_(a, b, value=2)
    return x


run = torch.compile(call, backend="inductor", fullgraph=True, dynamic=False)


x = torch.tensor([[[-821748438]]], dtype=torch.int32)
a = torch.tensor([[[-1204700163]]], dtype=torch.int32)
b = torch.tensor([[[-2080045048]]], dtype=torch.int32)
expected = np.array([[[-1379750662]]], "int32")
print("expected: int32", expected.shape, expected.tolist(), flush=True)
result = run(x, a, b)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.int32 and observed.shape == expected.shape
sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
