# The forward-over-forward derivative of torch.nn.functional.group_norm gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x, weight, bias):
    return F.group_norm(x, 1, weight, None, 1e-05)


def jvp(function, arguments, tangents):
    return torch.func.jvp(function, tuple(arguments), tuple(tangents))[1]


def first_derivative(x, weight, bias, x_tangent, weight_tangent, bias_tangent):
    return jvp(lambda x, weight, bias: [call(x, weight, bias)], [x, weight, bias], [x_tangent, weight_tangent, bias_tangent])


def derivative(x, weight, bias, x_tangent, weight_tangent, bias_tangent, x_tangent2, weight_tangent2, bias_tangent2, x_tangent_tangent2, weight_tangent_tangent2, bias_tangent_tangent2):
    return jvp(lambda x, weight, bias, x_tangent, weight_tangent, bias_tangent: first_derivative(x, weight, bias, x_tangent, weight_tangent, bias_tangent), [x, weight, bias, x_tangent, weight_tangent, bias_tangent], [x_tangent2, weight_tangent2, bias_tangent2, x_tangent_tangent2, weight_tangent_tangent2, bias_tangent_tangent2])


x = torch.tensor([[-30000.37890625, -30001.314453125, -30002.3046875, -30001.078125, -30000.642578125], [-30000.34765625, -30000.408203125, -30000.849609375, -30000.310546875, -30001.814453125]], dtype=torch.float32)
weight = torch.tensor([-0.9188975095748901, -0.46520334482192993, -1.0231080055236816, -0.19260184466838837, -2.600277900695801], dtype=torch.float32)
bias = torch.tensor(-1.0151748657226562, dtype=torch.float32)
x_tangent = torch.tensor([[-0.1952851563692093, 0.6454623937606812, 0.3944129943847656, -0.5624987483024597, 0.8484953045845032], [0.46430835127830505, -1.1900962591171265, 0.14431379735469818, -0.3895552456378937, 0.7312380075454712]], dtype=torch.float32)
weight_tangent = torch.tensor([0.29938727617263794, 0.1706392765045166, 0.34864315390586853, 0.6741120219230652, 0.5597448348999023], dtype=torch.float32)
bias_tangent = torch.tensor(1.0, dtype=torch.float32)
x_tangent2 = torch.tensor([[-0.29740139842033386, 2.047715902328491, 0.8438038229942322, 0.6977707743644714, -0.4909590184688568], [0.855496346950531, 0.07555898278951645, 1.1288046836853027, -0.6605390310287476, 1.5342788696289062]], dtype=torch.float32)
weight_tangent2 = torch.tensor([2.0, -3.0, 2.0, 3.0, -1.0], dtype=torch.float32)
bias_tangent2 = torch.tensor(0.04923404008150101, dtype=torch.float32)
x_tangent_tangent2 = torch.tensor([[-0.6027915477752686, 1.2577683925628662, 0.07754463702440262, -1.0512807369232178, -0.354777067899704], [-2.2890915870666504, -0.20664440095424652, 0.2813985049724579, -1.1451791524887085, -1.5556011199951172]], dtype=torch.float32)
weight_tangent_tangent2 = torch.tensor([0.2524539828300476, 0.692276120185852, 0.57233726978302, 0.9230862855911255, 0.7862345576286316], dtype=torch.float32)
bias_tangent_tangent2 = torch.tensor(1.386366367340088, dtype=torch.float32)
expected = np.array([[-0.19124188255671623, -2.882964667174654, -0.7121477547964791, -2.799019073929219, -2.806795676373584], [3.6837570539147753, 5.463785162199296, -2.6005380534439912, -0.010548749340197283, -1.217199306815827]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = derivative(x, weight, bias, x_tangent, weight_tangent, bias_tangent, x_tangent2, weight_tangent2, bias_tangent2, x_tangent_tangent2, weight_tangent_tangent2, bias_tangent_tangent2)[0]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[3.7367910023541797, 3.7367910023541797, 3.7367910023541797, 3.7367910023541797, 4.552641525090641], [6.038895971945068, 4.965975768671868, 3.7367910023541797, 4.046494535197479, 25.08342668321139]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
