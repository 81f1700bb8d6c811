# torch.nn.functional.pad gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x):
    return F.pad(x, [0, 0, 0, 0, 0, 0, 1, 0], "constant", 9223372036854775807)


run = torch.compile(call, backend="inductor", fullgraph=True, dynamic=False)


x = torch.tensor([[[[1]]]], dtype=torch.int64)
expected = np.array([[[[9223372036854775807]]], [[[1]]]], "int64")
print("expected: int64", expected.shape, expected.tolist(), flush=True)
result = run(x)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.int64 and observed.shape == expected.shape
sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
