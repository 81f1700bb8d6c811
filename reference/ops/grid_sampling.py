"""Sampling an image with channels first at given points."""

import functools
import math
import operator
from typing import Any

import numpy as np

from ..attributes import Flag, Text
from ..calls import Call, call
from ..dtypes import FLOATS, Array, as_array
from ..families import resampling
from ..families import windows as win
from ..families.resampling import KNOWN_OPTION, Options
from ..inputs import window_calls
from ..inputs.sampling import Draw
from ..kinds import Formula
from ..op import op
from ..rules.constraints import BATCHES_MATCH, TAKES_TYPE, TYPES_MATCH, Constraint
from ..rules.shapes import Shape, merge, taken_dtype
from ..tracked.array import values_of

IS_GRID = Constraint(
    "grid-has-coordinates", "the grid must have the input's rank, and a coordinate for each axis"
)

_OPTIONS = Options(
    mode=("linear", "nearest", "cubic"), padding_mode=("zeros", "border", "reflection")
)


def _grid_shape(x: Shape, grid: Shape, **options: Any) -> Shape:
    taken_dtype(FLOATS, x, grid)
    batch, channels, lengths = win.split_image(x)
    win.require_not_empty(lengths)
    is_grid = grid.rank == x.rank and grid.dims[-1] in (None, len(lengths))
    IS_GRID.require(is_grid, input=x, grid=grid)
    _OPTIONS.require(options)
    return x.with_dims(merge(BATCHES_MATCH, batch, grid.dims[0]), channels, *grid.dims[1:-1])


def _grid_sample(draw: Draw, dtype: str) -> Call:
    x = window_calls.image(draw, (4, 4, 4, 5))
    points = *draw.sizes("rows", len(x) - 3), draw.size("points")
    attrs = {name: _OPTIONS.draw(draw, name) for name in ("mode", "padding_mode")}
    grid = (x[0], *points, len(x) - 2)
    return call(dtype, x, grid, align_corners=draw.flag("align-corners"), **attrs)


def _extended(taps: Array, length: int, padding_mode: str, align_corners: bool) -> Array:
    """The element that stands at each position, however far outside, or -1 for a zero."""
    if padding_mode == "zeros":
        return win.undilated(taps, 1, length)
    if padding_mode == "reflection":
        # The mirror runs through the last element, or along its outer edge.
        period = max(2 * length - 2, 1) if align_corners else 2 * length
        taps = np.minimum(taps % period, (period if align_corners else period - 1) - taps % period)
    return np.clip(taps, 0, length - 1)


def _neighbours(coordinates: Array, mode: str) -> tuple[Array, Array]:
    """Taps and their weights, with one to spare, so that a rounded coordinate stays among them."""
    reach = 2 if mode == "cubic" else 1
    middle = np.rint(np.clip(np.nan_to_num(values_of(coordinates)), -(2**40), 2**40))
    taps = middle.astype(np.int64) + np.array(range(-reach, reach + 1))
    if mode == "nearest":
        return taps, np.where(np.rint(coordinates) == taps, 1.0, 0.0)
    weigh = resampling.cubic_weights if mode == "cubic" else resampling.TRIANGLE.weight
    return taps, weigh(abs(coordinates - taps))


@op(
    Formula(specials=()),
    shape=_grid_shape,
    constraints=(
        *(TAKES_TYPE, TYPES_MATCH, win.HAS_SPATIAL_AXES, win.NOT_EMPTY),
        *(IS_GRID, KNOWN_OPTION, BATCHES_MATCH),
    ),
    sample=_grid_sample,
    spoil=_OPTIONS.spoil,
)
def grid_sample(
    x: Array,
    grid: Array,
    *,
    mode: Text = "linear",
    padding_mode: Text = "zeros",
    align_corners: Flag = False,
) -> Array:
    """x at the points of the grid, whose coordinates run from -1 to 1 and name the last axis first.

    >>> evaluate("grid_sample", [[[[2.0, 4.0]]]], [[[[0.0, 0.0], [1.0, 0.0]]]]).tolist()
    [[[[3.0, 2.0]]]]
    """
    batch, channels, *lengths = x.shape
    count, axes = math.prod(grid.shape[1:-1]), len(lengths)
    points = grid.reshape(batch, count, axes, 1)
    taps, weights = [], []
    for axis, length in enumerate(lengths):
        ends = points[:, :, axes - 1 - axis] + 1
        coordinates = ends * (length - 1) / 2 if align_corners else (ends * length - 1) / 2
        near, own = _neighbours(coordinates, mode)
        # Each spatial axis's taps get an axis of their own, and the channels come last.
        sizes = [near.shape[-1] if other == axis else 1 for other in range(axes)]
        taps.append(
            _extended(near, length, padding_mode, align_corners).reshape(batch, count, *sizes)
        )
        weights.append(own.reshape(batch, count, *sizes, 1))
    # The index -1 reads the zeros at the end.
    padded = np.pad(np.moveaxis(x, 1, -1), [(0, 0), *[(0, 1)] * axes, (0, 0)])
    images = np.array(range(batch), int).reshape(batch, *[1] * (axes + 1))
    terms = padded[(images, *taps)] * functools.reduce(operator.mul, weights)
    sums = terms.sum(tuple(range(2, 2 + axes)))
    return as_array(sums.swapaxes(1, 2).reshape(batch, channels, *grid.shape[1:-1]))
