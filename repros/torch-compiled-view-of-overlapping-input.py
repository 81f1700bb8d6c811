# A program of torch.nn.functional.relu, torch.reshape, torch.cat refuses a valid call.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is AOTAutograd.

import torch
import torch.nn.functional as F


def call(x0, x1):
    F.relu(x0, inplace=True)
    t0 = torch.reshape(x0, (3,))
    t1 = torch.cat([x1, t0], 0)
    return [t0, t1]


def observe(function):
    x0_buffer = torch.tensor([1, 2, 3, 119, 119], dtype=torch.uint8)
    x0 = x0_buffer.as_strided((3,), (1,), 0)
    x1 = x0_buffer.as_strided((3,), (1,), 0)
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
