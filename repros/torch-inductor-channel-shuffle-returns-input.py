# A program of torch.nn.functional.channel_shuffle writes to memory that is not its result.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor's decompositions.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x0):
    t0 = F.channel_shuffle(x0, 1)
    return [t0]


def shares_memory(result, buffers):
    own = result.untyped_storage().data_ptr()
    found = [x.untyped_storage().data_ptr() == own for x in buffers]
    return torch.tensor(found, device=result.device)


def observe(function):
    x0 = torch.tensor([[[[1.0]]]], dtype=torch.float32)
    results = function(x0)
    return shares_memory(results[0], [x0])


expected = np.array([False], "bool")
print("expected: bool", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True).tolist(), flush=True)
result = observe(torch.compile(call, backend="inductor", fullgraph=True))
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.bool and observed.shape == expected.shape
bound = np.array([0.0], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
