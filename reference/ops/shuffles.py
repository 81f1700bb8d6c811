"""Ops that move an image's elements between its channels and its pixels."""

import math
from collections.abc import Mapping

import numpy as np

from ..attributes import Flag, Integer
from ..calls import Call, call
from ..dtypes import Array
from ..families.moves import with_size
from ..inputs.sampling import Draw
from ..kinds import Moves
from ..op import op
from ..rules.constraints import Constraint
from ..rules.shapes import Dim, Dims, Shape, times

IS_IMAGE = Constraint("input-is-image", "the input must have rank 3 or more")
IS_BATCH_OF_IMAGES = Constraint("input-is-batch-of-images", "the input must have rank 4")
FACTOR_IS_POSITIVE = Constraint("factor-is-positive", "the factor must be 1 or more")
DIVIDES = Constraint("factor-divides", "each size that is divided must be a multiple")

_OF_PIXELS = (IS_IMAGE, FACTOR_IS_POSITIVE, DIVIDES)
_OF_BLOCKS = (IS_BATCH_OF_IMAGES, FACTOR_IS_POSITIVE, DIVIDES)
_IMAGE_RANKS = (4, 4, 3, 5)
_FACTORS = (2, 2, 3, 4, 1)


def _divided(size: Dim, factor: int) -> Dim:
    DIVIDES.require(size is None or size % factor == 0, size=size, divisor=factor)
    return None if size is None else size // factor


def _to_space(image: Dims, factor: int) -> Dims:
    FACTOR_IS_POSITIVE.require(factor > 0, factor=factor)
    channels, rows, cols = image
    return _divided(channels, factor**2), times(rows, factor), times(cols, factor)


def _to_channels(image: Dims, factor: int) -> Dims:
    FACTOR_IS_POSITIVE.require(factor > 0, factor=factor)
    channels, rows, cols = image
    return times(channels, factor**2), _divided(rows, factor), _divided(cols, factor)


def _shuffle_shape(x: Shape, *, factor: int) -> Shape:
    IS_IMAGE.require(x.rank >= 3, input=x)
    return x.with_dims(*x.dims[:-3], *_to_space(x.dims[-3:], factor))


def _unshuffle_shape(x: Shape, *, factor: int) -> Shape:
    IS_IMAGE.require(x.rank >= 3, input=x)
    return x.with_dims(*x.dims[:-3], *_to_channels(x.dims[-3:], factor))


def _fitted(
    draw: Draw, sizes: tuple[int, ...], factor: int, powers: Mapping[int, int]
) -> tuple[tuple[int, ...], int]:
    """Each axis among `powers` is a multiple of that power of the factor.

    An operand's sizes are given, so there the factor shrinks until it fits them.
    """
    if draw.has_operand:
        while any(sizes[axis] % factor**power for axis, power in powers.items()):
            factor -= 1
        return sizes, factor
    multiples = list(sizes)
    for axis, power in powers.items():
        multiples[axis] *= factor**power
    return tuple(multiples), factor


def _shuffle_sample(draw: Draw, dtype: str) -> Call:
    sizes, factor = draw.array(_IMAGE_RANKS, long_axes=3), draw.choice("factor", _FACTORS)
    sizes, factor = _fitted(draw, sizes, factor, {-3: 2})
    return call(dtype, sizes, factor=factor)


def _unshuffle_sample(draw: Draw, dtype: str) -> Call:
    sizes, factor = draw.array(_IMAGE_RANKS, long_axes=3), draw.choice("factor", _FACTORS)
    sizes, factor = _fitted(draw, sizes, factor, {-2: 1, -1: 1})
    return call(dtype, sizes, factor=factor)


@op(Moves(), shape=_shuffle_shape, constraints=_OF_PIXELS, sample=_shuffle_sample, batches=True)
def pixel_shuffle(x: Array, *, factor: Integer) -> Array:
    """Images, channels first, in which each run of factor^2 channels becomes a square of pixels.

    >>> evaluate("pixel_shuffle", [[[1]], [[2]], [[3]], [[4]]], factor=2).tolist()
    [[[1, 2], [3, 4]]]
    """
    *batch, channels, rows, cols = x.shape
    channels //= factor**2
    blocks = x.reshape(math.prod(batch), channels, factor, factor, rows, cols)
    return blocks.transpose(0, 1, 4, 2, 5, 3).reshape(
        *batch, channels, rows * factor, cols * factor
    )


@op(Moves(), shape=_unshuffle_shape, constraints=_OF_PIXELS, sample=_unshuffle_sample, batches=True)
def pixel_unshuffle(x: Array, *, factor: Integer) -> Array:
    """The inverse of pixel_shuffle.

    >>> evaluate("pixel_unshuffle", [[[1, 2], [3, 4]]], factor=2).tolist()
    [[[1]], [[2]], [[3]], [[4]]]
    """
    *batch, channels, rows, cols = x.shape
    rows, cols = rows // factor, cols // factor
    blocks = x.reshape(math.prod(batch), channels, rows, factor, cols, factor)
    return blocks.transpose(0, 1, 3, 5, 2, 4).reshape(*batch, channels * factor**2, rows, cols)


