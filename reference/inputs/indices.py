"""Draws the structure and the values of indices: repeated, negative, at the ends and past them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import dtypes
from ..calls import Call
from ..dtypes import Array
from ..families.indexing import INDEX_IN_RANGE
from ..op import Op
from ..parts import Flaw
from ..rules.shapes import Shape
from .elements import Copied, Elements, Terms
from .roles import Drawn
from .sampling import Draw, Random, UnfitOperand
from .value_classes import ValueClass

Sizes = tuple[int, ...]
Question = Callable[[Call], bool]

_PAST_THE_END = "index-past-the-end"


def never(call: Call) -> bool:
    return False


def always(call: Call) -> bool:
    return True


def draw_mode(draw: Draw, *modes: str) -> dict[str, Any]:
    """The attributes `mode` and `from_end`. Most apis take only indices that are in range."""
    mode = draw.choice("mode", ("raise",) * (len(modes) + 1) + modes)
    return {"mode": mode, "from_end": draw.flag("from-end", 3 if mode == "raise" else 2)}


def draw_counts(draw: Draw, ranks: Sequence[int], places: int, distinct: bool = False) -> Sizes:
    """The sizes of an array of indices, each of which names one of so many places."""
    rank = draw.choice("index-rank", ranks)
    if places == 0:
        return (0,) * max(rank, 1)
    counts = []
    for count in draw.sizes("count", rank) if rank != 1 else [draw.size("count")]:
        counts.append(min(count, places) if distinct else count)
        places //= max(counts[-1], 1)
    return tuple(counts)


def draw_indices(draw: Draw, sizes: Sizes) -> Shape:
    return Shape(draw.choice("index-type", ("int64", "int32")), sizes)


def draw_indexed_axes(draw: Draw, rank: int, first: int = 0) -> Sizes:
    """Mostly the leading axes, from `first` on."""
    depth = min(draw.choice("depth", (1, 1, 2, 2, 3)), rank - first)
    axes = list(range(first, rank))
    if depth == len(axes) or not draw.flag("among-slices", 3):
        return tuple(axes[:depth])
    chosen = (axes.pop(draw.choice("indexed", range(len(axes))[::-1])) for _ in range(depth))
    return tuple(sorted(chosen))


def _any_positions(rng: Random, length: int, lines: int, count: int) -> Array:
    positions = rng.integers(length, size=(lines, count))
    at_an_end = rng.random(positions.shape) < 0.3
    positions = np.where(at_an_end, rng.integers(2, size=positions.shape) * (length - 1), positions)
    manner = rng.random()
    if manner < 0.1:
        return rng.choice(rng.integers(length, size=2), positions.shape)
    return np.sort(positions) if manner < 0.25 else positions


def _distinct_positions(rng: Random, length: int, lines: int, count: int) -> Array:
    if count > length:
        raise UnfitOperand
    keys = rng.random((lines, length))
    # However long the axis, each end is often among those chosen.
    keys[:, [0, -1]] -= rng.random((lines, 2)) < 0.5
    return rng.permuted(keys.argsort()[:, :count], axis=1)


def _spelled(rng: Random, call: Call, positions: Array, lengths: int | Array) -> Array:
    """Indices for these positions. Where the mode drops or wraps one, it may name another."""
    mode, from_end = call.attrs.get("mode", "raise"), call.attrs.get("from_end", False)

    def some(share: float) -> Array:
        return rng.random(positions.shape) < share

    indices = np.where(some(0.4) & from_end, positions - lengths, positions)
    if call.recipe == _PAST_THE_END:
        last = rng.integers(indices.size)
        indices.flat[last] = np.broadcast_to(lengths, indices.shape).flat[last]
    if mode == "raise":
        return indices
    steps = rng.choice([0, 0, 1, 2, 9], positions.shape)
    above, below = lengths + steps, -1 - steps - lengths * from_end
    if rng.random() < 0.15:
        least, most = dtypes.integer_range(call.inputs[1].dtype)
        above, below = np.full_like(above, most), np.full_like(below, least)
        if most > 2**32 and rng.random() < 0.5:
            # These come into range when they are cut to 32 bits.
            cut = rng.integers(lengths, size=positions.shape)
            above, below = cut + 2**32, cut - 2**32
    if mode == "clip":
        indices = np.where((positions == 0) & some(0.5), below, indices)
        return np.where((positions == lengths - 1) & some(0.5), above, indices)
    share = 0.3 / np.size(lengths)
    return np.where(some(share), np.where(some(0.5), above, below), indices)


def along(length: Callable[[Call], int], distinct: Question = never) -> Drawn:
    """Indices into one axis, as the second input. Distinct ones differ within each line."""

    def make(rng: Random, call: Call) -> Array:
        sizes = call.inputs[1].sizes
        if 0 in sizes:
            return np.zeros(sizes, np.int64)
        if not distinct(call):
            positions = _any_positions(rng, length(call), 1, math.prod(sizes)).reshape(sizes)
            return _spelled(rng, call, positions, length(call))
        axis = call.attrs["axis"] % len(sizes)
        others = sizes[:axis] + sizes[axis + 1 :]
        lines = _distinct_positions(rng, length(call), math.prod(others), sizes[axis])
        return _spelled(rng, call, np.moveaxis(lines.reshape(*others, -1), -1, axis), length(call))

    return Drawn(make)


def tuples(lengths: Callable[[Call], Array], distinct: Question = never) -> Drawn:
    """Tuples of indices along the last axis of the second input, into axes of these lengths."""

    def make(rng: Random, call: Call) -> Array:
        sizes, own = call.inputs[1].sizes, lengths(call)
        if 0 in sizes:
            return np.zeros(sizes, np.int64)
        choose = _distinct_positions if distinct(call) else _any_positions
        places = choose(rng, int(own.prod()), 1, math.prod(sizes[:-1]))
        positions = np.stack(np.unravel_index(places, tuple(own)), -1).reshape(sizes)
        return _spelled(rng, call, positions, own)

    return Drawn(make)


def _reads_an_index(call: Call) -> bool:
    is_empty = any(0 in x.sizes for x in call.inputs) or 0 in call.attrs.get("shape", ())
    return call.attrs.get("mode", "raise") == "raise" and not is_empty


@dataclass(frozen=True)
class _Indexed(Elements):
    """For an op whose second input holds indices."""

    # When one index may not stand in for another, as it does in a view that is broadcast.
    keeps_apart: Question = never
    # The indices' role knows the length of the axis, so it makes the edit itself.
    flaws = (
        Flaw(_PAST_THE_END, INDEX_IN_RANGE, lambda inputs, place: None, applies=_reads_an_index),
    )

    def for_invalid_call(
        self, rng: Random, op: Op, call: Call, classes: Sequence[ValueClass]
    ) -> list[Array]:
        if op.flaw(call):
            return self.plain(rng, op, call, classes)
        return super().for_invalid_call(rng, op, call, classes)

    def distinct_axes(self, call: Call, position: int) -> int:
        return call.inputs[1].rank if position == 1 and self.keeps_apart(call) else 0


class IndexedCopies(_Indexed, Copied):
    pass


class IndexedTerms(_Indexed, Terms):
    pass
