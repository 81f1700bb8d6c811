# The forward-over-forward derivative of torch.linalg.householder_product gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(a, tau):
    return torch.linalg.householder_product(a, tau)


def jvp(function, arguments, tangents):
    return torch.func.jvp(function, tuple(arguments), tuple(tangents))[1]


def first_derivative(a, tau, a_tangent, tau_tangent):
    return jvp(lambda a, tau: [call(a, tau)], [a, tau], [a_tangent, tau_tangent])


def derivative(a, tau, a_tangent, tau_tangent, a_tangent2, tau_tangent2, a_tangent_tangent2, tau_tangent_tangent2):
    return jvp(lambda a, tau, a_tangent, tau_tangent: first_derivative(a, tau, a_tangent, tau_tangent), [a, tau, a_tangent, tau_tangent], [a_tangent2, tau_tangent2, a_tangent_tangent2, tau_tangent_tangent2])


a = torch.tensor([[-0.5264719724655151]], dtype=torch.float32)
tau = torch.tensor([2.0], dtype=torch.float32)
a_tangent = torch.tensor([[4.0]], dtype=torch.float32)
tau_tangent = torch.tensor([-3.0], dtype=torch.float32)
a_tangent2 = torch.tensor([[-4.0]], dtype=torch.float32)
tau_tangent2 = torch.tensor([-3.0], dtype=torch.float32)
a_tangent_tangent2 = torch.tensor([[4.0]], dtype=torch.float32)
tau_tangent_tangent2 = torch.tensor([-3.0], dtype=torch.float32)
expected = np.array([[2.999999999854481]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = derivative(a, tau, a_tangent, tau_tangent, a_tangent2, tau_tangent2, a_tangent_tangent2, tau_tangent_tangent2)[0]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[0.00022579779439313457]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
