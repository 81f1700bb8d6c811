"""Reductions of the rows that share an id, and counts of ids."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from .. import dtypes
from ..accuracy.exact import Exact
from ..attributes import Flag, Integer
from ..calls import Call
from ..dtypes import INEXACT, INTEGERS, NUMBERS, REALS, Array
from ..families.accumulating import EXTREME_OF_SEGMENT, MEAN, PRODUCT, SUM
from ..inputs.elements import Elements
from ..inputs.roles import Index
from ..inputs.sampling import Draw, Random
from ..inputs.value_classes import ValueClass, counting
from ..op import F, Op, op
from ..parts import Kind
from ..rules.constraints import SIZES_NOT_NEGATIVE, TAKES_TYPE, Constraint
from ..rules.shapes import Shape, merge, taken_dtype
from ..tracked.array import values_of

HAS_ROWS = Constraint("data-has-rows", "the data must have rank 1 or more")
IDS_ARE_INTEGERS = Constraint("ids-are-integers", "the ids must have an integer type")
IDS_ARE_VECTOR = Constraint("ids-are-a-vector", "the ids must have rank 1")
ID_FOR_EACH_ROW = Constraint("an-id-for-each-row", "there must be as many ids as rows")

_ORDERS = ("unsorted", "sorted", "sorted_to_the_last", "partly_negative")
_EMPTY_EXTREME_OF_SEGMENTS = ("identity", "finite", "zero")


def _one_of(words: Sequence[str]) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        if not isinstance(value, str) or value not in words:
            raise TypeError
        return value

    return parse


# What a call promises of its ids. It changes no result.
IdsAre = Annotated[str, _one_of(_ORDERS), f"one of {', '.join(_ORDERS)}"]
EmptyExtreme = Annotated[
    str, _one_of(_EMPTY_EXTREME_OF_SEGMENTS), f"one of {', '.join(_EMPTY_EXTREME_OF_SEGMENTS)}"
]


@dataclass(frozen=True)
class _Ids(Index):
    def values(self, rng: Random, call: Call, sizes: tuple[int, ...]) -> Array:
        count, order = max(self.length(call), 1), call.attrs["ids_are"]
        ids, each = rng.integers(count, size=sizes), (*sizes[:-1], 1)
        # One segment that has every row makes the longest sum, and leaves the others empty.
        ids = np.where(rng.random(each) < 0.4, rng.integers(count, size=each), ids)
        if order == "partly_negative":
            return np.where(rng.random(sizes) < 0.3, -rng.integers(1, 3, sizes), ids)
        if order != "unsorted":
            ids.sort()
        if order == "sorted_to_the_last":
            ids[..., -1:] = count - 1
        return ids


def _require_ids(ids: Shape, count: int) -> None:
    IDS_ARE_INTEGERS.require(ids.dtype in INTEGERS, ids=ids)
    IDS_ARE_VECTOR.require(ids.rank == 1, ids=ids)
    SIZES_NOT_NEGATIVE.require(count >= 0, count=count)


def _on_stacks(
    function: Callable[..., Array], stacks: Sequence[Array], attrs: Mapping[str, Any]
) -> Array:
    x, ids = stacks
    result = np.empty((len(x), attrs["num_segments"], *x.shape[2:]), x.dtype)
    for index in range(len(x)):
        result[index] = function(x[index], ids[index], **attrs)
    return result


def _segments(
    kind: Kind, types: tuple[str, ...], attributes: Callable[[Draw], dict[str, Any]] = lambda _: {}
) -> Callable[[F], F]:
    def shape(x: Shape, ids: Shape, *, num_segments: int, **attrs: Any) -> Shape:
        taken_dtype(types, x)
        HAS_ROWS.require(x.rank, input=x)
        _require_ids(ids, num_segments)
        merge(ID_FOR_EACH_ROW, x.dims[0], ids.dims[0])
        return x.with_dims(num_segments, *x.dims[1:])

    def sample(draw: Draw, dtype: str) -> Call:
        sizes = draw.array((1, 1, 2, 2, 3, 4))
        orders = _ORDERS if sizes[0] else _ORDERS[:2]
        attrs = {
            "num_segments": draw.choice("segments", (2, 3, 1, 5, 3, 17 if sizes[0] else 0)),
            "ids_are": draw.choice("ids", ("unsorted", *orders)),
        }
        ids = Shape(draw.choice("id-type", ("int32", "int64")), sizes[:1])
        return Call((Shape(dtype, sizes), ids), attrs | attributes(draw))

    of_ids = IDS_ARE_INTEGERS, IDS_ARE_VECTOR, SIZES_NOT_NEGATIVE, ID_FOR_EACH_ROW
    return op(
        Kind(kind.values, kind.accuracy, kind.derivatives, types),
        shape=shape,
        constraints=(TAKES_TYPE, HAS_ROWS, *of_ids),
        sample=sample,
        on_stacks=_on_stacks,
        inputs={"ids": _Ids(lambda call: call.attrs["num_segments"])},
    )


def _by_segment(
    reduce: Callable[[Array], Array], empty: float, x: Array, ids: Array, count: int
) -> Array:
    result, plain = np.full_like(x, empty, shape=(count, *x.shape[1:])), values_of(ids)
    for segment in np.unique(plain).tolist():
        if 0 <= segment < count:
            result[segment] = reduce(x[plain == segment])
    return result


@_segments(SUM, NUMBERS)
def segment_sum(
    x: Array, ids: Array, *, num_segments: Integer, ids_are: IdsAre = "unsorted"
) -> Array:
    """For each id from 0, the sum of the rows that have it. A row with another id is dropped.

    >>> evaluate("segment_sum", [1, 2, 4], [2, 0, 2], num_segments=3).tolist()
    [2, 0, 5]
    """
    return _by_segment(lambda rows: rows.sum(0), 0, x, ids, num_segments)


@_segments(PRODUCT, NUMBERS)
def segment_prod(
    x: Array, ids: Array, *, num_segments: Integer, ids_are: IdsAre = "unsorted"
) -> Array:
    """For each id, the product of the rows that have it.

    >>> evaluate("segment_prod", [3, 2, 4], [2, 0, 2], num_segments=3).tolist()
    [2, 1, 12]
    """
    return _by_segment(lambda rows: rows.prod(0), 1, x, ids, num_segments)


@_segments(MEAN, INEXACT, lambda draw: {"empty_is_nan": draw.flag("empty-is-nan")})
def segment_mean(
    x: Array,
    ids: Array,
    *,
    num_segments: Integer,
    ids_are: IdsAre = "unsorted",
    empty_is_nan: Flag = False,
) -> Array:
    """For each id, the mean of the rows that have it. Without any it is zero, or NaN.

    >>> evaluate("segment_mean", [1.0, 2, 4], [2, 0, 2], num_segments=3).tolist()
    [2.0, 0.0, 2.5]
    """
    empty = math.nan if empty_is_nan else 0
    return _by_segment(lambda rows: rows.sum(0) / len(rows), empty, x, ids, num_segments)


def _draw_empty(draw: Draw) -> dict[str, Any]:
    return {"empty": draw.choice("empty", _EMPTY_EXTREME_OF_SEGMENTS)}


def _ends(dtype: str, empty: str) -> tuple[float, float]:
    """What an empty segment gives as its largest element, and as its least."""
    if empty == "zero":
        return 0, 0
    if dtype in INTEGERS:
        return dtypes.integer_range(dtype)
    end = dtypes.float_format(dtype).largest if empty == "finite" else math.inf
    return -end, end


@_segments(EXTREME_OF_SEGMENT, REALS, _draw_empty)
def segment_max(
    x: Array,
    ids: Array,
    *,
    num_segments: Integer,
    ids_are: IdsAre = "unsorted",
    empty: EmptyExtreme = "identity",
) -> Array:
    """For each id, the largest of the rows that have it.

    Without any it is the type's least number, its least finite one, or zero, as `empty` says.

    >>> evaluate("segment_max", [1.0, 2, 4], [2, 0, 2], num_segments=3).tolist()
    [2.0, -inf, 4.0]
    """
    fill = _ends(x.dtype.name, empty)[0]
    return _by_segment(lambda rows: rows.max(0), fill, x, ids, num_segments)


@_segments(EXTREME_OF_SEGMENT, REALS, _draw_empty)
def segment_min(
    x: Array,
    ids: Array,
    *,
    num_segments: Integer,
    ids_are: IdsAre = "unsorted",
    empty: EmptyExtreme = "identity",
) -> Array:
    """For each id, the least of the rows that have it. `empty` is as for `segment_max`.

    >>> evaluate("segment_min", [1, 2, 4], [2, 0, 2], num_segments=3, empty="zero").tolist()
    [2, 0, 1]
    """
    fill = _ends(x.dtype.name, empty)[1]
    return _by_segment(lambda rows: rows.min(0), fill, x, ids, num_segments)


class _Bins(Elements):
    """Ids below `length`: spread over all bins, all in the first, and all in the last."""

    may_be_edited = False

    def plain(
        self, rng: Random, op: Op, call: Call, classes: Sequence[ValueClass], times: int = 1
    ) -> list[Array]:
        (shape,) = call.inputs
        last = min(max(call.attrs["length"] - 1, 0), dtypes.integer_range(shape.dtype)[1])
        ids = rng.integers(last + 1, size=(len(classes) * times, *shape.sizes))
        ids[2::4], ids[3::4] = 0, last
        return [ids.astype(shape.dtype)]

    def for_invalid_call(
        self, rng: Random, op: Op, call: Call, classes: Sequence[ValueClass]
    ) -> list[Array]:
        return [np.zeros_like(x) for x in super().plain(rng, op, call, [counting] * len(classes))]


def _bincount_shape(ids: Shape, *, length: int) -> Shape:
    _require_ids(ids, length)
    return Shape("int64", (length,))


def _bincount_sample(draw: Draw, dtype: str) -> Call:
    sizes = draw.array((1,))
    length = draw.choice("length", (3, 1, 2, 17, 128, 256, 1000 if sizes[0] else 0))
    return Call((Shape(dtype, sizes),), {"length": length})


@op(
    Kind(_Bins(), Exact(), None, INTEGERS),
    shape=_bincount_shape,
    constraints=(IDS_ARE_INTEGERS, IDS_ARE_VECTOR, SIZES_NOT_NEGATIVE),
    sample=_bincount_sample,
)
def bincount(ids: Array, *, length: Integer) -> Array:
    """How often each id from 0 occurs. With weights, it is `segment_sum`.

    >>> evaluate("bincount", [2, 0, 2], length=4).tolist()
    [1, 0, 2, 0]
    """
    return np.bincount(ids[(ids >= 0) & (ids < length)].astype(np.intp), minlength=length)
