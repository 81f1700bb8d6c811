# A program of torch.full, torch.cumsum refuses a valid call.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor.

import torch

device = "cpu"


def call(x0):
    t0 = torch.full((1, 1, 5, 31), x0.shape[0], dtype=torch.uint8, device=device)
    t1 = torch.cumsum(t0, 3, dtype=torch.float32)
    return [t1]


def observe(function):
    x0 = torch.tensor([1.0], dtype=torch.float32)
    results = function(x0)
    x0 = torch.tensor([1.0, 1.0, 1.0, 1.0], dtype=torch.float32)
    results = function(x0)
    return results


print("expected: it returns", flush=True)
observe(call)
print("eager:    it returns", flush=True)
try:
    observe(torch.compile(call, backend="inductor", fullgraph=True))
except Exception as error:
    print("observed:", type(error).__name__, error)
    raise
