# The reverse derivative of torch.nn.functional.group_norm kills the process.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x, weight, bias):
    return F.group_norm(x.movedim(-1, 1), 1, weight, bias, 1e-05).movedim(1, -1)


def vjp(function, arguments, cotangents):
    leaves = [x.requires_grad_() for x in arguments]
    pairs = [pair for pair in zip(function(*leaves), cotangents) if pair[0].requires_grad]
    found = [None] * len(leaves)
    if pairs:
        results, weights = zip(*pairs)
        found = torch.autograd.grad(results, leaves, weights, allow_unused=True)
    return [torch.zeros_like(x) if g is None else g for x, g in zip(leaves, found)]


def derivative(x, weight, bias, cotangent):
    return vjp(lambda weight: [call(x, weight, bias)], [weight], [cotangent])


x = torch.tensor([[[[0.5029680013293508, 1.2904221583326767, -0.6503516338834178], [0.3084738215318161, -0.977776287326886, 0.9287496888827054]]], [[[-0.3721177081572637, -0.022992372850181197, -0.6661539473653239], [-1.2919062595187427, 1.0291047653041236, 1.4977775461590859]]], [[[-1.2763044638543986, -0.5016081069319469, 0.43161398057179595], [-1.0208689120375962, -1.3642296566801684, 1.6059914410265648]]]], dtype=torch.float64)
weight = torch.tensor([0.19025483011853378, 2.1050603787137616, 2.0049251665349614], dtype=torch.float64)
bias = torch.tensor([1.0665504657139855, 0.14929507538095602, -0.3311685595326925], dtype=torch.float64)
cotangent = torch.tensor([[[[-1.0114401040743684, -1.4233516367747345, 0.23741911171449528], [1.520999490691848, -0.319443169790462, -1.1660832004424486]]], [[[0.5011767599138479, 0.46335526918846526, 0.3612594746311872], [-0.26555757591099205, -0.32773723426144136, 0.2610589261078849]]], [[[0.7095385296381943, 0.26595741196696404, -0.24998474066583515], [-0.17528384028133429, -0.38941488365763977, 0.5291062074669364]]]], dtype=torch.float64)
expected = np.array([-0.5452915664678797, -1.4138344063353163, -0.3336617025063625], "float64")
print("expected: float64", expected.shape, expected.tolist(), flush=True)
result = derivative(x, weight, bias, cotangent)[0]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float64 and observed.shape == expected.shape
bound = np.array([1.962833139349305e-14, 3.654411342913974e-14, 2.914055328223189e-14], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
