# The forward-over-forward derivative of torch.cumprod gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(x):
    return torch.cumprod(x, 2, dtype=torch.float64)


def jvp(function, arguments, tangents):
    return torch.func.jvp(function, tuple(arguments), tuple(tangents))[1]


def first_derivative(x, x_tangent):
    return jvp(lambda x: [call(x)], [x], [x_tangent])


def derivative(x, x_tangent, x_tangent2, x_tangent_tangent2):
    return jvp(lambda x, x_tangent: first_derivative(x, x_tangent), [x, x_tangent], [x_tangent2, x_tangent_tangent2])


x = torch.tensor([[[0.75, 0.0], [0.75, -3.0], [-1.0, -0.5]]], dtype=torch.float64)
x_tangent = torch.tensor([[[-1.1389810883348983, 1.1345985693518175], [1.3424450219982689, 1.4001622307223092], [1.147808341811371, 1.3509232808367628]]], dtype=torch.float64)
x_tangent2 = torch.tensor([[[-1.253960894047794, -1.417191967620723], [-1.2443886798142683, -0.8017591251505578], [1.3383181048447363, -1.1525847205453064]]], dtype=torch.float64)
x_tangent_tangent2 = torch.tensor([[[1.3262413156031327, 1.2100785332798356], [-0.7047211714401638, -0.707628582148467], [1.0689323097904075, 0.9986163724623031]]], dtype=torch.float64)
expected = np.array([[[1.3262413156031327, 1.0989715132102507], [-0.7047211714401638, -1.2352214985052472], [1.0689323097904075, -1.0480637992436472]]], "float64")
print("expected: float64", expected.shape, expected.tolist(), flush=True)
result = derivative(x, x_tangent, x_tangent2, x_tangent_tangent2)[0]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float64 and observed.shape == expected.shape
bound = np.array([[[7.364200019212507e-14, 9.02625631175671e-14], [6.92258339564894e-14, 9.53916399001664e-14], [7.181370974286622e-14, 9.02625631175671e-14]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
