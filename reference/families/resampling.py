"""Resizing along one axis: where each result lies in the input, and its neighbours' weights."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ..calls import Call
from ..dtypes import Array, float_format
from ..inputs.sampling import Draw
from ..rules.constraints import Constraint
from ..tracked.array import Tracked
from ..tracked.node import Node
from ..tracked.precision import RUN
from .windows import added_in_turn, untracked

KNOWN_OPTION = Constraint("option-is-known", "each named option must be one that the op has")
ALIGNMENTS = ("centers", "corners", "starts")

# A coordinate takes a ratio, its reciprocal, two products and two differences, in the accumulator.
_COORDINATE_ROUNDINGS = 6
# What a weight's own formula may lose, in roundings of 1. A cubic's terms reach 12 and cancel.
_WEIGHT_ROUNDINGS = 32


class Options:
    """The values that some attributes may have. The first of each is the simplest."""

    def __init__(self, **values: Sequence[object]) -> None:
        self.values = values

    def draw(self, draw: Draw, name: str) -> object:
        return draw.choice(name, (self.values[name][0], *self.values[name]))

    def require(self, attrs: Mapping[str, Any]) -> None:
        for name, known in self.values.items():
            KNOWN_OPTION.require(attrs.get(name, known[0]) in known, **{name: attrs.get(name)})

    def spoil(self, valid: Call) -> Iterator[tuple[str, Call]]:
        for name in self.values:
            if isinstance(valid.attrs.get(name), str):
                yield f"unknown-{name}", valid.with_attrs(**{name: "other"})


class Filter(NamedTuple):
    # The weight at each distance, which is zero from `reach` on.
    weight: Callable[[Any], Any]
    reach: float
    steepest_slope: float
    # Whether the edge stands in for what lies beyond it. If not, the other weights are rescaled.
    repeats_edge: bool = False


def _cubic(a: float, distance: Any) -> Any:
    near = ((a + 2) * distance - (a + 3)) * distance * distance + 1
    far = a * (distance - 1) * (distance - 2) * (distance - 2)
    return np.where(distance < 1, near, np.where(distance < 2, far, 0))


def cubic_weights(distances: Any) -> Any:
    """With what a kernel loses by multiplying the polynomial out."""
    by = CUBICS["opencv"]
    weights = by.weight(distances)
    if not isinstance(weights, Tracked) or not (precision := RUN.get().precision):
        return weights
    loss = np.where(distances.node.value <= by.reach, _WEIGHT_ROUNDINGS * precision.roundoff, 0)
    return weights + Tracked(Node(np.zeros(loss.shape)).with_jump(loss))


def lanczos(lobes: int) -> Filter:
    return Filter(lambda d: np.where(d < lobes, np.sinc(d) * np.sinc(d / lobes), 0), lobes, 1.5)


def overlap(width: float) -> Filter:
    """The share of an interval of this width that an element covers."""
    reach = (width + 1) / 2
    return Filter(lambda d: np.clip(reach - d, 0, min(width, 1)) / width, reach, 1 / width)


TRIANGLE = Filter(lambda d: np.maximum(1 - d, 0), 1, 1)
CUBICS = {
    "keys": Filter(lambda d: _cubic(-0.5, d), 2, 1.5),
    "opencv": Filter(lambda d: _cubic(-0.75, d), 2, 1.5, repeats_edge=True),
}


class Axis(NamedTuple):
    """Element j of the input lies at j. Each result lies one `step` after the last."""

    length: int
    size: int
    align: str
    scale_factor: float | None

    @property
    def step(self) -> Fraction:
        if self.align == "corners":
            return Fraction(self.length - 1, self.size - 1) if self.size > 1 else Fraction(0)
        if self.scale_factor:
            return 1 / Fraction(self.scale_factor)
        return Fraction(self.length, self.size)

    @untracked
    def coordinates(self) -> Array:
        half = 0.5 if self.align == "centers" else 0
        found: Array = (np.arange(self.size) + half) * float(self.step) - half
        return found


def axes_of(
    lengths: Sequence[int],
    size: Sequence[int],
    align: str,
    scale_factor: float | Sequence[float] | None,
) -> list[Axis]:
    scales = scale_factor if isinstance(scale_factor, Sequence) else [scale_factor] * len(size)
    rows = zip(lengths, size, scales, strict=True)
    return [Axis(length, own, align, scale) for length, own, scale in rows]


def resampled(x: Array, position: int, axis: Axis, by: Filter, antialias: bool = False) -> Array:
    """Along the axis at this negative position. Antialiasing widens the filter to the step."""
    stretch = max(float(axis.step), 1) if antialias else 1
    centres = axis.coordinates()[:, np.newaxis]
    reach = math.ceil(by.reach * stretch + 0.5)
    taps = np.rint(centres).astype(int) + np.array(range(-reach, reach + 1))
    distances = abs(taps - centres)
    is_used = by.repeats_edge | ((taps >= 0) & (taps < axis.length))
    raw = np.where(is_used, by.weight(distances / stretch), 0)
    total = raw.sum(-1, keepdims=True)
    weights: Any = raw / total
    if isinstance(x, Tracked) and (precision := RUN.get().precision):
        drift = _COORDINATE_ROUNDINGS * precision.roundoff * (abs(centres) + float(axis.step) + 1)
        loss = by.steepest_slope * drift / stretch + _WEIGHT_ROUNDINGS * precision.roundoff
        losses = np.where(is_used & (distances <= by.reach * stretch + drift), loss, 0)
        radius = (losses + abs(weights) * losses.sum(-1, keepdims=True)) / total
        # A weight that is stored in a half type may be 1 less another.
        radius += np.where(losses > 0, precision.storing / 2 / stretch, 0)
        weights = Tracked(Node(weights).with_jump(radius))
    places = np.clip(taps, 0, axis.length - 1)
    elements = added_in_turn(np.moveaxis(x, position, -1).take(places, -1), places, raw != 0)
    return np.moveaxis((elements * weights).sum(-1), -1, position)


def nearest(axis: Axis) -> tuple[Array, Array]:
    """Each result's element, and the other that it may be with coordinates in single precision.

    A tie goes up. With the alignment "starts" it is the element at or before the coordinate.
    """
    edges = axis.coordinates() + (0 if axis.align == "starts" else 0.5)
    drift = _COORDINATE_ROUNDINGS * float_format("float32").roundoff * edges
    is_step_exact = axis.step == float(np.float32(float(axis.step)))
    if is_step_exact and axis.step.numerator * (2 * axis.size + 1) < 2**23:
        drift = 0
    below, own, above = (
        np.minimum(np.floor(x).astype(int), axis.length - 1)
        for x in (edges - drift, edges * (1 + 2.0**-48), edges + drift)
    )
    return own, np.where(below != own, below, above)
