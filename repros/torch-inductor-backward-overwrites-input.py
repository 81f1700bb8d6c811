# A program of torch.Tensor.__setitem__, torch.nn.functional.rms_norm gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x0, x1, x2):
    x0[x1] = 7.0
    t0 = F.rms_norm(x2, (9,), x0, 0.001)
    return [t0]


def vjp(function, arguments, cotangents):
    leaves = [x.requires_grad_() for x in arguments]
    pairs = [pair for pair in zip(function(*leaves), cotangents) if pair[0].requires_grad]
    found = [None] * len(leaves)
    if pairs:
        results, weights = zip(*pairs)
        found = torch.autograd.grad(results, leaves, weights, allow_unused=True)
    return [torch.zeros_like(x) if g is None else g for x, g in zip(leaves, found)]


def observe(function):
    x0 = torch.tensor([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0], dtype=torch.float32)
    x1 = torch.tensor([False, True, True, True, False, False, False, False, False], dtype=torch.bool)
    x2 = torch.tensor([-1.2654215097427368, -0.6232744455337524, 0.04132597893476486, -2.32503080368042, -0.218791663646698, -1.2459110021591187, -0.7322673797607422, -0.5442590117454529, -0.3163001537322998], dtype=torch.float32)
    c0 = torch.tensor([1.0, -2.0, 3.0, 0.5, -1.5, 2.5, -0.75, 2.0, -1.0], dtype=torch.float32)
    results = vjp(lambda x2: function(x0, x1, x2), [x2], [c0])
    return x0


expected = np.array([1.0, 7.0, 7.0, 7.0, 5.0, 6.0, 7.0, 8.0, 9.0], "float64")
print("expected: float32", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True).tolist(), flush=True)
result = observe(torch.compile(call, backend="inductor", fullgraph=True))
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
