# The reverse derivative of torch.linalg.eig gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def adjoint(x):
    return x.mH


def call(a):
    w, v = torch.linalg.eig(a)
    return v @ adjoint(v)


def vjp(function, arguments, cotangents):
    leaves = [x.requires_grad_() for x in arguments]
    pairs = [pair for pair in zip(function(*leaves), cotangents) if pair[0].requires_grad]
    found = [None] * len(leaves)
    if pairs:
        results, weights = zip(*pairs)
        found = torch.autograd.grad(results, leaves, weights, allow_unused=True)
    return [torch.zeros_like(x) if g is None else g for x, g in zip(leaves, found)]


def derivative(a, cotangent):
    return vjp(lambda a: [call(a)], [a], [cotangent])


a = torch.tensor([[233648016.0, 185588960.0], [-87444808.0, 158317760.0]], dtype=torch.float32)
cotangent = torch.tensor([[(-1+4j), (3+1j)], [(4+1j), (-3+2j)]], dtype=torch.complex64)
expected = np.array([[-2.5637854435643763e-08, 1.17655420766102e-08], [2.8846604580850395e-09, 2.563785443564895e-08]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = derivative(a, cotangent)[0]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[4.601824393166766e-13, 4.601824393166766e-13], [4.601824393166766e-13, 4.601824393166766e-13]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
