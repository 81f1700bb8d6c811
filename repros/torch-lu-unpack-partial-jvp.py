# The forward derivative of torch.lu_unpack refuses a valid call.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch
from torch.autograd import forward_ad


def call(lu, pivots):
    p = torch.lu_unpack(lu, pivots + 1, unpack_data=False)[0]
    p, l, u = p, *torch.lu_unpack(lu, pivots + 1, unpack_pivots=False)[1:]
    return l @ u


def jvp(function, arguments, tangents):
    with forward_ad.dual_level():
        results = function(*map(forward_ad.make_dual, arguments, tangents))
        duals = map(forward_ad.unpack_dual, results)
        return [torch.zeros_like(x) if tangent is None else tangent for x, tangent in duals]


def derivative(lu, pivots, lu_tangent):
    return jvp(lambda lu: [call(lu, pivots)], [lu], [lu_tangent])


lu = torch.tensor([[6.0]], dtype=torch.float32)
pivots = torch.tensor([0], dtype=torch.int32)
lu_tangent = torch.tensor([[2.0]], dtype=torch.float32)
expected = np.array([[2.0]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
try:
    result = derivative(lu, pivots, lu_tangent)[0]
except Exception as error:
    print("observed:", type(error).__name__, error)
    raise
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[7.152666525733764e-06]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
