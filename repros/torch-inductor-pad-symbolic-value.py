# A program of torch.constant_pad_nd refuses a valid call.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor.

import numpy as np
import torch


def call(x0, x1):
    t0 = torch.constant_pad_nd(x1, [1, 1, 0, 0, 0, 0], x0.shape[2])
    return [t0]


def observe(function):
    x0 = torch.tensor([[[[1.0]]]], dtype=torch.float32)
    x1 = torch.tensor([[[1.0]]], dtype=torch.float32)
    results = function(x0, x1)
    x0 = torch.tensor(np.resize([1.0], (1, 1, 69, 69)), dtype=torch.float32)
    x1 = torch.tensor([[[1.0]]], dtype=torch.float32)
    results = function(x0, x1)
    return results


print("expected: it returns", flush=True)
observe(call)
print("eager:    it returns", flush=True)
try:
    observe(torch.compile(call, backend="inductor", fullgraph=True))
except Exception as error:
    print("observed:", type(error).__name__, error)
    raise
