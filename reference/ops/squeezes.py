"""Ops that remove or add axes of size 1."""

import numpy as np

from ..attributes import Integers
from ..calls import Call, call
from ..dtypes import Array
from ..inputs.sampling import Draw
from ..kinds import Moves
from ..op import op
from ..rules.constraints import AXES_DISTINCT, AXIS_IN_RANGE, Constraint
from ..rules.layouts import layout_without
from ..rules.shapes import Shape, Sparse, Unranked, resolve_axes, without

HAS_SIZE_ONE = Constraint("axis-has-size-one", "each removed axis must have size 1")


def _squeeze_shape(x: Shape, *, axes: tuple[int, ...]) -> Shape:
    positions = resolve_axes(axes, x.rank)
    HAS_SIZE_ONE.require(all(x.dims[axis] in (1, None) for axis in positions), input=x, axes=axes)
    return x.with_dims(*without(x.dims, positions))


def _strip_shape(x: Shape) -> Shape | Unranked:
    if None in x.dims:
        # An unknown size may or may not be 1.
        return Unranked(x.dtype, x.layout if isinstance(x.layout, Sparse) else None)
    ones = [axis for axis, size in enumerate(x.dims) if size == 1]
    return Shape(x.dtype, without(x.dims, ones), layout_without(x.layout, ones))


def _sizes_with_ones(draw: Draw) -> list[int]:
    rank = draw.choice("rank", (0, 1, 2, 2, 3, 3, 4, 5))
    return [draw.size("kept") if draw.flag("keeps") else 1 for _ in range(rank)]


def _squeeze_sample(draw: Draw, dtype: str) -> Call:
    sizes = _sizes_with_ones(draw)
    axes = [axis for axis, size in enumerate(sizes) if size == 1 and not draw.flag("spared", 3)]
    return call(dtype, sizes, axes=draw.spelled(draw.shuffled("axes", axes), len(sizes)))


def _strip_sample(draw: Draw, dtype: str) -> Call:
    return call(dtype, _sizes_with_ones(draw))


@op(
    shape=_squeeze_shape,
    constraints=(AXIS_IN_RANGE, AXES_DISTINCT, HAS_SIZE_ONE),
    sample=_squeeze_sample,
    kind=Moves(),
)
def squeeze(x: Array, *, axes: Integers) -> Array:
    """x without the named axes, which have size 1.

    >>> evaluate("squeeze", [[[1], [2]]], axes=[-1]).tolist()
    [[1, 2]]
    """
    return np.squeeze(x, axes)


@op(shape=_strip_shape, constraints=(), sample=_strip_sample, kind=Moves())
def strip_degenerate_dimensions(x: Array) -> Array:
    """x without any axis of size 1.

    A dense layout keeps the order of the other axes, and a sparse one its capacity.

    >>> evaluate("strip_degenerate_dimensions", [[[1], [2]]]).tolist()
    [1, 2]
    """
    return np.squeeze(x)


def _expand_shape(x: Shape, *, axes: tuple[int, ...]) -> Shape:
    rank, kept = x.rank + len(axes), iter(x.dims)
    positions = resolve_axes(axes, rank)
    return x.with_dims(*(1 if axis in positions else next(kept) for axis in range(rank)))


def _expand_sample(draw: Draw, dtype: str) -> Call:
    sizes, count = draw.array(), draw.choice("count", (1, 1, 1, 2, 3, 0))
    places = list(range(len(sizes) + count))
    axes = [places.pop(draw.choice("axis", range(len(places)))) for _ in range(count)]
    return call(dtype, sizes, axes=draw.spelled(axes, len(sizes) + count))


@op(
    shape=_expand_shape,
    constraints=(AXIS_IN_RANGE, AXES_DISTINCT),
    sample=_expand_sample,
    kind=Moves(),
)
def expand_dims(x: Array, *, axes: Integers) -> Array:
    """x with further axes of size 1, which are the named axes of the result.

    >>> evaluate("expand_dims", [1, 2], axes=[0, -1]).tolist()
    [[[1], [2]]]
    """
    return np.expand_dims(x, axes)
