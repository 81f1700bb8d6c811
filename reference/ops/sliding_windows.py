"""Ops that lay windows out, add them back up, or reduce each over any of an array's axes."""

import math
from typing import Any

import numpy as np

from ..accuracy.exact import Exact
from ..attributes import Integers
from ..calls import Call, call
from ..dtypes import NUMBERS, REALS, Array, as_array
from ..families import windows as win
from ..families.window_kinds import AffineWindows, Chooses, CopiedWindows, SumsWindows
from ..families.windows import Ints
from ..inputs import window_calls
from ..inputs.sampling import Draw
from ..op import op
from ..rules.constraints import TAKES_TYPE, Constraint
from ..rules.shapes import Dim, Shape, merge, taken_dtype, times

HAS_COLUMNS = Constraint("input-is-columns", "the input must have rank 3")
ROWS_DIVIDE = Constraint("window-divides-rows", "the rows must be a whole number of windows")
ONE_COLUMN_EACH = Constraint("one-column-per-window", "there must be a column for each window")

_SLIDING = ("kernel_size", "stride", "padding", "dilation", "input_dilation")
_PADDINGS = (*window_calls.PADDINGS, "negative")


def _product(sizes: tuple[Dim, ...]) -> Dim:
    return None if None in sizes else math.prod(size or 0 for size in sizes)


def _im2col_shape(x: Shape, *, kernel_size: Ints, **sliding: Any) -> Shape:
    batch, channels, lengths = win.split_image(x)
    counts = win.window_counts(lengths, win.checked_slides(len(lengths), kernel_size, **sliding))
    return x.with_dims(batch, times(channels, math.prod(kernel_size)), _product(counts))


def _im2col_sample(draw: Draw, dtype: str) -> Call:
    x = window_calls.image(draw, (4, 4, 4, 4, 3, 5))
    along = window_calls.drawn_slides(draw, x[2:], _PADDINGS, dilates_input=True)
    return window_calls.marked(call(dtype, x, **window_calls.attributes(along, *_SLIDING)))


@op(
    values=CopiedWindows(),
    accuracy=Exact(),
    derivatives=AffineWindows(copies=True),
    shape=_im2col_shape,
    constraints=(win.HAS_SPATIAL_AXES, *win.OF_SLIDING),
    sample=_im2col_sample,
    on_stacks=win.on_stacks,
    spoil=win.even_padding_edits,
)
def im2col(
    x: Array,
    *,
    kernel_size: Integers,
    stride: Integers,
    padding: Integers = (),
    dilation: Integers = (),
    input_dilation: Integers = (),
) -> Array:
    """For each image, a column for each window, with a row for each channel and tap.

    >>> evaluate("im2col", [[[1, 2, 3]]], kernel_size=[2], stride=[1], padding=[0, 1]).tolist()
    [[[1, 2, 3], [2, 3, 0]]]
    """
    along = win.slides(kernel_size, stride, padding, dilation, input_dilation)
    return win.columns(x, win.sliding_places(x, along))


