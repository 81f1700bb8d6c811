"""Derivatives of any formula, from the steps that it takes on tracked arrays."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..accuracy.expectation import Expectation
from ..accuracy.tracked import MOST_WORK, expectation, precision_of
from ..calls import Call
from ..dtypes import Array, as_double, float_format
from ..inputs.kernel_values import set_count, value_sets
from ..inputs.sampling import Random
from ..op import Op
from ..parts import Derivatives, WantedDerivative
from ..rules.shapes import Shape
from ..tracked.precision import Run
from ..tracked.running import derivative, inputs_of, results, running
from ..tracked.survey import WORK_COST, work

# How many times the work of the function a first derivative takes.
_WORK_FACTOR = 3
# The product rule, applied twice, makes four terms of each one in which another formula may round.
_SECOND_ORDER_MARGIN = 4
# A slope that overflows may be scaled down by this much afterwards, by a cotangent or a mean.
_LATER_SCALING = 2**12


class OnTape(Derivatives):
    most_elements = math.inf, 20_000

    def expect(
        self,
        op: Op,
        call: Call,
        wanted: WantedDerivative,
        stacks: Sequence[Array],
        directions: Sequence[Array],
    ) -> list[Expectation]:
        precision, function = precision_of(call), op.formula(call)
        position = op.result_names.index(wanted.through) if wanted.through else 0
        sets, runs = [], [Run(precision) for _ in stacks[0]]
        for index, run in enumerate(runs):
            with running(run):
                inputs, along = (
                    inputs_of([x[index, ...] for x in y]) for y in (stacks, directions)
                )
                found = derivative(function, inputs, position, wanted.kind, wanted.wrt, along)
            for node in found:
                # Or every step of every value set would stay in memory.
                node.derivation = None
            sets.append(found)
        varied = [call.inputs[index] for index in wanted.wrt]
        shapes = varied if wanted.kind.endswith("reverse") else [wanted.result]
        if wanted.kind == "reverse-over-reverse":
            shapes = [*varied, wanted.result]
        pairs = zip(zip(*sets, strict=True), shapes, strict=True)
        expected = [expectation(nodes, shape, runs) for nodes, shape in pairs]
        if wanted.order == 2:
            expected = list(map(_of_second_order, expected))
        is_open = self.open_sets(op, call, stacks, runs)
        return [_left_open(x, is_open) for x in expected]

    def open_sets(self, op: Op, call: Call, stacks: Sequence[Array], runs: Sequence[Run]) -> Array:
        """For each value set, whether no derivative is owed there."""
        return np.zeros(len(runs), bool)

    def cost(self, op: Op, call: Call) -> float:
        if not call.inputs:
            return 8
        own = _WORK_FACTOR * work(op, call, MOST_WORK / _WORK_FACTOR)
        return 2 + WORK_COST * own * set_count(own)

    def values(
        self, rng: Random, op: Op, call: Call, directions: Sequence[Shape]
    ) -> list[Array] | None:
        count = set_count(_WORK_FACTOR * work(op, call, math.inf))
        return value_sets(rng, op, call, count, directions)

    def invariants(self, op: Op, call: Call) -> dict[str, str]:
        if len(op.result_names) == 1:
            return {}
        shapes = zip(op.result_names, op.results(call), strict=True)
        return {name: name for name, shape in shapes if "float" in shape.dtype}


class UnlessOverflowing(OnTape):
    """For the catalogue's formulas, whose values are not chosen to keep each step in range."""

    @np.errstate(all="ignore")
    def open_sets(self, op: Op, call: Call, stacks: Sequence[Array], runs: Sequence[Run]) -> Array:
        """A framework may multiply a step that has overflowed by a direction of zero."""
        dtype = precision_of(call).dtype
        if dtype != "float16":
            # Tracked arrays do not follow the range of a wider type, so the results must tell.
            least = float_format(dtype).largest / _LATER_SCALING
            found = op.accuracy.compute(op, call, stacks, len(runs), dtype)
            sizes = (abs(as_double(x)).reshape(len(runs), x[0].size) for x in found)
            return np.asarray(np.any([(np.isfinite(x) & (x > least)).any(1) for x in sizes], 0))

        def leaves_range(index: int, rounds_steps: bool) -> bool:
            with running(run := Run(precision_of(replace(call, rounds_steps=rounds_steps)))):
                results(op.formula(call), inputs_of([x[index, ...] for x in stacks]))
            return run.has_overflowed

        # A step that is NaN leaves every range, and so does not count.
        return np.array(
            [
                run.has_overflowed and leaves_range(index, True) and not leaves_range(index, False)
                for index, run in enumerate(runs)
            ]
        )


def _of_second_order(found: Expectation) -> Expectation:
    """Where a factor is zero by chance, a kernel that multiplies it out errs as elsewhere."""
    bound = np.array(found.bound, float, order="C")
    for own in bound.reshape(len(bound), -1):
        rounds = np.isfinite(own) & (own > 0)
        if rounds.any():
            own[rounds] = np.maximum(own[rounds], np.median(own[rounds]))
    return replace(found, bound=_SECOND_ORDER_MARGIN * bound)


def _left_open(found: Expectation, sets: Array) -> Expectation:
    """In these value sets, and where a slope is or may have been infinite, anything is right."""
    largest = np.inf if found.dtype == "float16" else float_format(found.dtype).largest
    is_open = ((abs(found.values) >= largest / _LATER_SCALING).T | sets).T
    telling = (np.asarray(found.telling).T & ~sets).T
    return replace(found, bound=np.where(is_open, np.inf, np.asarray(found.bound)), telling=telling)
