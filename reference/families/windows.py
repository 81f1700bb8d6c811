"""Windows that slide over an array's last axes: where they lie, and the elements in them.

Every function here leaves leading axes alone, so an op that is made of them takes a stack of value
sets as it takes one.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import Context
from functools import lru_cache, wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np

from ..calls import Call
from ..dtypes import Array
from ..rules.constraints import Constraint
from ..rules.shapes import Dim, Dims, Shape, Unranked
from ..tracked.arithmetic import multiply
from ..tracked.array import Tracked
from ..tracked.linear import move, require_room
from ..tracked.node import Derivation, Node, zeros
from ..tracked.precision import RUN

Ints = tuple[int, ...]
P = ParamSpec("P")
T = TypeVar("T")

HAS_SPATIAL_AXES = Constraint(
    "has-spatial-axes", "the input must have a batch axis, a channel axis and at least one more"
)
PER_AXIS = Constraint(
    "one-value-per-axis", "each spatial axis must have one value of an attribute, or two of padding"
)
STEPS_POSITIVE = Constraint("steps-are-positive", "each stride and dilation must be 1 or more")
WINDOW_NOT_EMPTY = Constraint("window-is-not-empty", "each size of the window must be 1 or more")
WINDOW_FITS = Constraint("window-fits", "the window must be no larger than the padded input")
NOT_EMPTY = Constraint("spatial-axes-not-empty", "each spatial size must be 1 or more")
OF_SLIDING = (PER_AXIS, STEPS_POSITIVE, WINDOW_NOT_EMPTY, WINDOW_FITS)

# The windows of this many input elements are gathered at once.
_ELEMENTS_AT_ONCE = 50_000


def untracked(function: Callable[P, T]) -> Callable[P, T]:
    """For tables of places. While a formula runs, `np.arange` would give tracked arrays."""

    @wraps(function)
    def outside_the_run(*args: P.args, **kwargs: P.kwargs) -> T:
        return Context().run(function, *args, **kwargs)

    return outside_the_run


class Slide(NamedTuple):
    """How a window moves along one axis. Negative padding crops."""

    size: int
    stride: int = 1
    low: int = 0
    high: int = 0
    dilation: int = 1
    input_dilation: int = 1
    # Whether a last window that hangs over the end counts, if it starts before the high padding.
    ceil_mode: bool = False

    @property
    def extent(self) -> int:
        return (self.size - 1) * self.dilation + 1

    def dilated(self, length: int) -> int:
        return max((length - 1) * self.input_dilation + 1, 0)

    def count(self, length: int) -> int:
        """The number of windows, or at most 0 if none fits."""
        room = self.low + self.dilated(length) + self.high - self.extent
        if not self.ceil_mode:
            return room // self.stride + 1
        last = -(-room // self.stride)
        return last + 1 if last * self.stride < self.low + length else last

    def positions(self, length: int) -> Array:
        """For each window and tap, its position in the dilated input, which may be outside it."""
        starts = np.arange(self.count(length)) * self.stride - self.low
        found: Array = starts[:, np.newaxis] + np.arange(self.size) * self.dilation
        return found

    def taps(self, length: int) -> Array:
        return undilated(self.positions(length), self.input_dilation, length)

    def covering(self, length: int, count: int) -> Array:
        """For each element and tap, which of `count` windows has that tap there, or -1."""
        starts = np.arange(length)[:, np.newaxis] + self.low - np.arange(self.size) * self.dilation
        return undilated(starts, self.stride, count)


def undilated(positions: Array, dilation: int, length: int) -> Array:
    """The index of the element at each position of a dilated axis, or -1 where there is none."""
    index, rest = np.divmod(positions, dilation)
    return np.where((rest == 0) & (index >= 0) & (index < length), index, -1)


def slides(
    sizes: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int] = (),
    dilation: Sequence[int] = (),
    input_dilation: Sequence[int] = (),
    ceil_mode: bool = False,
) -> tuple[Slide, ...]:
    """`padding` has the low and then the high amount of each axis. An empty list is the default."""
    ones, pads = (1,) * len(stride), padding or (0, 0) * len(stride)
    columns = sizes, stride, pads[::2], pads[1::2], dilation or ones, input_dilation or ones
    rows = zip(*columns, strict=True)
    return tuple(Slide(n, step, lo, hi, d, e, ceil_mode) for n, step, lo, hi, d, e in rows)


def split_image(x: Shape) -> tuple[Dim, Dim, Dims]:
    """The batch size, the channels and the spatial sizes."""
    HAS_SPATIAL_AXES.require(x.rank >= 3, input=x)
    return x.dims[0], x.dims[1], x.dims[2:]


def checked_slides(
    axes: int,
    sizes: Dims,
    stride: Ints,
    padding: Ints = (),
    dilation: Ints = (),
    input_dilation: Ints = (),
    ceil_mode: bool = False,
) -> tuple[Slide, ...]:
    """A window's size that is unknown counts as 1, which fits wherever any does."""
    PER_AXIS.require(len(sizes) == len(stride) == axes, window=sizes, stride=stride, axes=axes)
    PER_AXIS.require(len(padding) in (0, 2 * axes), padding=padding, axes=axes)
    for steps in dilation, input_dilation:
        PER_AXIS.require(len(steps) in (0, axes), dilation=steps, axes=axes)
    for steps in stride, dilation, input_dilation:
        STEPS_POSITIVE.require(min(steps, default=1) >= 1, steps=steps)
    known = [1 if size is None else size for size in sizes]
    WINDOW_NOT_EMPTY.require(min(known, default=1) >= 1, window=sizes)
    return slides(known, stride, padding, dilation, input_dilation, ceil_mode)


