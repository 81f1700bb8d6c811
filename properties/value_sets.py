"""The value sets that `values` gives one call: the classes that can tell for its kind and type."""

import numpy as np

from ..reference import dtypes
from ..reference.bounds import accumulator
from ..reference.calls import Call
from ..reference.dtypes import Array
from ..reference.kinds import Moves, Solves
from ..reference.op import Op
from . import filling
from .filling import Random, ValueClass
from .probes import probes

_PLAIN = (filling.counting, filling.small_integers)


def _classes(op: Op, dtype: str) -> tuple[list[ValueClass], list[ValueClass]]:
    """Those that are worth having once, and those that are worth drawing again."""
    if dtype == "bool":
        return [filling.highest], [filling.general]
    drawn: list[ValueClass] = [filling.general, filling.many_scales, filling.extreme]
    if dtype in dtypes.INTEGERS:
        return [filling.past_floats, filling.highest, filling.lowest], drawn
    drawn += [filling.near_zero, filling.not_finite]
    if isinstance(op.kind, Moves):
        return [filling.negative_zeros, filling.subnormals, filling.never_finite], drawn
    if isinstance(op.kind, Solves):
        return [], drawn
    once: list[ValueClass] = [filling.ones, filling.spiked] if accumulator(dtype) != dtype else []
    once.append(filling.tiny)
    return [*once, filling.infinities] if dtype in dtypes.FLOATS else once, drawn


def value_sets(
    rng: Random, op: Op, call: Call, draws: int = 1, finite: bool = False
) -> list[Array]:
    """A stack for each input. The plainest sets come first, as the first to fail is reported."""
    if not call.inputs:
        return []
    once, drawn = _classes(op, call.inputs[-1].dtype)
    classes = [*_PLAIN, *once, *drawn * draws]
    if finite:
        classes = [fill for fill in classes if fill not in (filling.not_finite, filling.infinities)]
    stacks = filling.fill_inputs(rng, op, call, classes)
    crafted = list(probes(rng, op, call))
    if not crafted:
        return stacks
    return [
        np.concatenate([stack[: len(_PLAIN)], np.array(arrays, stack.dtype), stack[len(_PLAIN) :]])
        for stack, arrays in zip(stacks, zip(*crafted, strict=True), strict=True)
    ]
