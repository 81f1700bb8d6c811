# The forward derivative of torch.linalg.pinv gives wrong values.
# Seen on torch 2.13.0+cpu, aot, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(a):
    return torch.linalg.pinv(a, atol=None, rtol=None, hermitian=False)


def jvp(function, arguments, tangents):
    return torch.func.jvp(function, tuple(arguments), tuple(tangents))[1]


def derivative(a, a_tangent):
    return jvp(lambda a: [call(a)], [a], [a_tangent])


run = torch.compile(derivative, backend="aot_eager", fullgraph=True, dynamic=False)


a = torch.tensor([[(11-3j), (1-2j)]], dtype=torch.complex64)
a_tangent = torch.tensor([[(-4-2j), (-2-3j)]], dtype=torch.complex64)
expected = np.array([[(0.011412894375813332+0.02600823045267555j)], [(-0.011083676268859049+0.029684499314127706j)]], "complex128")
print("expected: complex64", expected.shape, expected.tolist(), flush=True)
result = run(a, a_tangent)[0]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.complex64 and observed.shape == expected.shape
bound = np.array([[5.487645443532233e-07], [5.487645443532233e-07]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
