"""Ops that keep every element, and change only the axes."""

import math

import numpy as np

from ..attributes import Integers
from ..calls import Call, call
from ..dtypes import Array
from ..inputs.sampling import Draw
from ..kinds import Moves
from ..op import op
from ..rules.constraints import AXES_DISTINCT, AXIS_IN_RANGE, Constraint
from ..rules.shapes import Shape, resolve_axes

AXIS_COUNT = Constraint("one-axis-per-axis", "the order must list as many axes as the input has")
SIZES_ALLOWED = Constraint("sizes-at-least-minus-one", "no size may be below -1")
ONE_INFERRED = Constraint("one-size-inferred", "at most one size may be -1")
DETERMINED = Constraint("inferred-size-is-determined", "a size of -1 cannot stand beside a 0")
COUNT_KEPT = Constraint("element-count-matches", "the result must have the input's elements")


def _transpose_shape(x: Shape, *, axes: tuple[int, ...]) -> Shape:
    AXIS_COUNT.require(len(axes) == x.rank, axes=axes, input=x)
    return x.with_dims(*(x.dims[axis] for axis in resolve_axes(axes, x.rank)))


def _transpose_sample(draw: Draw, dtype: str) -> Call:
    if draw.has_operand:
        sizes = draw.array(range(1, 8))
    else:
        rank = draw.choice("rank", (2, 2, 3, 3, 4, 5, 6, 1, 0))
        sizes = (*draw.sizes("outer", max(rank - 2, 0)), *draw.matrix()[:rank])
    rank, order = len(sizes), list(range(len(sizes)))
    manner = draw.choice("manner", ("matrices", "reversed", "pair", "any", "any"))
    if manner == "any":
        order = [order.pop(draw.choice("axis", range(len(order)))) for _ in range(rank)]
    elif manner == "reversed":
        order.reverse()
    elif rank > 1:
        i = draw.choice("first", range(rank - 1)) if manner == "pair" else rank - 2
        j = draw.choice("second", range(i + 1, rank))
        order[i], order[j] = order[j], order[i]
    return call(dtype, sizes, axes=draw.spelled(order, rank) if draw.flag("spelled", 3) else order)


@op(
    shape=_transpose_shape,
    constraints=(AXIS_COUNT, AXIS_IN_RANGE, AXES_DISTINCT),
    sample=_transpose_sample,
    kind=Moves(),
)
def transpose(x: Array, *, axes: Integers) -> Array:
    """x with its axes in another order: axis i of the result is axis axes[i] of x.

    >>> evaluate("transpose", [[1, 2, 3]], axes=[1, 0]).tolist()
    [[1], [2], [3]]
    """
    return np.transpose(x, axes)


def _reshape_shape(x: Shape, *, shape: tuple[int, ...]) -> Shape:
    SIZES_ALLOWED.require(min(shape, default=0) >= -1, shape=shape)
    ONE_INFERRED.require(shape.count(-1) <= 1, shape=shape)
    DETERMINED.require(not {-1, 0} <= set(shape), shape=shape)
    known = math.prod(size for size in x.dims if size is not None)
    given, is_open = abs(math.prod(shape)), None in x.dims and known != 0
    if -1 not in shape:
        COUNT_KEPT.require(given % known == 0 if is_open else given == known, input=x, shape=shape)
        return x.with_dims(*shape)
    COUNT_KEPT.require(is_open or known % given == 0, input=x, shape=shape)
    inferred = None if is_open else known // given
    return x.with_dims(*(inferred if size == -1 else size for size in shape))


def _two_factors(size: int) -> tuple[int, ...]:
    least = next((factor for factor in range(2, min(size, 8)) if size % factor == 0), None)
    return (size,) if least is None else (least, size // least)


def _reshape_sample(draw: Draw, dtype: str) -> Call:
    if draw.has_operand:
        before = list(draw.array(range(8)))
        _, after = draw.regrouping([factor for size in before for factor in _two_factors(size)])
    else:
        before, after = draw.regrouping(
            draw.sizes("factor", draw.choice("factors", (2, 3, 3, 4, 1, 0)))
        )
    if after and draw.flag("infers", 3):
        place = draw.choice("inferred", range(len(after)))
        after[place] = after[place] if 0 in after[:place] + after[place + 1 :] else -1
    return call(dtype, before, shape=after)


@op(
    shape=_reshape_shape,
    constraints=(SIZES_ALLOWED, ONE_INFERRED, DETERMINED, COUNT_KEPT),
    sample=_reshape_sample,
    kind=Moves(),
)
def reshape(x: Array, *, shape: Integers) -> Array:
    """x's elements, in row-major order, in another shape. One size may be -1, and is inferred.

    >>> evaluate("reshape", [[1, 2, 3], [4, 5, 6]], shape=[-1, 2]).tolist()
    [[1, 2], [3, 4], [5, 6]]
    """
    return np.reshape(x, shape)
