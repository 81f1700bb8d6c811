# The reverse-over-reverse derivative of torch.nn.functional.batch_norm gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x, weight, bias):
    return F.batch_norm(x, None, None, None, bias, True, eps=0.001)


def vjp(function, arguments, cotangents):
    leaves = [x.requires_grad_() for x in arguments]
    pairs = [pair for pair in zip(function(*leaves), cotangents) if pair[0].requires_grad]
    found = [None] * len(leaves)
    if pairs:
        results, weights = zip(*pairs)
        found = torch.autograd.grad(results, leaves, weights, allow_unused=True, create_graph=True)
    return [torch.zeros_like(x) if g is None else g for x, g in zip(leaves, found)]


def first_derivative(x, weight, bias, cotangent):
    return vjp(lambda bias: [call(x, weight, bias)], [bias], [cotangent])


def derivative(x, weight, bias, cotangent, bias_cotangent):
    return vjp(lambda bias, cotangent: first_derivative(x, weight, bias, cotangent), [bias, cotangent], [bias_cotangent])


x = torch.tensor([[2.0, 2.0, 2.0], [-1.0, 0.0, 0.0], [1.0, 1.0, 1.0], [-2.0, -3.0, 0.0]], dtype=torch.float32)
weight = torch.tensor(2.0, dtype=torch.float32)
bias = torch.tensor([-1.0, 2.0, -3.0], dtype=torch.float32)
cotangent = torch.tensor([[0.0, -1.0, -2.0], [-2.0, 0.0, -1.0], [2.0, -1.0, 0.0], [1.0, 2.0, -1.0]], dtype=torch.float32)
bias_cotangent = torch.tensor([1.0, 3.0, 1.0], dtype=torch.float32)
expected = np.array([[1.0, 3.0, 1.0], [1.0, 3.0, 1.0], [1.0, 3.0, 1.0], [1.0, 3.0, 1.0]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = derivative(x, weight, bias, cotangent, bias_cotangent)[1]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[0.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0, 0.0]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
