# torch.linalg.eigvals kills the process.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(a):
    return torch.linalg.eigvals(a)


a = torch.tensor([[float("nan"), 3.0], [3.0, 11.0]], dtype=torch.float32)
print("expected: an error or a NaN, since the entries that are read must be finite (got values='not-a-number')", flush=True)
try:
    result = call(a)
except Exception as error:
    print("observed:", type(error).__name__, error)
    sys.exit(0)
print("observed:", result)
finite = all(np.isfinite(x.numpy(force=True)).all() for x in [result])
sys.exit(1 if finite else 0)
