# The reverse-over-reverse derivative of torch.nn.functional.layer_norm gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x, weight, bias):
    return F.layer_norm(x, (5, 1), None, None, 1e-05)


def vjp(function, arguments, cotangents):
    leaves = [x.requires_grad_() for x in arguments]
    pairs = [pair for pair in zip(function(*leaves), cotangents) if pair[0].requires_grad]
    found = [None] * len(leaves)
    if pairs:
        results, weights = zip(*pairs)
        found = torch.autograd.grad(results, leaves, weights, allow_unused=True, create_graph=True)
    return [torch.zeros_like(x) if g is None else g for x, g in zip(leaves, found)]


def first_derivative(x, weight, bias, cotangent):
    return vjp(lambda x, weight, bias: [call(x, weight, bias)], [x, weight, bias], [cotangent])


def derivative(x, weight, bias, cotangent, x_cotangent, weight_cotangent, bias_cotangent):
    return vjp(lambda x, weight, bias, cotangent: first_derivative(x, weight, bias, cotangent), [x, weight, bias, cotangent], [x_cotangent, weight_cotangent, bias_cotangent])


x = torch.tensor([[[0.0], [0.0], [0.0], [0.0], [0.0]]], dtype=torch.float16)
weight = torch.tensor(0.0716552734375, dtype=torch.float16)
bias = torch.tensor(3.30078125, dtype=torch.float16)
cotangent = torch.tensor([[[1.2939453125], [-0.45849609375], [1.1591796875], [1.0634765625], [-1.6025390625]]], dtype=torch.float16)
x_cotangent = torch.tensor([[[0.2230224609375], [0.7216796875], [-0.2144775390625], [-0.047607421875], [0.408447265625]]], dtype=torch.float16)
weight_cotangent = torch.tensor(0.69482421875, dtype=torch.float16)
bias_cotangent = torch.tensor(1.0, dtype=torch.float16)
expected = np.array([[[1.5209196754227747], [159.21018043943437], [-136.82872795694382], [-84.05976358377275], [60.157391425859394]]], "float64")
print("expected: float16", expected.shape, expected.tolist(), flush=True)
result = derivative(x, weight, bias, cotangent, x_cotangent, weight_cotangent, bias_cotangent)[3]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float16 and observed.shape == expected.shape
bound = np.array([[[16.24428585150883], [30.42178672747667], [26.001537167923235], [16.24428585150883], [16.24428585150883]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
