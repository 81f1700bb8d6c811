"""Correct rewrites of PyTorch's functions. benchmarks/planting.py says how this file is read."""

import torch


def product_of_the_transposes():
    """torch:aot torch.Tensor.mm"""
    torch.Tensor.mm = lambda a, b: torch.mm(b.t(), a.t()).t()


def dot_from_the_end():
    """torch:aot torch.dot"""
    dot = torch.dot

    def backwards(a, b, **out):
        if a.is_floating_point() and a.ndim == b.ndim == 1:
            a, b = a.flip(0), b.flip(0)
        return dot(a, b, **out)

    torch.dot = backwards