def _image(x: Shape, channels_first: bool) -> Dims:
    """The channels, rows and columns."""
    IS_BATCH_OF_IMAGES.require(x.rank == 4, input=x)
    return x.dims[1:] if channels_first else (x.dims[3], *x.dims[1:3])


def _with_image(x: Shape, image: Dims, channels_first: bool) -> Shape:
    return x.with_dims(x.dims[0], *(image if channels_first else (*image[1:], image[0])))


def _to_space_shape(x: Shape, *, factor: int, channels_first: bool) -> Shape:
    return _with_image(x, _to_space(_image(x, channels_first), factor), channels_first)


def _to_depth_shape(x: Shape, *, factor: int, channels_first: bool) -> Shape:
    return _with_image(x, _to_channels(_image(x, channels_first), factor), channels_first)


def _to_space_sample(draw: Draw, dtype: str) -> Call:
    sizes, factor = draw.array((4,), long_axes=3), draw.choice("factor", _FACTORS)
    is_first = draw.flag("channels-first", 3)
    sizes, factor = _fitted(draw, sizes, factor, {1 if is_first else 3: 2})
    return call(dtype, sizes, factor=factor, channels_first=is_first)


def _to_depth_sample(draw: Draw, dtype: str) -> Call:
    sizes, factor = draw.array((4,), long_axes=3), draw.choice("factor", _FACTORS)
    is_first = draw.flag("channels-first", 3)
    sizes, factor = _fitted(draw, sizes, factor, {2: 1, 3 if is_first else 1: 1})
    return call(dtype, sizes, factor=factor, channels_first=is_first)


@op(Moves(), shape=_to_space_shape, constraints=_OF_BLOCKS, sample=_to_space_sample)
def depth_to_space(x: Array, *, factor: Integer, channels_first: Flag = False) -> Array:
    """Like pixel_shuffle, but each pixel of a square takes a run of neighbouring channels.

    >>> evaluate("depth_to_space", [[[[1, 2, 3, 4, 5, 6, 7, 8]]]], factor=2).tolist()
    [[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]]
    """
    if channels_first:
        return np.moveaxis(depth_to_space(np.moveaxis(x, 1, 3), factor=factor), 3, 1)
    count, rows, cols, channels = x.shape
    channels //= factor**2
    blocks = x.reshape(count, rows, cols, factor, factor, channels)
    return blocks.swapaxes(2, 3).reshape(count, rows * factor, cols * factor, channels)


@op(Moves(), shape=_to_depth_shape, constraints=_OF_BLOCKS, sample=_to_depth_sample)
def space_to_depth(x: Array, *, factor: Integer, channels_first: Flag = False) -> Array:
    """The inverse of depth_to_space.

    >>> evaluate("space_to_depth", [[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]], factor=2).tolist()
    [[[[1, 2, 3, 4, 5, 6, 7, 8]]]]
    """
    if channels_first:
        return np.moveaxis(space_to_depth(np.moveaxis(x, 1, 3), factor=factor), 3, 1)
    count, rows, cols, channels = x.shape
    rows, cols = rows // factor, cols // factor
    blocks = x.reshape(count, rows, factor, cols, factor, channels)
    return blocks.swapaxes(2, 3).reshape(count, rows, cols, channels * factor**2)


def _groups_shape(x: Shape, *, groups: int) -> Shape:
    IS_IMAGE.require(x.rank >= 3, input=x)
    FACTOR_IS_POSITIVE.require(groups > 0, groups=groups)
    return with_size(x, 1, times(_divided(x.dims[1], groups), groups))


def _groups_sample(draw: Draw, dtype: str) -> Call:
    sizes, groups = draw.array(_IMAGE_RANKS, long_axes=3), draw.choice("groups", _FACTORS)
    sizes, groups = _fitted(draw, sizes, groups, {1: 1})
    return call(dtype, sizes, groups=groups)


@op(Moves(), shape=_groups_shape, constraints=_OF_PIXELS, sample=_groups_sample)
def channel_shuffle(x: Array, *, groups: Integer) -> Array:
    """x with axis 1 cut into groups, which are then dealt out one channel at a time.

    >>> evaluate("channel_shuffle", [[[1], [2], [3], [4]]], groups=2).tolist()
    [[[1], [3], [2], [4]]]
    """
    count, channels, *rest = x.shape
    return x.reshape(count, groups, channels // groups, *rest).swapaxes(1, 2).reshape(x.shape)
