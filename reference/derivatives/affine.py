"""Derivatives of an op that is affine in each input, where a step of any length gives them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..accuracy.expectation import Expectation
from ..accuracy.rounding import cutting, growth, never_rounds, underflow
from ..calls import Call
from ..dtypes import FLOATS, Array, as_double
from ..inputs.roles import Drawn
from ..inputs.sampling import Random
from ..op import Op
from ..parts import WantedDerivative
from ..rules.shapes import Shape
from .holomorphic import Jacobians, results_at
from .terms import AtPoint, ByJacobians, Direction, Jacobian, Point, Term
from .tracked import OnTape

_TAPE = OnTape()


@dataclass(frozen=True)
class Affine(ByJacobians):
    # Whether the op only copies elements, and does not multiply its inputs or add them up.
    copies: bool
    # For an op that does not copy: whether its inputs are added to each other, and not multiplied.
    adds: bool = False
    most_elements = 4500, 300

    def expect(
        self,
        op: Op,
        call: Call,
        wanted: WantedDerivative,
        stacks: Sequence[Array],
        directions: Sequence[Array],
    ) -> list[Expectation]:
        if not self._needs_tape(op, call):
            return super().expect(op, call, wanted, stacks, directions)
        return _TAPE.expect(op, replace(call, rounds_steps=True), wanted, stacks, directions)

    def cost(self, op: Op, call: Call) -> float:
        if not self._needs_tape(op, call):
            return super().cost(op, call)
        return _TAPE.cost(op, call)

    def values(
        self, rng: Random, op: Op, call: Call, directions: Sequence[Shape]
    ) -> list[Array] | None:
        # A formula's values would repeat indices that must be distinct.
        has_drawn = any(isinstance(role, Drawn) for role in op.inputs.values())
        if has_drawn or not self._needs_tape(op, call):
            return None
        return _TAPE.values(rng, op, call, directions)

    def _needs_tape(self, op: Op, call: Call) -> bool:
        """A large call's Jacobian would not fit. Only our functions are known to be followed."""
        if not (op.is_built_in and call.inputs and op.element_type(call) in FLOATS):
            return False
        return call.elements + math.prod(op.result(call).sizes) > self.most_elements[0]

    def at_points(self, op: Op, call: Call, wanted: WantedDerivative) -> AtPoint:
        return _AffineJacobians(op, call, wanted, self.copies, self.adds).expect


def _replaced(point: Point, index: int, x: Array) -> list[Array]:
    return [*point[:index], x, *point[index + 1 :]]


def _step(arrays: Point) -> float:
    """On integers a difference is exact. Otherwise a long step dwarfs the terms that cancel."""
    return 1.0 if all((x == np.rint(x)).all() for x in arrays) else 2.0**100


class _AffineJacobians(Jacobians):
    def __init__(
        self, op: Op, call: Call, wanted: WantedDerivative, copies: bool, adds: bool
    ) -> None:
        super().__init__(op, call, wanted)
        self._copies, self._adds = copies, adds
        self._multiplies = len(op.numbers(call.inputs)) > 1 and not (copies or adds)
        self._known: dict[object, Array] = {}

    def first(self, point: Point, index: int) -> Jacobian:
        if self._multiplies:
            return self._with_sizes(lambda arrays: self._slopes(arrays, index), point)
        if self._adds:
            # The slopes are the same everywhere, and at zero no other addend rounds them.
            point = self._changed(point, np.zeros_like)
        values = self._slopes(self._changed(point, as_double), index)
        sizes = abs(values)
        return Jacobian(values, sizes, sizes)

    def second(self, point: Point, along: Direction, index: int) -> Jacobian:
        def mixed(other: int, arrays: Point) -> Array:
            step = _step(arrays)
            moved, still = (_replaced(arrays, other, h * arrays[other]) for h in (step, 0))
            ahead, here = (self._slopes(x, index, step**2) for x in (moved, still))
            return np.asarray((ahead - here) / step)

        zeros = np.zeros(self.first(point, index).values.shape)
        parts = [
            self._with_sizes(partial(mixed, other), _replaced(point, other, x))
            for other, x in along.items()
            if other != index and self._multiplies
        ]
        return Jacobian(*(sum(x, zeros) for x in zip((zeros,) * 3, *parts, strict=False)))

    def _slopes(self, point: Point, index: int, step: float | None = None) -> Array:
        """The result at each unit vector, less the result at zero."""
        roles = self._op.roles(len(point))
        # An index or a mask chooses the Jacobian, as a factor does.
        others = [
            x
            for i, x in enumerate(point)
            if i != index and (self._multiplies or not roles[i].holds_numbers)
        ]
        key = (index, point[index].dtype, *(x.tobytes() for x in others))
        if key not in self._known:
            step, size = step or _step(others), point[index].size
            # These have millions of elements, so they are changed in place.
            units = np.zeros((size + 1, size), point[index].dtype)
            np.fill_diagonal(units, step)
            results = results_at(self._op, self._call, point, index, units)
            slopes = results[:-1] - results[-1]
            # A padding value that is not finite is still a constant.
            slopes[:, ~np.isfinite(results[-1])] = 0
            if step != 1:
                slopes /= step
            self._known[key] = slopes
        return self._known[key]

    def _changed(self, point: Point, change: Callable[[Array], Array]) -> list[Array]:
        return self._op.with_numbers(point, [change(x) for x in self._op.numbers(point)])

    def _with_sizes(self, slopes: Callable[[Point], Array], point: Point) -> Jacobian:
        point = self._changed(point, as_double)
        values, terms = slopes(point), slopes(self._changed(point, lambda x: np.ones(x.shape)))
        if terms.max(initial=0) <= 1:
            return Jacobian(values, abs(values), terms)
        return Jacobian(values, slopes(self._changed(point, abs)), terms)

    def bound(
        self, terms: Sequence[Term], point: Point, directions: Sequence[Array]
    ) -> tuple[Array, Array]:
        """A framework adds up the paths of a derivative in its own type, so each step may round."""
        point = self._op.numbers(point)
        magnitude = np.sum([t.times(t.jacobian.sizes, abs(t.vectors)) for t in terms], axis=0)
        counts = [t.oriented(t.jacobian.terms) for t in terms if t.jacobian.terms is not None]
        paths = np.sum([x.sum(0) for x in counts], axis=0).max(initial=0)
        is_a_copy = self._copies and paths <= 1
        roundings = 0 if is_a_copy else paths + len(point) + self._wanted.order - 2
        relative = growth(roundings, self._working) + growth(roundings, "complex128")
        if not (self._copies or self._adds):
            relative += (1 + relative) * cutting(self._call, self._working, len(point))
        factors = [as_double(x) for x in (*point, *directions)]
        # What underflows in one product is scaled by the factors that follow.
        reach = max(abs(x).max(initial=1) for x in factors) ** (len(point) - 1)
        bound = np.where(magnitude == 0, 0, relative * magnitude)
        bound += 4 * (roundings + 1) * underflow(self._working) * reach
        whole = np.all(
            [(x == np.rint(x)).reshape(len(x), -1).all(1) for x in factors[len(point) :]], 0
        )
        whole &= all((x == np.rint(x)).all() for x in factors[: len(point)])
        exact = whole[:, np.newaxis] & never_rounds(magnitude, self._call, self._working)
        return np.where(exact, 0, bound), magnitude
