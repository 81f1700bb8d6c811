# torch.convolution is imprecise.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(x, w):
    return torch.convolution(x, w, None, (1,), (0,), (1,), True, (0,), 1)


x = torch.tensor([[[0.031463623046875, 0.4873046875]]], dtype=torch.float16)
w = torch.tensor([[[-0.041168212890625, -0.548828125]]], dtype=torch.float16)
expected = np.array([[[-0.0012953011319041252, -0.03732958436012268, -0.26744651794433594]]], "float64")
print("expected: float16", expected.shape, expected.tolist(), flush=True)
result = call(x, w)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float16 and observed.shape == expected.shape
bound = np.array([[[1.7124578886210298e-06, 1.9311620465084156e-05, 0.00013170084991350774]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
