"""Convolutions of images, with channels first."""

from typing import Any

from ..attributes import Integer, Integers
from ..calls import Call, call
from ..dtypes import NUMBERS, Array
from ..families import windows as win
from ..families.window_kinds import Convolves
from ..families.windows import Ints, Slide
from ..inputs import window_calls
from ..inputs.sampling import Draw
from ..op import op
from ..rules.constraints import TAKES_TYPE, TYPES_MATCH, Constraint
from ..rules.shapes import Dim, Dims, Shape, merge, taken_dtype, times

WEIGHT_RANK = Constraint("weight-has-input-rank", "the weight must have the input's rank")
GROUPS_DIVIDE = Constraint(
    "groups-divide-channels", "the groups must be 1 or more, and divide the weight's first size"
)
CHANNELS_MATCH = Constraint("channels-match", "the weight must be for the input's channels")
ONE_BIAS_EACH = Constraint("one-bias-per-channel", "the bias must be a vector over the channels")
CROP_ALLOWED = Constraint("padding-not-negative", "no padding may be negative")
OUTPUT_PADDING_FITS = Constraint(
    "output-padding-fits", "it must be 0 or more, and less than the stride or the dilation"
)
CROP_FITS = Constraint("padding-fits", "the padding must crop no more than there is")

_OF_WEIGHTS = (TAKES_TYPE, TYPES_MATCH, win.HAS_SPATIAL_AXES, WEIGHT_RANK, GROUPS_DIVIDE)
_OF_CONV = (*_OF_WEIGHTS, CHANNELS_MATCH, *win.OF_SLIDING)
_OF_TRANSPOSE = (
    *_OF_WEIGHTS,
    *(CHANNELS_MATCH, win.PER_AXIS, win.STEPS_POSITIVE, win.WINDOW_NOT_EMPTY, win.NOT_EMPTY),
    *(CROP_ALLOWED, OUTPUT_PADDING_FITS, CROP_FITS),
)
_ON_IMAGES: dict[str, Any] = {
    "on_stacks": win.on_stacks,
    "rank_trials": win.ranks_by_stride,
    "spoil": win.even_padding_edits,
}


def _split_weight(x: Shape, w: Shape, groups: int) -> tuple[Dim, Dim, Dims]:
    WEIGHT_RANK.require(w.rank == x.rank, input=x, weight=w)
    first = w.dims[0]
    GROUPS_DIVIDE.require(groups >= 1 and not (first or 0) % groups, weight=w, groups=groups)
    return first, times(w.dims[1], groups), w.dims[2:]


def _with_bias(channels: Dim, bias: tuple[Shape, ...]) -> Dim:
    ONE_BIAS_EACH.require(all(b.rank == 1 for b in bias), bias=bias)
    return merge(ONE_BIAS_EACH, channels, *(b.dims[0] for b in bias))


def _conv_shape(x: Shape, w: Shape, *bias: Shape, groups: int, **sliding: Any) -> Shape:
    taken_dtype(NUMBERS, x, w, *bias)
    batch, channels, lengths = win.split_image(x)
    made, taken, sizes = _split_weight(x, w, groups)
    merge(CHANNELS_MATCH, channels, taken)
    counts = win.window_counts(lengths, win.checked_slides(len(lengths), sizes, **sliding))
    known = (None if size is None else count for size, count in zip(sizes, counts, strict=True))
    return x.with_dims(batch, _with_bias(made, bias), *known)


def _groups(draw: Draw, channels: int) -> tuple[int, int]:
    """The number of groups, and of the channels that each makes."""
    options = window_calls.divisors(channels)
    counts = {"one": 1, "few": options[:2][-1], "depthwise": options[-1]}
    groups = counts[draw.choice("groups", ("one", "one", *counts))]
    if groups > 3:
        return groups, draw.choice("multiplier", (1, 1, 2, 3))
    return groups, draw.size("filters", may_be_empty=False)


