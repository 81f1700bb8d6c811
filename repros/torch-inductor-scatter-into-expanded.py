# A program of torch.sort, torch.Tensor.expand, torch.diagonal_scatter refuses a valid call.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor's graph passes.

import torch


def call(x0, x1):
    t0 = torch.sort(x0, dim=-1, descending=True, stable=True).values
    t1 = t0.expand((2, 2, 2, 2, 2))
    t2 = torch.diagonal_scatter(t1, x1, 0, -2, -1)
    return [t2]


def observe(function):
    x0 = torch.tensor([[[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]], [[[9.0, 10.0], [11.0, 12.0]], [[13.0, 14.0], [15.0, 16.0]]]], dtype=torch.float32)
    x1 = torch.tensor([[[[11.0, 12.0], [13.0, 14.0]], [[15.0, 16.0], [17.0, 18.0]]], [[[19.0, 20.0], [21.0, 22.0]], [[23.0, 24.0], [25.0, 26.0]]]], dtype=torch.float32)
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
