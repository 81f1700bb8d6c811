# The forward-over-forward derivative of torch.nn.functional.batch_norm gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x, weight, bias):
    return F.batch_norm(x, None, None, None, bias, True, eps=1e-05)


def jvp(function, arguments, tangents):
    return torch.func.jvp(function, tuple(arguments), tuple(tangents))[1]


def first_derivative(x, weight, bias, x_tangent, weight_tangent, bias_tangent):
    return jvp(lambda x, weight, bias: [call(x, weight, bias)], [x, weight, bias], [x_tangent, weight_tangent, bias_tangent])


def derivative(x, weight, bias, x_tangent, weight_tangent, bias_tangent, x_tangent2, weight_tangent2, bias_tangent2, x_tangent_tangent2, weight_tangent_tangent2, bias_tangent_tangent2):
    return jvp(lambda x, weight, bias, x_tangent, weight_tangent, bias_tangent: first_derivative(x, weight, bias, x_tangent, weight_tangent, bias_tangent), [x, weight, bias, x_tangent, weight_tangent, bias_tangent], [x_tangent2, weight_tangent2, bias_tangent2, x_tangent_tangent2, weight_tangent_tangent2, bias_tangent_tangent2])


x = torch.tensor([[[1.0, 2.0, -3.0, -1.0]]], dtype=torch.float32)
weight = torch.tensor(3.0, dtype=torch.float32)
bias = torch.tensor([2.0], dtype=torch.float32)
x_tangent = torch.tensor([[[0.0, 2.0, 0.0, -1.0]]], dtype=torch.float32)
weight_tangent = torch.tensor(-1.0, dtype=torch.float32)
bias_tangent = torch.tensor([2.0], dtype=torch.float32)
x_tangent2 = torch.tensor([[[-2.0, 2.0, 0.0, 3.0]]], dtype=torch.float32)
weight_tangent2 = torch.tensor(-3.0, dtype=torch.float32)
bias_tangent2 = torch.tensor([-1.0], dtype=torch.float32)
x_tangent_tangent2 = torch.tensor([[[3.0, -3.0, 2.0, 1.0]]], dtype=torch.float32)
weight_tangent_tangent2 = torch.tensor(1.0, dtype=torch.float32)
bias_tangent_tangent2 = torch.tensor([-1.0], dtype=torch.float32)
expected = np.array([[[1.0646166558045191, -2.4753488951408675, -1.060137034491757, -1.529130726171895]]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = derivative(x, weight, bias, x_tangent, weight_tangent, bias_tangent, x_tangent2, weight_tangent2, bias_tangent2, x_tangent_tangent2, weight_tangent_tangent2, bias_tangent_tangent2)[0]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[[6.585643187545037e-05, 8.208974120046006e-05, 6.810170097302289e-05, 6.585643187545037e-05]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
