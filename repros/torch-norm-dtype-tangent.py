# The forward derivative of torch.linalg.matrix_norm gives the wrong element type.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch
from torch.autograd import forward_ad


def real(x):
    return x.real


def call(a):
    result = torch.linalg.matrix_norm(a, "fro", keepdim=False, dtype=torch.float64)
    return real(result)


def jvp(function, arguments, tangents):
    with forward_ad.dual_level():
        results = function(*map(forward_ad.make_dual, arguments, tangents))
        duals = map(forward_ad.unpack_dual, results)
        return [torch.zeros_like(x) if tangent is None else tangent for x, tangent in duals]


def derivative(a, a_tangent):
    return jvp(lambda a: [call(a)], [a], [a_tangent])


a = torch.tensor([[4.0]], dtype=torch.float32)
a_tangent = torch.tensor([[4.0]], dtype=torch.float32)
expected = np.array(4.0, "float64")
print("expected: float64", expected.shape, expected.tolist(), flush=True)
result = derivative(a, a_tangent)[0]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float64 and observed.shape == expected.shape
bound = np.array(1.4305333051467528e-05, "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
