"""Derivatives of reductions from the tape, at points that suit one kind of op."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..accuracy.expectation import NEAR, Expectation
from ..accuracy.rounding import underflow
from ..accuracy.tracked import MOST_WORK, precision_of
from ..calls import Call
from ..dtypes import Array, as_double, float_format
from ..families.reductions import reduced_axes
from ..inputs.sampling import Random
from ..inputs.value_classes import ValueClass, fill_stack, general, nonzero_integers
from ..op import Op
from ..parts import WantedDerivative
from ..rules.shapes import Shape
from ..tracked.survey import WORK_COST, work
from .tracked import OnTape

# How many times the work of the function a first derivative takes.
_WORK_FACTOR = 3


@dataclass(frozen=True)
class AtClasses(OnTape):
    """One value set for each of `points`. The directions take the classes of `along` in turn."""

    points: Sequence[ValueClass]
    along: Sequence[ValueClass] = (nonzero_integers, general)
    # Whether kernels find a slope as exp(x - result). A rounding of the result, which is about as
    # large as x, is then a relative error of the slope.
    subtracts_result: bool = False
    # Whether they find it as result / x, for an x near 1. Such terms cancel in a second derivative.
    divides_result: bool = False
    # Whether no derivative is owed where a result is NaN, as a mean of nothing but NaN is.
    is_open_at_nan: bool = False
    # Whether it is a mean. A tangent that is the transpose of its gradient scales each term first,
    # and so rounds each one.
    scales_terms: bool = False

    def values(self, rng: Random, op: Op, call: Call, directions: Sequence[Shape]) -> list[Array]:
        along = [self.along[index % len(self.along)] for index in range(len(self.points))]
        points = op.values.plain(rng, op, call, self.points)
        return [*points, *(fill_stack(rng, shape, along, 0) for shape in directions)]

    def cost(self, op: Op, call: Call) -> float:
        if not call.inputs:
            return super().cost(op, call)
        own = _WORK_FACTOR * work(op, call, MOST_WORK / _WORK_FACTOR)
        return 2 + WORK_COST * own * len(self.points)

    @np.errstate(all="ignore")
    def expect(
        self,
        op: Op,
        call: Call,
        wanted: WantedDerivative,
        stacks: Sequence[Array],
        directions: Sequence[Array],
    ) -> list[Expectation]:
        precision = precision_of(call)
        # A kernel may divide by a factor and multiply again, where the tape only copies.
        share = wanted.order * (8 * precision.ulp + 2 * precision.storing)
        condition, cancelled = np.ones(len(stacks[0])), np.zeros(len(stacks[0]))
        longest = np.max([_largest(x) for x in directions], 0)
        if self.subtracts_result:
            condition += _largest(stacks[0]) / 2
            # A second derivative is a slope less a product of slopes, and those may be near 1.
            cancelled += (wanted.order - 1) * share * longest**2
            if "axis" in call.attrs:
                # Each result of a scan may have been rounded once for each term before it.
                terms = call.inputs[0].sizes[call.attrs["axis"]]
                cancelled += terms * precision.ulp * longest**wanted.order
        (results,) = op.accuracy.compute(op, call, stacks, len(stacks[0]), wanted.result.dtype)
        if self.divides_result:
            cancelled += (wanted.order - 1) * 2 * share * _largest(results) * longest**2
        if self.is_open_at_nan:
            cancelled[np.isnan(_largest(results))] = np.inf

        def loosened(found: Expectation) -> Expectation:
            sizes = abs(found.values)
            bound = np.maximum(np.asarray(found.bound), share * sizes)
            bound = np.where(np.isnan(sizes), np.inf, ((bound.T + cancelled) * condition).T)
            is_telling = np.maximum(_largest(np.nan_to_num(sizes)) / 2, NEAR) >= bound.T
            return replace(found, bound=bound, telling=np.asarray(found.telling) & is_telling.T)

        *others, last = map(loosened, super().expect(op, call, wanted, stacks, directions))
        if self.scales_terms and wanted.kind not in ("reverse", "forward-over-reverse"):
            sizes = np.where(np.isnan(stacks[0]), np.nan, abs(as_double(directions[-1])))
            mean_size = np.nan_to_num(op.apply([sizes, *stacks[1:]], call.attrs, len(sizes)))
            last = replace(last, bound=np.asarray(last.bound) + precision.storing * mean_size)
        return [*others, last]


class SharedByTies(AtClasses):
    """For the largest or least element. The shares of a tie add up to 1, so a tangent of the result
    lies between those of the tied elements."""

    @np.errstate(all="ignore")
    def expect(
        self,
        op: Op,
        call: Call,
        wanted: WantedDerivative,
        stacks: Sequence[Array],
        directions: Sequence[Array],
    ) -> list[Expectation]:
        expected = super().expect(op, call, wanted, stacks, directions)
        if wanted.kind != "forward" or not stacks[0].size:
            return expected
        (found,), x, tangent = expected, as_double(stacks[0]), as_double(directions[0])
        axes = tuple(axis + 1 for axis in reduced_axes(call.attrs["axes"], x.ndim - 1))
        is_tied = x == op.apply([x], {**call.attrs, "keepdims": True}, len(x))
        lowest, highest, count = (
            part.reshape(found.values.shape)
            for part in (
                tangent.min(axes, where=is_tied, initial=np.inf),
                tangent.max(axes, where=is_tied, initial=-np.inf),
                is_tied.sum(axes),
            )
        )
        # A kernel may count the ties, and add up their shares, in the element type.
        rounding = 2 * (count + 2) * float_format(wanted.result.dtype).roundoff
        bound = (highest - lowest) / 2 + rounding * np.maximum(abs(lowest), abs(highest))
        bound += count * underflow(wanted.result.dtype)
        is_tighter = (count > 1) & (bound < np.asarray(found.bound))
        values = np.where(is_tighter, (lowest + highest) / 2, found.values)
        bound = np.where(is_tighter, bound, np.asarray(found.bound))
        return [replace(found, values=values, bound=bound)]


def _largest(stack: Array) -> Array:
    """In each value set."""
    return np.asarray(abs(as_double(stack)).max(tuple(range(1, stack.ndim)), initial=0))
