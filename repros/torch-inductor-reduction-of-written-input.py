# A program of torch.Tensor.triu_, torch.nn.functional.softmin refuses a valid call.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor.

import torch
import torch.nn.functional as F


def call(x0):
    x0.triu_(1)
    t0 = F.softmin(x0, dim=2)
    return [t0]


def observe(function):
    x0 = torch.tensor([[[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]], [[10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0, 17.0, 18.0]]], dtype=torch.float32)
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
