"""Draws images, and the windows that slide over them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..calls import Call
from ..families.windows import Ints, Slide
from .sampling import Draw

IMAGE_RANKS = (3, 4, 4, 4, 5)
PADDINGS = ("none", "same", "even", "even", "uneven")

_AXES = ("depth", "height", "width")
# The signs of an axis's low and high padding. Mixed ones, which shift the input, are likelier.
_CROPS = (*((-1, 1), (1, -1)) * 3, (-1, 0), (0, -1), (-1, -1), (0, 0))


def image(draw: Draw, ranks: Sequence[int] = IMAGE_RANKS, may_lack_channels: bool = False) -> Ints:
    """A short batch, which may be empty, then channels and spatial axes, which may be long."""
    if draw.has_operand:
        return draw.array(ranks, may_be_empty=False)
    axes = _AXES[2 - draw.choice("rank", ranks) :]
    channels = draw.size("channels", may_be_empty=may_lack_channels)
    lengths = [draw.size(axis, may_be_empty=False) for axis in axes]
    return draw.size("batch", (1, 2, 3), large=False, of_batch=True), channels, *lengths


def same_padding(slide: Slide, length: int) -> tuple[int, int]:
    """What leaves one window for each stride of the input. An odd element goes to the high end."""
    length = slide.dilated(length)
    total = max((-(-length // slide.stride) - 1) * slide.stride + slide.extent - length, 0)
    return total // 2, total - total // 2


def steps(draw: Draw, label: str, axes: int, odds: int) -> Ints:
    """Strides or dilations, which are all 1 but once in `odds` draws."""
    if not odds or not draw.flag(f"has-{label}", odds):
        return (1,) * axes
    return tuple(draw.choice(label, (2, 2, 3, 1)) for _ in range(axes))


def window_size(draw: Draw, axes: int) -> int:
    return draw.choice("window", (1, 2, 2, 3, 3, 3, 4, 5, 7) if axes < 3 else (1, 2, 2, 3))


def drawn_slides(
    draw: Draw,
    lengths: Ints,
    paddings: Sequence[str] = PADDINGS,
    dilates: bool = True,
    dilates_input: bool = False,
    is_pool: bool = False,
) -> list[Slide]:
    """A pool may have `ceil_mode`, and its padding is narrower than its window."""
    axes = len(lengths)
    strides = steps(draw, "stride", axes, 2)
    dilations = steps(draw, "dilation", axes, 3 if dilates else 0)
    of_input = steps(draw, "input-dilation", axes, 6 if dilates_input else 0)
    manner = draw.choice("padding", paddings)
    if manner == "negative" and not draw.flag("crops-with-steps", 3):
        # A fast path for plain windows is the likeliest to forget that padding may be negative.
        strides = dilations = of_input = (1,) * axes
    ceil_mode = is_pool and draw.flag("ceil-mode", 3)
    found = []
    for length, *own in zip(lengths, strides, dilations, of_input, strict=True):
        plain = Slide(window_size(draw, axes), own[0], 0, 0, own[1], own[2], ceil_mode)
        wanted = _wanted_padding(draw, manner, plain.dilated(length))
        narrower = (plain._replace(size=size) for size in range(plain.size, 0, -1))
        padded = (_padded(slide, length, manner, wanted, is_pool) for slide in narrower)
        found.append(next(slide for slide in padded if slide.count(length) >= 1))
    return found


def _wanted_padding(draw: Draw, manner: str, length: int) -> tuple[int, int]:
    if manner in ("none", "same"):
        return 0, 0
    if manner == "even":
        amount = draw.choice("pad", (1, 1, 2, 3, 0))
        return amount, amount
    if manner == "uneven":
        return draw.choice("low", (0, 1, 2, 3)), draw.choice("high", (1, 0, 2, 3))
    amounts, left = [], length - 1
    for sign in draw.choice("crops", _CROPS):
        if sign < 0:
            amounts.append(-min(draw.choice("crop", (1, 2, length // 2, length)), left))
            left += amounts[-1]
        else:
            amounts.append(sign and draw.choice("pad", (1, 1, 2, 3)))
    low, high = amounts
    if low * high < 0 and draw.flag("shifts"):
        return (low, -low) if low < 0 else (-high, high)
    return low, high


def _padded(
    slide: Slide, length: int, manner: str, wanted: tuple[int, int], is_pool: bool
) -> Slide:
    low, high = same_padding(slide, length) if manner == "same" else wanted
    if is_pool and manner != "same":
        most = slide.size // 2 if manner == "even" else slide.size - 1
        low, high = min(low, most), min(high, most)
    return slide._replace(low=low, high=high)


def attributes(along: Sequence[Slide], *names: str) -> dict[str, Any]:
    every = {
        "kernel_size": [slide.size for slide in along],
        "stride": [slide.stride for slide in along],
        "padding": [amount for slide in along for amount in (slide.low, slide.high)],
        "dilation": [slide.dilation for slide in along],
        "input_dilation": [slide.input_dilation for slide in along],
        "ceil_mode": any(slide.ceil_mode for slide in along),
    }
    return {name: every[name] for name in names}


def marked(call: Call) -> Call:
    """Negative padding gets a trait, so that a baseline can tell it from uneven padding."""
    return replace(call, recipe="cropping") if min(call.attrs["padding"], default=0) < 0 else call


def divisors(number: int) -> list[int]:
    return [n for n in range(1, number + 1) if number % n == 0] or [1]
