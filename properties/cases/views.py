"""Strided views of an input inside a larger buffer, whose other elements are guards."""

import math
import random

import numpy as np

from ...adapters.staging import View
from ...reference.dtypes import Array

ARRANGEMENTS = ("transposed", "offset", "stepped", "sliced", "permuted", "broadcast", "contiguous")
GUARD = 119
_MARGIN = 2


def make_view(sizes: tuple[int, ...], arrangement: str, chance: random.Random) -> View:
    order = list(range(len(sizes)))
    spans, steps = [max(size, 1) for size in sizes], [1] * len(sizes)
    if arrangement == "transposed":
        order[-2:] = order[-2:][::-1]
    elif arrangement == "permuted":
        chance.shuffle(order)
    # The stride of an axis of one element is never used, so the longer axes are preferred.
    strided = [axis for axis in order if sizes[axis] > 1] or order
    if sizes and arrangement in ("stepped", "sliced", "permuted"):
        axis = chance.choice([order[-1], *strided])
        steps[axis] = 2 if arrangement == "stepped" else 1
        spans[axis] = (
            spans[axis] * steps[axis] + chance.choice((0, 1, 2)) + (arrangement == "sliced")
        )
    if sizes and arrangement == "broadcast":
        axis = chance.choice(strided)
        steps[axis], spans[axis] = 0, 1
    strides = {
        axis: steps[axis] * math.prod(spans[later] for later in order[place + 1 :])
        for place, axis in enumerate(order)
    }
    offset = (
        0
        if arrangement == "contiguous"
        else chance.choice((1, 3) if arrangement == "offset" else (0, _MARGIN))
    )
    return View(
        tuple(strides[axis] for axis in range(len(sizes))),
        offset,
        offset + math.prod(spans) + _MARGIN,
    )


def view_like(view: View, old: tuple[int, ...], new: tuple[int, ...]) -> View:
    """For other sizes, with the same order of axes, the same broadcasts, and gaps where it had."""
    strides, old_span, span = [0] * len(new), 1, 1
    for axis in sorted(range(len(new)), key=lambda axis: (view.strides[axis], old[axis])):
        if stride := view.strides[axis]:
            strides[axis] = span + (stride > old_span)
            old_span, span = stride * old[axis], strides[axis] * new[axis]
    return View(tuple(strides), view.offset, view.offset + span + _MARGIN)


def offsets(sizes: tuple[int, ...], view: View) -> Array:
    """The place in the buffer of each element."""
    places = np.full(sizes, view.offset)
    for index, stride in zip(np.indices(sizes, sparse=True), view.strides, strict=True):
        places += index * stride
    return places


def view_of(places: Array) -> View | None:
    """The inverse of `offsets`. None where elements overlap, other than by a broadcast."""
    first, length = int(places.flat[0]), int(places.max()) + 1
    strides = [
        int(np.diff(places, axis=axis).flat[0]) if size > 1 else 1
        for axis, size in enumerate(places.shape)
    ]
    distinct = math.prod(size for size, stride in zip(places.shape, strides, strict=True) if stride)
    return View(tuple(strides), first, length) if len(np.unique(places)) == distinct else None


def into_buffers(stack: Array, view: View) -> Array:
    """A buffer for each value set."""
    # A bool has no value to spare, so the guards of the sets alternate.
    guards = np.arange(len(stack)) % 2 == 0 if stack.dtype == bool else np.full(len(stack), GUARD)
    buffers = guards.astype(stack.dtype)[:, np.newaxis].repeat(view.length, 1)
    buffers[:, offsets(stack.shape[1:], view)] = stack
    return buffers


def as_viewed(stack: Array, view: View) -> Array:
    """The values that a view holds once they are stored, which a broadcast makes repeat."""
    viewed: Array = into_buffers(stack, view)[:, offsets(stack.shape[1:], view)]
    return viewed
