"""The vocabulary that samplers draw in.

Every draw comes down to one labelled pick from a short list whose first entry is the simplest.
So one sampler serves the enumerator, random draws and the shrinker, which only supply the picks.
"""

import bisect
import math
import random
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from .. import dtypes

T = TypeVar("T")
Picks = dict[str, int]

SMALL_SIZES = (1, 2, 3, 4, 5)
# Either side of the widths of vector registers and of the tiles that kernels work in.
LARGE_SIZES = (6, *(2**power + step for power in range(3, 13) for step in (-1, 0, 1)))
# Whole numbers of tiles that are no power of two. Only a draw without a largest size has them.
MULTIPLES = (48, 80, 96, 160, 192, 320, 384, 640, 768, 1280, 1536, 3072)
# More terms than float16 can count. Only such a draw has this one too.
VERY_LONG = 2**16 + 1
UNLIMITED_SIZES = (*LARGE_SIZES, *MULTIPLES, VERY_LONG)
INTEGER_LIMITS = (2**31 - 1, -(2**31), 2**31, 2**63 - 1, -(2**63))


ANY_RANK = (1, 1, 2, 2, 2, 3, 3, 4, 0, 7)
WITH_AN_AXIS = tuple(rank for rank in ANY_RANK if rank)


class UnfitOperand(Exception):
    """No call of the op has the operand that a draw was given, or no values suit its sizes."""


def shorter_alike(index: int) -> list[int]:
    """For the pick of a large size: those of the shorter ones that end a tile in the same way."""
    own = UNLIMITED_SIZES[index]
    return [i for i, size in enumerate(LARGE_SIZES) if size < own and (size - own) % 8 == 0]


# A size is empty or not, then large or not, and then one of the large or of the small ones.
PickRole = Literal["choice", "may-be-empty", "is-empty", "is-large", "large", "small"]


class Pick(NamedTuple):
    """One question that a sampler asks. The label only names it, and the rest says what it is."""

    label: str
    role: PickRole = "choice"
    is_of_batch: bool = False

    @property
    def is_of_size(self) -> bool:
        return self.role not in ("choice", "may-be-empty")


@cache
def _numbered(label: str, use: int, role: PickRole, of_batch: bool) -> Pick:
    """The pools hold millions of picks, and only a few thousand different ones."""
    return Pick(f"{label}#{use}", role, of_batch)


def _once_in(odds: int) -> tuple[bool, ...]:
    return (False,) * (odds - 1) + (True,)


