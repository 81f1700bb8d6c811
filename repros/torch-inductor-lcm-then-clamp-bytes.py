# A program of torch.select, torch.Tensor.lcm_, torch.Tensor.clamp_ refuses a valid call.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor.

import torch


def call(x0, x1):
    t0 = torch.select(x0, 1, -1)
    t0.lcm_(x1)
    t0.clamp_(x1, x1)
    return []


def observe(function):
    x0 = torch.tensor([[1]], dtype=torch.uint8)
    x1 = torch.tensor([11], dtype=torch.uint8)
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
