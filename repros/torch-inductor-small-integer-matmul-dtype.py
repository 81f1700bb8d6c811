# torch.linalg.matmul gives the wrong element type.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(a, b):
    return torch.linalg.matmul(a, b)


run = torch.compile(call, backend="inductor", fullgraph=True, dynamic=False)


a = torch.tensor([[[[1, 2], [3, 4]], [[5, 6], [7, 8]]], [[[9, 10], [11, 12]], [[13, 14], [15, 16]]]], dtype=torch.int8)
b = torch.tensor([[[11], [12]]], dtype=torch.int8)
expected = np.array([[[[35], [81]], [[127], [-83]]], [[[-37], [9]], [[55], [101]]]], "int8")
print("expected: int8", expected.shape, expected.tolist(), flush=True)
result = run(a, b)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.int8 and observed.shape == expected.shape
sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