def window_counts(lengths: Dims, along: Sequence[Slide]) -> Dims:
    pairs = zip(lengths, along, strict=True)
    counts = tuple(None if length is None else slide.count(length) for length, slide in pairs)
    fits = all(count is None or count >= 1 for count in counts)
    WINDOW_FITS.require(fits, input=lengths, window=[slide.extent for slide in along])
    return counts


def require_not_empty(sizes: Dims) -> None:
    NOT_EMPTY.require(all(size is None or size >= 1 for size in sizes), sizes=sizes)


def flat_places(lengths: Sequence[int], taps: Sequence[Array]) -> Array:
    """From each axis's taps: an axis for each one's windows, and a last one for a window's taps.

    Each is a row-major place among `lengths`. The place after the last stands for padding.
    """
    axes = len(lengths)
    places, is_outside = np.zeros((), np.intp), np.zeros((), bool)
    for axis, (length, own) in enumerate(zip(lengths, taps, strict=True)):
        sizes = [1] * 2 * axes
        sizes[axis], sizes[axes + axis] = own.shape
        places = places * length + own.reshape(sizes)
        is_outside = is_outside | (own.reshape(sizes) < 0)
    places = np.where(is_outside, math.prod(lengths), places)
    return places.reshape(*places.shape[:axes], math.prod(places.shape[axes:]))


@lru_cache(maxsize=8)
@untracked
def _sliding_places(lengths: Ints, along: tuple[Slide, ...]) -> Array:
    taps = [slide.taps(length) for slide, length in zip(along, lengths, strict=True)]
    return flat_places(lengths, taps)


def sliding_places(x: Array, along: tuple[Slide, ...]) -> Array:
    lengths = x.shape[x.ndim - len(along) :]
    counts = (slide.count(length) for slide, length in zip(along, lengths, strict=True))
    require_room(math.prod([*counts, *(slide.size for slide in along)]))
    return _sliding_places(lengths, along)