class Draw:
    """Asks `pick(question, count)` for each index, and keeps the answers in `picks`.

    No size exceeds `largest`, and large sizes stop once all sizes multiply to `volume`. With an
    `operand`, the call is drawn around a first input of those sizes.
    """

    def __init__(
        self,
        pick: Callable[[Pick, int], int],
        largest: float = math.inf,
        volume: float = math.inf,
        operand: tuple[int, ...] | None = None,
    ) -> None:
        self._operand = operand
        self.picks: Picks = {}
        self.asked: list[Pick] = []
        self._pick = pick
        self._largest = largest
        self._room = volume
        self._uses: dict[str, int] = {}
        self._may_be_empty = self._ask("may-be-empty", _once_in(4), "may-be-empty")

    @classmethod
    def replaying(cls, picks: Picks) -> "Draw":
        return cls(lambda asked, count: min(picks.get(asked.label, 0), count - 1))

    @classmethod
    def ample(cls, chance: random.Random, size: int, spread: int, volume: float) -> "Draw":
        """Each size is `size`, or one of the `spread` listed below it. Other picks are random."""
        large = size > SMALL_SIZES[-1]

        def pick(asked: Pick, count: int) -> int:
            if asked.role == "may-be-empty":
                return 0
            if large and asked.is_of_batch and chance.random() < 0.7:
                # This leaves the volume to the matrices.
                return 0
            if not asked.is_of_size:
                return int(chance.random() * count)
            if asked.role == "is-large":
                return 0 if asked.is_of_batch else 1
            top = count if asked.role == "large" else min(count, size)
            return max(top - 1 - int(chance.random() * (spread + 1)), 1)

        return cls(pick, size, volume)

    @property
    def has_operand(self) -> bool:
        return self._operand is not None

    def _ask(
        self, label: str, options: Sequence[T], role: PickRole = "choice", of_batch: bool = False
    ) -> T:
        use = self._uses[label] = self._uses.get(label, 0) + 1
        asked, count = _numbered(label, use, role, of_batch), len(options)
        option = options[self._pick(asked, count) if count > 1 else 0]
        self.picks[asked.label] = options.index(option)
        self.asked.append(asked)
        return option

    def choice(self, label: str, options: Sequence[T]) -> T:
        """One of `options`. Repeating an option makes it likelier."""
        return self._ask(label, options)

    def flag(self, label: str, odds: int = 2) -> bool:
        """True once in `odds` draws."""
        return self._ask(label, _once_in(odds))

    def size(
        self,
        label: str,
        small: Sequence[int] = SMALL_SIZES,
        large: bool = True,
        of_batch: bool = False,
        may_be_empty: bool = True,
    ) -> int:
        label = f"size:{label}"
        may_be_empty = may_be_empty and self._may_be_empty
        if may_be_empty and self._ask(f"{label}.empty", _once_in(3), "is-empty", of_batch):
            return 0
        fitting, is_large = self._large_sizes() if large else (), False
        if fitting:
            is_large = self._ask(f"{label}.is-large", _once_in(2), "is-large", of_batch)
        if is_large:
            size = self._ask(f"{label}.large", fitting, "large", of_batch)
        else:
            size = self._ask(label, small, "small", of_batch)
        self._room /= size
        return size

    def _large_sizes(self) -> tuple[int, ...]:
        fitting = LARGE_SIZES[: bisect.bisect(LARGE_SIZES, min(self._largest, self._room))]
        if self._largest == math.inf:
            fitting += UNLIMITED_SIZES[len(LARGE_SIZES) :]
        return fitting

    def sizes(self, label: str, count: int, of_batch: bool = False) -> tuple[int, ...]:
        """Sizes for axes that come in numbers, and so stay short unless one stands alone."""
        return tuple(self.size(label, (1, 2, 3), count == 1, of_batch) for _ in range(count))

    def rank(self, label: str, options: Sequence[int]) -> int:
        """The number of a batch's axes."""
        return self._ask(f"{label}-rank", options, of_batch=True)

    def batch(self) -> tuple[int, ...]:
        return self.sizes("batch", self.rank("batch", (0, 0, 0, 1, 1, 2, 3)), of_batch=True)

    def array(
        self, ranks: Sequence[int] = ANY_RANK, may_be_empty: bool = True, long_axes: int = 2
    ) -> tuple[int, ...]:
        """The sizes of a call's first input, of which only the last `long_axes` get long."""
        if self._operand is not None:
            # A sampler that lists the highest rank skips those just below it only to save draws.
            is_listed = len(self._operand) in ranks or 4 < len(self._operand) < max(ranks) == 7
            if not is_listed or (0 in self._operand and not may_be_empty):
                raise UnfitOperand
            return self._operand
        rank = self.choice("rank", ranks)
        last = [
            self.size(f"axis{-i}", may_be_empty=may_be_empty)
            for i in range(min(rank, long_axes), 0, -1)
        ]
        short = (1, 2, 3) if rank < 6 else (1, 2)
        first = [
            self.size("batch", short, False, True, may_be_empty) for _ in range(rank - len(last))
        ]
        return *first, *last

    def beside(self, label: str, sizes: tuple[int, ...]) -> tuple[int, ...]:
        """Sizes that broadcast with these. Mostly the result is no larger."""
        options = {
            "equal": sizes,
            "scalar": (),
            "shorter": sizes[1:],
            "column": (*sizes[:-1], 1)[: len(sizes)],
            "row": (1,) * (len(sizes) - 1) + sizes[-1:],
            "larger": (2, *(3 if size == 1 else size for size in sizes)),
        }
        return options[self.choice(f"{label}-broadcasts", ("equal", "equal", "equal", *options))]

    def axis(self, label: str, rank: int) -> int:
        """An axis of an array of this rank, counted from either end."""
        return self.spelled([self.choice(label, range(rank - 1, -1, -1))], rank)[0]

    def matrix(self) -> tuple[int, int]:
        rows = self.size("rows")
        return rows, self.size("cols") if self.choice("oblong", (False, True, True, True)) else rows

    def broadcasting(self, batch: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Two batch shapes that broadcast together."""
        ones, alternate = (1,) * len(batch), [(1, n)[:: 1 - i % 2 * 2] for i, n in enumerate(batch)]
        pairs = {
            "equal": (batch, batch),
            "first-shorter": (batch[1:], batch),
            "second-shorter": (batch, batch[1:]),
            "first-stretches": (ones, batch),
            "second-stretches": (batch, ones),
            "crossed": (tuple(p[0] for p in alternate), tuple(p[1] for p in alternate)),
        }
        return pairs[self.choice("broadcasts", ("equal", "equal", *pairs)) if batch else "equal"]

    def offset(self, label: str, rows: int, cols: int) -> int:
        """A diagonal near the middle, at or past an edge, or at an integer limit."""
        regions = {
            "main": (0,),
            "near": (1, -1, 2, -2, cols // 2, -(rows // 2)),
            "edge": (cols - 1, 1 - rows, cols, -rows, cols + 1, -rows - 1),
            "limit": INTEGER_LIMITS,
        }
        names = ("main", "main", "main", "near", "near", "edge", "edge", "limit")
        region = self.choice(f"{label}-region", names)
        return self.choice(f"{label}-{region}", regions[region])

    def within(self, label: str, low: int, high: int) -> int:
        """An integer of [low, high], from near its ends, its middle or zero."""
        wanted = (0, 1, -1, high, low, 2, -2, high - 1, low + 1, high // 2, low // 2)
        return self.choice(label, [min(max(value, low), high) for value in wanted])

    def shuffled(self, label: str, items: Sequence[T]) -> list[T]:
        remaining = list(items)
        if len(items) < 2 or not self.flag(f"{label}-shuffled"):
            return remaining
        return [remaining.pop(self.choice(label, range(len(remaining)))) for _ in items]

    def regrouping(self, factors: Sequence[int]) -> tuple[list[int], list[int]]:
        """Two ways of grouping the same factors into axes."""

        def grouped(side: str) -> list[int]:
            groups: list[list[int]] = []
            for factor in self.shuffled(side, factors) if side == "b" else factors:
                if not groups or self.flag(f"{side}-splits"):
                    groups.append([])
                groups[-1].append(factor)
            return [math.prod(group) for group in groups]

        return grouped("a"), grouped("b")

    def spelled(self, axes: Sequence[int], rank: int) -> tuple[int, ...]:
        """The same axes, some of them counted from the end."""
        return tuple(axis - rank if self.flag("axis-from-end", odds=3) else axis for axis in axes)

    def scalar(self, label: str, dtype: str) -> dtypes.Scalar:
        """A value that `dtype` holds: ordinary, or one that a careless conversion would change."""
        options = _scalars(dtype)
        return options[self.choice(label, (0, 0, 0, 1, 2, 3, 4, 5, 6)) % len(options)]


def _scalars(dtype: str) -> Sequence[dtypes.Scalar]:
    if dtype == "bool":
        return True, False
    if dtype in dtypes.INTEGERS:
        low, high = dtypes.integer_range(dtype)
        return 7, 1, 0, high, low, high // 2 + 2
    info = dtypes.float_format(dtype)
    all_digits = 1 + 2 * info.roundoff
    if dtype in dtypes.COMPLEX:
        return 7 + 2j, 7.0, -1.5j, complex(all_digits, -all_digits)
    return 7.0, -1.5, all_digits, info.largest, -math.inf, math.nan, -0.0


Random = np.random.Generator