def _draw_conv(draw: Draw, dtype: str, is_general: bool) -> Call:
    x = window_calls.image(draw, may_lack_channels=True)
    paddings = (*window_calls.PADDINGS, *["negative"] * (2 if is_general else 0))
    along = window_calls.drawn_slides(draw, x[2:], paddings, dilates_input=is_general)
    groups, each = _groups(draw, x[1])
    w = (groups * each, x[1] // groups, *(slide.size for slide in along))
    names = ["stride", "padding", "dilation", *(["input_dilation"] if is_general else [])]
    attrs = window_calls.attributes(along, *names)
    return window_calls.marked(call(dtype, x, w, groups=groups, **attrs))


def _biased(plain: Call, channels: int) -> Call:
    return Call((*plain.inputs, plain.inputs[0].with_dims(channels)), plain.attrs)


def _conv_with_bias_sample(draw: Draw, dtype: str) -> Call:
    plain = _draw_conv(draw, dtype, is_general=False)
    return _biased(plain, plain.inputs[1].sizes[0])


def _weighted(x: Array, places: Array, weights: Array) -> Array:
    """`weights` has a matrix for each group, with a column for each of its channels and taps."""
    *stack, groups, rows, terms = weights.shape
    columns = win.columns(x, places)
    leading = columns.shape[:-2]
    grouped = columns.reshape(*leading, groups, terms, columns.shape[-1])
    products: Array = weights.reshape(*stack, 1, groups, rows, terms) @ grouped
    return products.reshape(*leading, groups * rows, *places.shape[:-1])


def _plus_bias(y: Array, b: Array) -> Array:
    total: Array = y + b.reshape(*b.shape[:-1], 1, b.shape[-1], *[1] * (y.ndim - b.ndim - 1))
    return total


@op(
    Convolves(),
    shape=_conv_shape,
    constraints=_OF_CONV,
    sample=lambda draw, dtype: _draw_conv(draw, dtype, is_general=True),
    **_ON_IMAGES,
)
def conv(
    x: Array,
    w: Array,
    *,
    stride: Integers,
    padding: Integers = (),
    dilation: Integers = (),
    input_dilation: Integers = (),
    groups: Integer = 1,
) -> Array:
    """Each window of x times w, which is [out, in / groups, *window] and is not reversed.

    `padding` has the low and then the high amount of each spatial axis, and crops if negative.

    >>> evaluate("conv", [[[1, 2, 3]]], [[[1, 10]]], stride=[1], padding=[1, 0]).tolist()
    [[[10, 21, 32]]]
    """
    *stack, made, taken = w.shape[: w.ndim - len(stride)]
    along = win.slides(w.shape[len(stack) + 2 :], stride, padding, dilation, input_dilation)
    places = win.sliding_places(x, along)
    weights = w.reshape(*stack, groups, made // groups, taken * places.shape[-1])
    return _weighted(x, places, weights)


@op(
    Convolves(),
    shape=_conv_shape,
    constraints=(*_OF_CONV, ONE_BIAS_EACH),
    sample=_conv_with_bias_sample,
    **_ON_IMAGES,
)
def conv_with_bias(
    x: Array,
    w: Array,
    b: Array,
    *,
    stride: Integers,
    padding: Integers = (),
    dilation: Integers = (),
    groups: Integer = 1,
) -> Array:
    """`conv`, plus one element of b for each channel.

    >>> evaluate("conv_with_bias", [[[1, 2, 3]]], [[[1, 10]]], [100], stride=[1]).tolist()
    [[[121, 132]]]
    """
    return _plus_bias(
        conv(x, w, stride=stride, padding=padding, dilation=dilation, groups=groups), b
    )


def _spread_length(slide: Slide, length: int, extra: int) -> int:
    return (length - 1) * slide.stride + slide.extent - slide.low - slide.high + extra


def _transpose_shape(
    x: Shape, w: Shape, *bias: Shape, groups: int, output_padding: Ints, **sliding: Any
) -> Shape:
    taken_dtype(NUMBERS, x, w, *bias)
    batch, channels, lengths = win.split_image(x)
    taken, made, sizes = _split_weight(x, w, groups)
    merge(CHANNELS_MATCH, channels, taken)
    along = win.checked_slides(len(lengths), sizes, **sliding)
    extras = output_padding or (0,) * len(along)
    win.PER_AXIS.require(len(extras) == len(along), output_padding=extras, axes=len(along))
    win.require_not_empty(lengths)
    CROP_ALLOWED.require(min(sliding["padding"], default=0) >= 0, padding=sliding["padding"])
    spread: list[Dim] = []
    for slide, length, size, extra in zip(along, lengths, sizes, extras, strict=True):
        fits = 0 <= extra < max(slide.stride, slide.dilation)
        OUTPUT_PADDING_FITS.require(fits, output_padding=extras, stride=sliding["stride"])
        own = None if length is None or size is None else _spread_length(slide, length, extra)
        CROP_FITS.require(own is None or own >= 0, size=own)
        spread.append(own)
    return x.with_dims(batch, _with_bias(made, bias), *spread)


def _transpose_sample(draw: Draw, dtype: str) -> Call:
    x = window_calls.image(draw)
    axes, manner = len(x) - 2, draw.choice("padding", window_calls.PADDINGS)
    strides = window_calls.steps(draw, "stride", axes, 1 if draw.flag("upsamples") else 3)
    dilations = window_calls.steps(draw, "dilation", axes, 3)
    along, extras = [], []
    for length, stride, dilation in zip(x[2:], strides, dilations, strict=True):
        slide = Slide(window_calls.window_size(draw, axes), stride, dilation=dilation)
        if manner == "same":
            low, high = window_calls.same_padding(slide, length * stride)
            extra = max(stride - slide.extent, 0)
        else:
            extra = min(draw.choice("output-padding", (0, 0, 1, 2)), max(stride, dilation) - 1)
            most = 0 if manner == "none" else (_spread_length(slide, length, extra) - 1) // 2
            low = high = min(draw.choice("pad", (1, 1, 2, 3, 0)), most)
            if manner == "uneven":
                high = min(draw.choice("high", (0, 1, 2)), most)
        along.append(slide._replace(low=low, high=high))
        extras.append(extra)
    groups, each = _groups(draw, x[1])
    w = (x[1], each, *(slide.size for slide in along))
    attrs = window_calls.attributes(along, "stride", "padding", "dilation")
    return call(dtype, x, w, groups=groups, output_padding=extras, **attrs)


def _transpose_with_bias_sample(draw: Draw, dtype: str) -> Call:
    plain = _transpose_sample(draw, dtype)
    return _biased(plain, plain.inputs[1].sizes[1] * plain.attrs["groups"])


@op(
    Convolves(),
    shape=_transpose_shape,
    constraints=_OF_TRANSPOSE,
    sample=_transpose_sample,
    **_ON_IMAGES,
)
def conv_transpose(
    x: Array,
    w: Array,
    *,
    stride: Integers,
    padding: Integers = (),
    output_padding: Integers = (),
    dilation: Integers = (),
    groups: Integer = 1,
) -> Array:
    """The transpose of `conv` in x, with the same w, which is [in, out / groups, *window] here.

    `padding` is that of the `conv`, so it crops. `output_padding` lengthens the high end.

    >>> evaluate("conv_transpose", [[[1, 2]]], [[[1, 10, 100]]], stride=[2]).tolist()
    [[[1, 10, 102, 20, 200]]]
    """
    axes = len(stride)
    *stack, taken, each = w.shape[: w.ndim - axes]
    counts, extras = x.shape[x.ndim - axes :], output_padding or (0,) * axes
    along = win.slides(w.shape[w.ndim - axes :], stride, padding, dilation)
    places = win.covering_places(list(map(_spread_length, along, counts, extras)), counts, along)
    size, taken = places.shape[-1], taken // groups
    weights = w.reshape(*stack, groups, taken, each, size).swapaxes(-2, -3)
    return _weighted(x, places, weights.reshape(*stack, groups, each, taken * size))


@op(
    Convolves(),
    shape=_transpose_shape,
    constraints=(*_OF_TRANSPOSE, ONE_BIAS_EACH),
    sample=_transpose_with_bias_sample,
    **_ON_IMAGES,
)
def conv_transpose_with_bias(
    x: Array,
    w: Array,
    b: Array,
    *,
    stride: Integers,
    padding: Integers = (),
    output_padding: Integers = (),
    dilation: Integers = (),
    groups: Integer = 1,
) -> Array:
    """`conv_transpose`, plus one element of b for each channel.

    >>> evaluate("conv_transpose_with_bias", [[[1, 2]]], [[[3]]], [100], stride=[2]).tolist()
    [[[103, 100, 106]]]
    """
    sliding: dict[str, Any] = {"stride": stride, "padding": padding, "dilation": dilation}
    y = conv_transpose(x, w, output_padding=output_padding, groups=groups, **sliding)
    return _plus_bias(y, b)
