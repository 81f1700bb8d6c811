# torch.nn.functional.interpolate gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x):
    return F.interpolate(x, (3, 1), mode="bilinear", align_corners=False, antialias=True)


x = torch.tensor([[[[0.1257302165031433, -0.13210485875606537], [0.6404226422309875, 0.10490011423826218]], [[-0.5356693863868713, 0.3615950644016266], [1.3040000200271606, 0.9470809698104858]]]], dtype=torch.float32)
expected = np.array([[[[-0.003187321126461029], [0.18473702855408192], [0.37266137823462486]], [[-0.08703716099262238], [0.5192516669631004], [1.1255404949188232]]]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = call(x)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[[[1.8175497488644827e-06], [4.295099486481573e-06], [5.573843781468362e-06]], [[6.325061768869699e-06], [1.2714915015929495e-05], [1.6834550760568223e-05]]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
