# torch.nn.functional.layer_norm accepts an invalid call.
# Seen on torch 2.13.0+cpu, vmap, cpu. This script exits 0 once that is fixed.

import sys

import torch
import torch.nn.functional as F


def call(x, weight, bias):
    return F.layer_norm(x, (1,), None, bias, 0.25)


run = torch.vmap(call, in_dims=(0, 0, -1))


x = torch.tensor([[1.0], [1.0]], dtype=torch.float64)
weight = torch.tensor([11.0, 1.0], dtype=torch.float32)
bias = torch.tensor([[21.0, -3.0]], dtype=torch.float32)
print("expected: an error, since the inputs must have one element type (got inputs=[f64[1],f32[1]])", flush=True)
try:
    result = run(x, weight, bias)
except Exception as error:
    print("observed:", type(error).__name__, error)
    sys.exit(0)
print("observed:", result)
sys.exit(1)
