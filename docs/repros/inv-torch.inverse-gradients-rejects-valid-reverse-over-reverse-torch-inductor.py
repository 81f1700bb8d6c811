# The reverse-over-reverse derivative of torch.inverse refuses a valid call.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(a):
    return torch.inverse(a)


def vjp(function, arguments, cotangents):
    return list(torch.func.vjp(function, *arguments)[1](cotangents))


def first_derivative(a, cotangent):
    return vjp(lambda a: [call(a)], [a], [cotangent])


def derivative(a, cotangent, a_cotangent):
    return vjp(lambda a, cotangent: first_derivative(a, cotangent), [a, cotangent], [a_cotangent])


run = torch.compile(derivative, backend="inductor", fullgraph=True, dynamic=False)


a = torch.zeros((0, 1, 3, 1, 1), dtype=torch.complex128)
cotangent = torch.zeros((0, 1, 3, 1, 1), dtype=torch.complex128)
a_cotangent = torch.zeros((0, 1, 3, 1, 1), dtype=torch.complex128)
expected = np.zeros((0, 1, 3, 1, 1), "complex128")
print("expected: complex128", expected.shape, expected.tolist(), flush=True)
try:
    result = run(a, cotangent, a_cotangent)[0]
except Exception as error:
    print("observed:", type(error).__name__, error)
    raise
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.complex128 and observed.shape == expected.shape
bound = np.zeros((0, 1, 3, 1, 1), "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
