# A program of torch.Tensor.__getitem__, torch.sub refuses a valid call.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor.

import numpy as np
import torch


def call(x0, x1):
    t0 = x0[x1]
    t1 = t0[0:243:3, None, None]
    t2 = t1[26:80:3, 0:1:3, 0:1:1]
    t3 = torch.sub(t2, t2, alpha=1)
    return [t3]


def observe(function):
    x0 = torch.tensor(np.resize([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61], (4, 3, 21)), dtype=torch.uint8)
    x1 = torch.tensor([[[True, True, False, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, False], [True, True, True, True, True, True, True, True, True, True, True, True, True, True, False, False, True, True, True, False, True], [True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True]], [[True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, False, True, True, True], [True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True], [True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True]], [[False, True, True, True, False, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True], [True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True], [True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True]], [[True, False, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True], [True, False, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, False, True, True, True], [True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, True, False, True]]], dtype=torch.bool)
    results = function(x0, x1)
    return results


print("expected: it returns", flush=True)
observe(call)
print("eager:    it returns", flush=True)
try:
    observe(torch.compile(call, backend="inductor", fullgraph=True))
except Exception as error:
    print("observed:", type(error).__name__, error)
    raise
