"""Values for ops whose result has a size that depends on how many elements of a mask are true."""

import math
from collections.abc import Sequence

import numpy as np

from .. import dtypes
from ..calls import Call
from ..dtypes import Array, as_double
from ..op import Op
from .elements import Copied
from .sampling import Draw, Random
from .value_classes import ValueClass


def draw_count(draw: Draw, elements: int) -> int:
    """How many of so many elements are true."""
    half = (elements + 1) // 2
    options = (half, half, elements, 0, min(elements, 1), max(elements - 1, 0), elements // 4)
    return options[draw.choice("true", range(len(options)))]


def counted_mask(rng: Random, sizes: tuple[int, ...], count: int | None) -> Array:
    """With that many true elements, or any number. They are scattered, or lie at one end."""
    elements = math.prod(sizes)
    if count is None:
        count = int(rng.choice([0, elements, *rng.integers(elements + 1, size=6)]))
    mask, manner = np.arange(elements) < count, rng.random()
    if manner < 0.9:
        mask = rng.permutation(mask) if manner < 0.8 else mask[::-1]
    return mask.reshape(sizes)


def promised_count(call: Call) -> int | None:
    return int(call.attrs["size"]) if call.attrs["is_exact"] else None


def _has_room(call: Call, sizes: tuple[int, ...]) -> bool:
    return not call.attrs.get("is_exact") or call.attrs["size"] <= math.prod(sizes)


class MaskedCopies(Copied):
    """The second input is a mask. A view that is broadcast would change its count."""

    def can_fill(self, call: Call) -> bool:
        return _has_room(call, call.inputs[1].sizes)

    def distinct_axes(self, call: Call, position: int) -> int:
        return call.inputs[1].rank if position == 1 else 0


class PartlyZero(Copied):
    """For an op that looks for the elements of its one input that are not zero."""

    may_be_edited = False

    def plain(
        self, rng: Random, op: Op, call: Call, classes: Sequence[ValueClass], times: int = 1
    ) -> list[Array]:
        (stack,), (x,) = super().plain(rng, op, call, classes, times), call.inputs
        wanted = np.stack([counted_mask(rng, x.sizes, promised_count(call)) for _ in stack])
        # A processor may take a subnormal for zero.
        least = dtypes.float_format(x.dtype).smallest_normal if x.dtype in dtypes.INEXACT else 1
        wide = as_double(stack)
        stack[wanted & (abs(wide.real) < least) & (abs(wide.imag) < least)] = 1
        # A zero keeps the sign of what it replaces.
        stack[~wanted] = np.copysign(0, wide.real[~wanted])
        return [stack]

    def can_fill(self, call: Call) -> bool:
        return _has_room(call, call.inputs[0].sizes)

    def unread(self, op: Op, call: Call) -> list[Array]:
        return []

    def distinct_axes(self, call: Call, position: int) -> int:
        return call.inputs[0].rank if call.attrs["is_exact"] else 0
