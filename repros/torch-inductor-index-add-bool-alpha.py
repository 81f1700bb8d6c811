# torch.index_add refuses a valid call.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(x, indices, updates):
    return torch.index_add(x, 2, indices, updates, alpha=0)


run = torch.compile(call, backend="inductor", fullgraph=True, dynamic=False)


x = torch.tensor([[[[True]]]], dtype=torch.bool)
indices = torch.tensor([0], dtype=torch.int32)
updates = torch.tensor([[[[True]]]], dtype=torch.bool)
expected = np.array([[[[True]]]], "bool")
print("expected: bool", expected.shape, expected.tolist(), flush=True)
try:
    result = run(x, indices, updates)
except Exception as error:
    print("observed:", type(error).__name__, error)
    raise
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.bool and observed.shape == expected.shape
sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
