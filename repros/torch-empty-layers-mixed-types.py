# torch.nn.functional.batch_norm accepts an invalid call.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import torch
import torch.nn.functional as F


def call(x, weight, bias):
    return F.batch_norm(x.movedim(-1, 1), None, None, weight, None, True, eps=0.25).movedim(1, -1)


x = torch.zeros((0, 0, 4), dtype=torch.float64)
weight = torch.tensor([11.0, 12.0, 13.0, 14.0], dtype=torch.float32)
bias = torch.tensor(21.0, dtype=torch.float32)
print("expected: an error, since the inputs must have one element type (got inputs=[f64[0,0,4],f32[4]])", flush=True)
try:
    result = call(x, weight, bias)
except Exception as error:
    print("observed:", type(error).__name__, error)
    sys.exit(0)
print("observed:", result)
sys.exit(1)