def _col2im_shape(x: Shape, *, output_size: Ints, kernel_size: Ints, **sliding: Any) -> Shape:
    taken_dtype(NUMBERS, x)
    HAS_COLUMNS.require(x.rank == 3, input=x)
    batch, rows, columns = x.dims
    along = win.checked_slides(len(output_size), kernel_size, **sliding)
    win.require_not_empty(output_size)
    merge(ONE_COLUMN_EACH, columns, _product(win.window_counts(output_size, along)))
    taps = math.prod(kernel_size)
    ROWS_DIVIDE.require(not (rows or 0) % taps, input=x, kernel_size=kernel_size)
    return x.with_dims(batch, None if rows is None else rows // taps, *output_size)


def _col2im_sample(draw: Draw, dtype: str) -> Call:
    """The rows and the columns are split into the factors of one or two axes."""
    x = draw.array((3,), may_be_empty=False)
    _, rows, columns = x
    counts = [columns]
    if draw.choice("axes", (2, 2, 1)) == 2:
        first = draw.choice("first-count", window_calls.divisors(columns))
        counts = [first, columns // first]
    strides = window_calls.steps(draw, "stride", len(counts), 2)
    dilations = window_calls.steps(draw, "dilation", len(counts), 3)
    along, lengths = [], []
    for count, stride, dilation in zip(counts, strides, dilations, strict=True):
        size = math.gcd(rows, draw.choice("window", (1, 2, 3, 4, 5, 6, 6, 7)))
        rows //= size
        slide = win.Slide(size, stride, dilation=dilation)
        padded = (count - 1) * stride + slide.extent + draw.choice("rest", (0, 1)) % stride
        pad = min(draw.choice("pad", (0, 0, 1, 2)), (padded - 1) // 2)
        along.append(slide._replace(low=pad, high=pad))
        lengths.append(padded - 2 * pad)
    return call(dtype, x, output_size=lengths, **window_calls.attributes(along, *_SLIDING[:4]))


@op(
    SumsWindows(),
    shape=_col2im_shape,
    constraints=(
        *(TAKES_TYPE, HAS_COLUMNS, *win.OF_SLIDING),
        *(win.NOT_EMPTY, ONE_COLUMN_EACH, ROWS_DIVIDE),
    ),
    sample=_col2im_sample,
    on_stacks=win.on_stacks,
    spoil=win.even_padding_edits,
)
def col2im(
    x: Array,
    *,
    output_size: Integers,
    kernel_size: Integers,
    stride: Integers,
    padding: Integers = (),
    dilation: Integers = (),
) -> Array:
    """The transpose of `im2col`: each column is added to its window of an image of zeros.

    >>> columns = [[[1, 2], [10, 20]]]
    >>> evaluate("col2im", columns, output_size=[3], kernel_size=[2], stride=[1]).tolist()
    [[[1, 12, 20]]]
    """
    along = win.slides(kernel_size, stride, padding, dilation)
    counts = [slide.count(length) for slide, length in zip(along, output_size, strict=True)]
    columns = win.covering_places(output_size, counts, along)
    size, count = columns.shape[-1], x.shape[-1]
    rows = np.array(range(size))
    places = np.where(columns < count, rows * count + columns, size * count)
    by_channel = x.reshape(*x.shape[:-2], x.shape[-2] // size, size, count)
    total: Array = win.gathered(by_channel, 2, places).sum(-1)
    return total


def _reduction(types: tuple[str, ...]) -> dict[str, Any]:
    def shape(x: Shape, *, kernel_size: Ints, **sliding: Any) -> Shape:
        taken_dtype(types, x)
        along = win.checked_slides(x.rank, kernel_size, **sliding)
        return x.with_dims(*win.window_counts(x.dims, along))

    return {
        "shape": shape,
        "constraints": (TAKES_TYPE, *win.OF_SLIDING),
        "sample": _reduction_sample,
        "on_stacks": win.on_stacks,
    }


def _reduction_sample(draw: Draw, dtype: str) -> Call:
    """Windows span a run of at most three axes, as they do with channels first or last."""
    x = draw.array((1, 2, 2, 3, 4, 4), may_be_empty=False, long_axes=3)
    stop = len(x) - 1 if len(x) > 1 and draw.flag("channels-last", 3) else len(x)
    start = max(stop - draw.choice("axes", (1, 2, 2, 3)), 0)
    along = [win.Slide(1)] * len(x)
    along[start:stop] = window_calls.drawn_slides(draw, x[start:stop], _PADDINGS, True, True)
    return window_calls.marked(call(dtype, x, **window_calls.attributes(along, *_SLIDING)))


def _windows(x: Array, fill: float, *sliding: Any) -> Array:
    return win.windows(x, win.sliding_places(x, win.slides(*sliding)), fill)


_OF_REALS = _reduction(REALS)


@op(SumsWindows(), **_reduction(NUMBERS))
def reduce_window_sum(
    x: Array,
    *,
    kernel_size: Integers,
    stride: Integers,
    padding: Integers = (),
    dilation: Integers = (),
    input_dilation: Integers = (),
) -> Array:
    """The sum of each window. The attributes are for every axis of x.

    >>> evaluate("reduce_window_sum", [1, 2, 3], kernel_size=[2], stride=[1]).tolist()
    [3, 5]
    """
    elements = _windows(x, 0, kernel_size, stride, padding, dilation, input_dilation)
    return as_array(elements.sum(-1))


@op(Chooses(), **_OF_REALS)
def reduce_window_max(
    x: Array,
    *,
    kernel_size: Integers,
    stride: Integers,
    padding: Integers = (),
    dilation: Integers = (),
    input_dilation: Integers = (),
) -> Array:
    """The largest element of each window, or the type's lowest value if it has none.

    >>> evaluate("reduce_window_max", [1, 3, 2], kernel_size=[2], stride=[1]).tolist()
    [3, 3]
    """
    elements = _windows(x, win.lowest(x), kernel_size, stride, padding, dilation, input_dilation)
    return as_array(elements.max(-1))


@op(Chooses(), **_OF_REALS)
def reduce_window_min(
    x: Array,
    *,
    kernel_size: Integers,
    stride: Integers,
    padding: Integers = (),
    dilation: Integers = (),
    input_dilation: Integers = (),
) -> Array:
    """The least element of each window, or the type's highest value if it has none.

    >>> evaluate("reduce_window_min", [1, 3, 2], kernel_size=[2], stride=[1]).tolist()
    [1, 2]
    """
    elements = _windows(x, win.highest(x), kernel_size, stride, padding, dilation, input_dilation)
    return as_array(elements.min(-1))
