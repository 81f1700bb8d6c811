# A program of torch.Tensor.unfold, torch.Tensor.mul_ writes to memory that is not its result.
# Seen on torch 2.13.0+cpu, aot, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is AOTAutograd.

import sys

import numpy as np
import torch


def call(x0, x1):
    t0 = x0.unfold(2, 2, 3)
    t0.mul_(x1)
    return []


def observe(function):
    x0 = torch.tensor([[[1.0, 2.0, 3.0]]], dtype=torch.float32)
    x1 = torch.tensor(11.0, dtype=torch.float32)
    results = function(x0, x1)
    return x0


expected = np.array([[[11.0, 22.0, 3.0]]], "float64")
print("expected: float32", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True).tolist(), flush=True)
result = observe(torch.compile(call, backend="aot_eager", fullgraph=True))
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[[9.536743188487407e-07, 1.9073486376974813e-06, 0.0]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
