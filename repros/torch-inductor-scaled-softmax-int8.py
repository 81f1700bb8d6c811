# A program of torch.div, torch.softmax gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor.

import sys

import numpy as np
import torch


def call(x0):
    t0 = torch.div(x0, 127)
    t1 = torch.softmax(t0, dim=3)
    return [t1]


def observe(function):
    x0 = torch.tensor([[[[-33, 2], [66, 89]], [[79, 107], [-113, 35]]], [[[-95, 87], [89, 2]], [[120, 61], [-112, -59]]]], dtype=torch.int8)
    results = function(x0)
    return results[0]


expected = np.array([[[[0.4315351410444856, 0.5684648589555144], [0.45484775091087215, 0.5451522490891278]], [[0.4451040753627173, 0.5548959246372827], [0.23769573713085318, 0.7623042628691468]]], [[[0.19262065861266414, 0.8073793413873359], [0.6648625029178382, 0.3351374970821618]], [[0.6140970179054894, 0.3859029820945106], [0.39715754943645953, 0.6028424505635405]]]], "float64")
print("expected: float32", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True).tolist(), flush=True)
result = observe(torch.compile(call, backend="inductor", fullgraph=True))
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[[[2.3261429819374745e-06, 2.8439652887034855e-06], [3.3190782009014555e-06, 3.978040932229556e-06]], [[3.3683040152836754e-06, 4.1991486612144674e-06], [1.8931932704993097e-06, 4.670780235486799e-06]]], [[[1.8503205695743903e-06, 5.978235419787579e-06], [4.787250185152062e-06, 2.3163532977796107e-06]], [[4.731733802015475e-06, 2.915951389681634e-06], [2.7859665618518706e-06, 3.899041359829154e-06]]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
