# A program of torch.chunk, torch.Tensor.cos_ refuses a valid call.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is AOTAutograd.

import torch


def call(x0):
    t0 = torch.chunk(x0, 3, -3)[2]
    t0.cos_()
    return []


def observe(function):
    x0_buffer = torch.tensor([119.0, 119.0, 3.0, 119.0, 119.0], dtype=torch.float32)
    x0 = x0_buffer.as_strided((3, 1, 1), (0, 1, 1), 2)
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
