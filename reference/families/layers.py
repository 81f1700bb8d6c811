"""What the layers of neural networks share: optional inputs, ranks, and values with a structure."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..calls import Call
from ..derivatives.tracked import UnlessOverflowing
from ..dtypes import FLOATS, Array
from ..inputs.formula_values import FormulaValues
from ..inputs.roles import Data
from ..inputs.sampling import Draw, Random
from ..kinds import Formula
from ..op import Op, RankTrials, Spoiler
from ..rules.constraints import Constraint
from ..rules.shapes import Dims, Shape, Unranked
from ..tracked import reductions

Sizes = tuple[int, ...]
# Edits, in place, the stacks of a call's inputs.
Preparer = Callable[[Call, list[Array]], None]

HAS_RANK = Constraint("input-has-rank", "each input must have a rank that the op takes")
MASK_FITS = Constraint("mask-fits", "the mask must be boolean, and broadcast to what it masks")
EPSILONS = (1e-5, 1e-5, 1e-3, 0.25)
POSITIVE = Data(FLOATS, is_positive=True)
FRACTION = Data(FLOATS, is_fraction=True)


def used(*pairs: tuple[Shape, bool]) -> list[Shape]:
    """Of optional inputs and their flags. One that is not used may be any array."""
    return [shape for shape, is_used in pairs if is_used]


def optional(draw: Draw, name: str, sizes: Sizes) -> tuple[Sizes, bool]:
    """The sizes of an optional input, and its flag. A scalar stands for one that is not used."""
    return (sizes, True) if draw.choice(f"has-{name}", (False, True, True)) else ((), False)


def stretching(draw: Draw, name: str, sizes: Sizes) -> Sizes:
    """Sizes that broadcast to these."""
    options = {
        "equal": sizes,
        "last": sizes[-1:],
        "matrix": sizes[-2:],
        "column": (*sizes[:-1], 1)[: len(sizes)],
        "ends": tuple(n if i in (0, len(sizes) - 1) else 1 for i, n in enumerate(sizes)),
        "first-stretches": (1, *sizes[1:])[: len(sizes)],
        "scalar": (),
    }
    return options[draw.choice(f"{name}-stretches", ("equal", "equal", *options))]


def require_stretches(constraint: Constraint, own: Dims, whole: Dims) -> None:
    pairs = zip(reversed(own), reversed(whole), strict=False)
    fits = all(size in (1, None, wanted) or wanted is None for size, wanted in pairs)
    constraint.require(fits and len(own) <= len(whole), sizes=own, needed=whole)


def require_mask(mask: Shape, whole: Dims) -> None:
    MASK_FITS.require(mask.dtype == "bool", mask=mask)
    require_stretches(MASK_FITS, mask.dims, whole)


def ranks_from_first(others: Callable[[int, Mapping[str, Any]], Sequence[int]]) -> RankTrials:
    """`others` gives, from the first input's rank, ranks of the rest that say least of a result."""

    def trials(
        inputs: Sequence[Shape | Unranked], attrs: Mapping[str, Any], highest: int
    ) -> Iterator[tuple[int, ...]]:
        first = inputs[0]
        # An attribute may list sizes, each of which needs an axis.
        listed = max((len(x) for x in attrs.values() if isinstance(x, tuple)), default=0)
        for rank in [first.rank] if isinstance(first, Shape) else range(highest + listed + 1):
            pairs = zip((rank, *others(rank, attrs)), inputs, strict=True)
            yield tuple(max(own, 0) for own, x in pairs if isinstance(x, Unranked))

    return trials


def setting(**invalid: object) -> Spoiler:
    """Edits that each give one attribute an invalid value."""
    return lambda call: [(f"bad-{k}", call.with_attrs(**{k: x})) for k, x in invalid.items()]


def mean_of(x: Array, axes: Sequence[int]) -> Array:
    """It keeps the axes. It divides first, as frameworks do when they differentiate a mean."""
    count = math.prod(x.shape[axis] for axis in axes)
    mean: Array = (x / count).sum(tuple(axes), keepdims=True)
    return mean if count else mean + np.nan


def standardized(x: Array, axes: Sequence[int], eps: float) -> Array:
    """By two passes, so that a kernel which cancels at a large mean is outside the bound."""
    deviations = x - mean_of(x, axes)
    return deviations / np.sqrt(mean_of(deviations * deviations, axes) + eps)


def softmax_of(x: Array, axis: int) -> Array:
    if not x.size:
        return x
    terms = np.exp(x - reductions.shift(x, axis))
    return terms / terms.sum(axis, keepdims=True)


def log_softmax_of(x: Array, axis: int) -> Array:
    if not x.size:
        return x
    shifted = x - reductions.shift(x, axis)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


class PreparedFormula(Formula):
    """A formula whose values need a structure, such as a sum of 1, which `prepare` gives them."""

    def __init__(
        self, prepare: Preparer, specials: Sequence[tuple[int, float]] = ((0, math.nan),)
    ) -> None:
        super().__init__(specials)
        self.values = _PreparedValues(tuple(specials), prepare)
        self.derivatives = _AtPreparedPoints(prepare)


@dataclass(frozen=True)
class _PreparedValues(FormulaValues):
    prepare: Preparer
    may_be_edited = False

    def plain(self, rng: Random, op: Op, call: Call, *rest: Any, **options: Any) -> list[Array]:
        stacks = super().plain(rng, op, call, *rest, **options)
        self.prepare(call, stacks)
        return stacks

    def varied(self, rng: Random, op: Op, call: Call, *rest: Any, **options: Any) -> list[Array]:
        stacks = super().varied(rng, op, call, *rest, **options)
        self.prepare(call, stacks)
        return stacks


@dataclass(frozen=True)
class _AtPreparedPoints(UnlessOverflowing):
    prepare: Preparer

    def values(
        self, rng: Random, op: Op, call: Call, directions: Sequence[Shape]
    ) -> list[Array] | None:
        stacks = super().values(rng, op, call, directions)
        assert stacks is not None
        self.prepare(call, stacks[: len(call.inputs)])
        return stacks