def covering_places(lengths: Sequence[int], counts: Sequence[int], along: Sequence[Slide]) -> Array:
    """The same for the transpose: for each element and tap, a place among the windows."""
    require_room(math.prod([*lengths, *(slide.size for slide in along)]))
    return _covering_places(lengths, counts, along)


@untracked
def _covering_places(
    lengths: Sequence[int], counts: Sequence[int], along: Sequence[Slide]
) -> Array:
    rows = zip(along, lengths, counts, strict=True)
    return flat_places(counts, [slide.covering(length, count) for slide, length, count in rows])


def gathered(x: Array, axes: int, places: Array, fill: float = 0) -> Array:
    """The elements at these places among the last `axes` axes, which `places`' own replace."""
    leading = x.shape[: x.ndim - axes]
    require_room(math.prod(leading) * places.size)
    flat = x.reshape(*leading, math.prod(x.shape[len(leading) :]))
    return np.concatenate([flat, np.full((*leading, 1), fill, x.dtype)], -1).take(places, -1)


def windows(x: Array, places: Array, fill: float = 0) -> Array:
    """Each window's elements lie along the last axis."""
    axes = places.ndim - 1
    is_read = places < math.prod(x.shape[x.ndim - axes :])
    found: Array = added_in_turn(gathered(x, axes, places, fill), places, is_read)
    return found


def added_in_turn(copies: Any, places: Array, counts: Array | bool = True) -> Any:
    """The same array, which holds the elements at these places.

    A backward pass may add each copy's share to a gradient of a half type, and round every time.
    """
    if not isinstance(copies, Tracked) or not (precision := RUN.get().precision):
        return copies
    if not (precision.storing and copies.node.is_varied):
        return copies
    most = np.bincount(places[counts].ravel()).max(initial=1)
    one = Node(1.0).with_jump((most - 1) * precision.storing / 2)
    source = copies.node
    node = move(lambda y: y, source).derived(
        Derivation(
            [source],
            lambda result, tangents: tangents[0] or zeros(source.shape),
            lambda result, cotangent, wanted: [multiply(cotangent, one)],
        )
    )
    return Tracked(node)


def columns(x: Array, places: Array) -> Array:
    """For each image, a matrix with a row for each channel and tap and a column for each window."""
    count, taps = math.prod(places.shape[:-1]), places.shape[-1]
    found = gathered(x, places.ndim - 1, places.reshape(count, taps).T)
    return found.reshape(*found.shape[:-3], found.shape[-3] * taps, count)


def lowest(x: Array) -> float:
    """What no maximum prefers."""
    return np.iinfo(x.dtype).min if x.dtype.kind in "iu" else -math.inf


def highest(x: Array) -> float:
    return np.iinfo(x.dtype).max if x.dtype.kind in "iu" else math.inf


def on_stacks(
    function: Callable[..., Any], stacks: Sequence[Array], attrs: Mapping[str, Any]
) -> Any:
    """A few value sets at a time, since windows hold each element many times."""
    step = max(_ELEMENTS_AT_ONCE // max(sum(x[:1].size for x in stacks), 1), 1)
    starts = range(0, max(len(stacks[0]), 1), step)
    return np.concatenate([function(*(x[i : i + step] for x in stacks), **attrs) for i in starts])


def ranks_by_stride(
    inputs: Sequence[Shape | Unranked], attrs: Mapping[str, Any], highest: int
) -> Iterator[Ints]:
    """The only ranks that an image, a weight and a bias can have."""
    ranks = zip(inputs, (len(attrs["stride"]) + 2,) * 2 + (1,), strict=False)
    yield tuple(rank for x, rank in ranks if isinstance(x, Unranked))


def even_padding_edits(call: Call) -> Iterator[tuple[str, Call]]:
    """Many apis take one amount for both ends, so an edit of one end does not reach them."""
    count = len(call.attrs["padding"])
    for kind, amount in ("no-padding", 0), ("negative-padding", -1), ("wide-padding", 9):
        yield kind, call.with_attrs(padding=(amount,) * count)
