"""Bugs in PyTorch's functions that move elements. benchmarks/planting.py says how this is read."""

import torch
import torch.nn.functional as F


def roll_keeps_the_last_shift_of_a_repeated_axis():
    """torch:eager roll/torch.roll/values/wrong-values"""
    roll = torch.roll

    def by_axis(x, shifts, dims=()):
        if isinstance(dims, tuple) and dims and len(shifts) == len(dims):
            last = {d + x.ndim if d < 0 else d: (n, d) for n, d in zip(shifts, dims, strict=True)}
            shifts, dims = zip(*last.values(), strict=True)
        return roll(x, shifts, dims)

    torch.roll = by_axis


def edge_padding_loses_the_gradient_of_its_far_border():
    """torch:eager pad_edge/torch.nn.functional.pad/gradients/wrong-values/reverse"""
    pad = F.pad

    def detaching(x, widths, mode="constant", value=None):
        result = pad(x, widths, mode, value)
        if mode != "replicate" or widths[1] < 2:
            return result
        return torch.cat([result[..., :-1], result[..., -1:].detach()], -1)

    F.pad = detaching


def flip_goes_through_a_double():
    """torch:eager flip/torch.flip/values/wrong-values"""
    flip = torch.flip

    def through_a_double(x, dims):
        return flip(x.double(), dims).long() if x.dtype == torch.int64 else flip(x, dims)

    torch.flip = through_a_double


def linspace_computes_doubles_in_single_precision():
    """torch:eager linspace/torch.linspace/values/imprecise"""
    linspace = torch.linspace

    def narrowed(*arguments, **options):
        result = linspace(*arguments, **options)
        return result.float().double() if result.dtype == torch.float64 else result

    torch.linspace = narrowed
