"""Draws the shapes of a program's inputs, calls around a given operand, and fresh values."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, TypeVar

import numpy as np

from ...reference.calls import Call
from ...reference.dtypes import Array
from ...reference.inputs.roles import Data
from ...reference.inputs.sampling import Draw, Pick, Random, UnfitOperand
from ...reference.inputs.value_classes import ValueClass
from ...reference.op import Op
from ...reference.programs import Unfit
from ...reference.rules.constraints import InvalidCall
from ...reference.rules.shapes import Shape
from .program import PERIOD

T = TypeVar("T")
# A call has the usual arguments, or its sampler's odds, or the same odds for each option.
Manner = Literal["plain", "weighted", "even"]

_SMALL = (1, 2, 2, 3, 3, 4, 4, 5, 6)
# At and past the widths of vector registers.
_WIDE = (8, 8, 9, 16, 17, 19, 32, 33, 40, 64, 67)
# Past the lengths at which a reduction is split, or is shared among threads.
_VERY_LONG = (1025, 4097, 10_000, 16_385, 32_769, 65_537)
_LONG = (64, 67, 96, 128, 130, 257)
# A compiler hands a reduction to a library, or to several threads, only from about this size.
_LEAST_LARGE, _MOST_OF_HIGH_RANK = 2**12, 2**15
_RANKS = (1, 2, 2, 2, 3, 3, 4, 4)
_TRIES = 40
_LARGEST_DRAWN, _VOLUME = 33, 256


def first_sizes(chance: random.Random, odd: float, ranks: Sequence[int] = ()) -> tuple[int, ...]:
    """The share `odd` have a high rank or a very long axis."""
    kind, rank = chance.random(), chance.choice(ranks or _RANKS)
    if kind < odd / 2 and not ranks:
        return _of_high_rank(chance, 1)
    if kind > 1 - odd / 2 and rank <= 3:
        return _with_a_very_long_axis(chance, rank)
    sizes = [chance.choice(_SMALL) for _ in range(rank)]
    for axis in chance.choice(([], [], [-1], [-1], [chance.randrange(rank)], [-1, -2][:rank])):
        sizes[axis] = chance.choice(_WIDE)
    if rank > 1 and chance.random() < 0.2:
        sizes[-2] = sizes[-1]
    return tuple(sizes)


def large_sizes(chance: random.Random, ranks: Sequence[int] = ()) -> tuple[int, ...]:
    """Large by many short axes, by two long ones, or by one very long one."""
    kind, rank = chance.random(), chance.choice(ranks or _RANKS)
    if kind < 0.4 and not ranks:
        return _of_high_rank(chance, _LEAST_LARGE)
    if kind > 0.75 and rank > 1:
        sizes = [chance.choice(_LONG if i < 2 else (1, 2)) for i in range(rank)]
        return tuple(chance.sample(sizes, rank))
    return _with_a_very_long_axis(chance, rank)


def _of_high_rank(chance: random.Random, least: int) -> tuple[int, ...]:
    while True:
        sizes = [chance.choice((2, 2, 3, 4, 8, 8)) for _ in range(chance.choice((5, 6, 7, 7)))]
        sizes[chance.randrange(len(sizes))] = 1
        if least <= math.prod(sizes) <= _MOST_OF_HIGH_RANK:
            return tuple(sizes)


def _with_a_very_long_axis(chance: random.Random, rank: int) -> tuple[int, ...]:
    sizes = [chance.choice((1, 2, 3, 3, 4) if i == 1 else (1, 1, 2)) for i in range(rank)]
    sizes[0] = chance.choice(_VERY_LONG)
    return tuple(chance.sample(sizes, rank))


def free_call(op: Op, dtype: str, chance: random.Random, manner: Manner) -> Call:
    return op.draw(_draw(chance, manner, None), dtype)


class _EvenDraw(Draw):
    """A rewrite's conditions join several rare options, whose odds would multiply to nothing."""

    def choice(self, label: str, options: Sequence[T]) -> T:
        return super().choice(label, [x for i, x in enumerate(options) if x not in options[:i]])

    def flag(self, label: str, odds: int = 2) -> bool:
        return super().flag(label, min(odds, 2))


def _draw(chance: random.Random, manner: Manner, operand: tuple[int, ...] | None) -> Draw:
    """A plain call has the first option of each choice, which is the usual one."""

    def pick(asked: Pick, count: int) -> int:
        is_fixed = manner == "plain" and asked.role == "choice" and not asked.is_of_batch
        return 0 if is_fixed or asked.role == "may-be-empty" else chance.randrange(count)

    return (_EvenDraw if manner == "even" else Draw)(pick, _LARGEST_DRAWN, _VOLUME, operand)


def calls_around(
    op: Op, dtype: str, operand: Shape, position: int, chance: random.Random, manner: Manner
) -> Iterator[Call]:
    """Valid calls that have the operand at that position."""
    for _ in range(_TRIES):
        try:
            call = op.draw(_draw(chance, manner, operand.sizes), dtype)
        except UnfitOperand:
            return
        has_place = position < len(call.inputs) and call.inputs[position].dtype == operand.dtype
        if has_place and (fitted := _fitted(op, call, operand, position, chance)):
            yield fitted


def _fitted(
    op: Op, call: Call, operand: Shape, position: int, chance: random.Random
) -> Call | None:
    """A sampler may choose sizes of its own. Each is then replaced wherever it stands."""
    drawn = call.inputs[position]
    if drawn.rank != operand.rank:
        return None

    def resized(size: int) -> int:
        pairs = zip(drawn.sizes, operand.sizes, strict=True)
        return chance.choice([new for old, new in pairs if old == size] or [size])

    if drawn != operand:
        inputs = (Shape(x.dtype, tuple(map(resized, x.sizes))) for x in call.inputs)
        call = replace(call, inputs=tuple(inputs)).with_input(position, operand)
    try:
        op.results(call)
    except InvalidCall:
        return None
    return call


def fresh_values(op: Op, call: Call, rng: Random, kind: ValueClass) -> list[Array]:
    """For each input, values in the op's domain."""
    try:
        arrays = [stack[0, ...] for stack in op.values.plain(rng, op, call, [kind])]
    except UnfitOperand:
        raise Unfit("an axis is too short for as many distinct indices") from None
    return [
        np.resize(x.ravel()[:PERIOD], x.shape)
        if x.size > 4 * PERIOD and isinstance(role, Data) and op.values.may_be_edited
        else x
        for x, role in zip(arrays, op.roles(len(arrays)), strict=True)
    ]
