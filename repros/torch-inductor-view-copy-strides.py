# On strided input, torch.view_copy refuses a valid call.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(x):
    return torch.view_copy(x, (6,))


compiled = torch.compile(call, backend="inductor", fullgraph=True, dynamic=False)


def run(x_buffer):
    x = x_buffer.as_strided((2, 3), (1, 2), 0)
    return compiled(x), x_buffer


x_buffer = torch.tensor([1.0, 4.0, 2.0, 5.0, 3.0, 6.0], dtype=torch.float32)
expected = np.array([1.0, 2.0, 3.0, 4.0, 5.0, 6.0], "float32")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
try:
    result = run(x_buffer)[0]
except Exception as error:
    print("observed:", type(error).__name__, error)
    raise
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
