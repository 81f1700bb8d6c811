"""The kinds of op that gather and scatter."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from .. import dtypes
from ..accuracy.exact import Exact
from ..accuracy.expectation import Expectation
from ..accuracy.scatters import IN_PLACE_SUM, Reduced
from ..calls import Call
from ..derivatives.affine import Affine
from ..derivatives.tracked import OnTape
from ..dtypes import Array
from ..inputs.indices import IndexedCopies, IndexedTerms, Question, never
from ..inputs.sampling import Draw, Random
from ..op import Op
from ..parts import Accuracy, Kind, WantedDerivative
from ..rules.constraints import Constraint
from ..rules.shapes import Shape, taken_dtype

UPDATES_MATCH = Constraint("updates-match", "the updates must have the sizes of what is indexed")

ORDERED = (*dtypes.REALS, "bool")
# An error bound of this share of the largest direction would hide a lost update.
_VAGUE = 1 / 4


class MovesByIndex(Kind):
    """Each result element is a copy. The second input holds the indices, here and below."""

    def __init__(self, keeps_apart: Question = never) -> None:
        super().__init__(IndexedCopies(keeps_apart), Exact(), Affine(copies=True))


class AddsByIndex(Kind):
    def __init__(
        self,
        keeps_apart: Question = never,
        accuracy: Accuracy = IN_PLACE_SUM,
        types: tuple[str, ...] = dtypes.ALL,
        unsigned: Callable[..., Array] | None = None,
    ) -> None:
        derivatives = Affine(copies=False, adds=True)
        super().__init__(IndexedTerms(keeps_apart), accuracy, derivatives, types, unsigned)


def _most_updates(call: Call) -> int:
    """That one element can get."""
    sizes = call.inputs[1].sizes
    if "axes" in call.attrs:
        return math.prod(sizes[:-1])
    return int(sizes[call.attrs["axis"] if len(sizes) > 1 else 0])


def _with_cancellation(found: Expectation, call: Call, directions: Sequence[Array]) -> Expectation:
    """Where x loses, a kernel may take its tangent back in equal parts, one with each update."""
    assert found.bound is not None
    sizes = [abs(dtypes.as_double(x)).max(tuple(range(1, x.ndim)), initial=0) for x in directions]
    size = np.max(sizes, axis=0).reshape(-1, *[1] * (found.bound.ndim - 1))
    share = 2 * (_most_updates(call) + 3) * dtypes.float_format(found.dtype).roundoff
    telling = np.asarray(found.telling) & (share < _VAGUE)
    return replace(found, bound=found.bound + share * size, telling=telling)


class _AtOwnPoints(OnTape):
    def __init__(self, reduce: str | None) -> None:
        self._reduce = reduce

    def cancels_paths(self, call: Call) -> bool:
        return (self._reduce or call.attrs["reduce"]) in ("max", "min")

    def expect(
        self,
        op: Op,
        call: Call,
        wanted: WantedDerivative,
        stacks: Sequence[Array],
        directions: Sequence[Array],
    ) -> list[Expectation]:
        found = super().expect(op, call, wanted, stacks, directions)
        if not self.cancels_paths(call):
            return found
        return [_with_cancellation(x, call, directions) for x in found]

    def values(self, rng: Random, op: Op, call: Call, directions: Sequence[Shape]) -> None:
        """The op's own values keep its indices valid, and their small integers have ties."""


class ReducesByIndex(Kind):
    """`reduce` is None where the attribute of that name says."""

    def __init__(self, reduce: str | None = None, keeps_apart: Question = never) -> None:
        super().__init__(IndexedTerms(keeps_apart), Reduced(reduce), _AtOwnPoints(reduce), ORDERED)


def require_reducible(reduce: str, *numbers: Shape) -> None:
    taken_dtype(dtypes.FLOATS if reduce == "mean" else ORDERED, *numbers)


def draw_reduction(draw: Draw, dtype: str, *options: str) -> dict[str, object]:
    reduce = draw.choice("reduce", options)
    if reduce == "mean" and dtype not in dtypes.FLOATS:
        reduce = "prod"
    return {"reduce": reduce, "include_self": not draw.flag("without-self")}
