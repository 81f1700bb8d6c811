"""Derivatives by extrapolated differences of the reference. See docs/linear-algebra.md.

Nothing here is assumed to be holomorphic: a complex array counts as a real one of twice the size.
Each matrix has a row for each input component and a column for each result component.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial

import numpy as np

from .. import dtypes
from ..accuracy.dense import slack
from ..accuracy.expectation import NEAR, Expectation
from ..accuracy.rounding import SOLVER_RESIDUAL, underflow
from ..calls import Call
from ..dtypes import Array, as_double, float_format
from ..expressions import value_of
from ..op import Op
from ..parts import WantedDerivative, curving
from ..rules.shapes import Shape
from .terms import AtPoint, ByJacobians, Jacobian, Point, Term, extrapolated, sums_of_terms

# Steps, as shares of the point's largest entry. Each balances truncation against rounding.
_FIRST_STEP, _SECOND_STEP, _LONG_STEP = 2.0**-10, 2.0**-8, 2.0**-4
# Differences that disagree by more than this share show a kink, a jump or a pole.
_ROUGH = 2.0**-13
# A point under this was scaled down as a whole, and its steps go with it.
_SMALL = 2.0**-9
_NOISE = SOLVER_RESIDUAL * 2.0**-53


def components(stack: Array) -> Array:
    """A row of real numbers for each value set."""
    flat = np.ascontiguousarray(as_double(stack)).reshape(len(stack), math.prod(stack.shape[1:]))
    return flat.view(np.float64)


def from_components(rows: Array, shape: Shape) -> Array:
    flat = np.ascontiguousarray(rows)
    return flat.view(complex if shape.dtype in dtypes.COMPLEX else float).reshape(
        len(rows), *shape.sizes
    )


class Differences(ByJacobians):
    # Each input element costs 6 runs of the reference at each point, and 18 for second order.
    most_elements = 130, 64

    def __init__(
        self,
        projection: Callable[[Call], str] = lambda call: "",
        invariants: Callable[[Call], Mapping[str, str]] = lambda call: {},
    ) -> None:
        self._projection, self._invariants = projection, invariants

    def projection(self, call: Call) -> str:
        return self._projection(call)

    def invariants(self, op: Op, call: Call) -> Mapping[str, str]:
        return self._invariants(call)

    def cost(self, op: Op, call: Call) -> float:
        return 12 + call.elements

    def at_points(self, op: Op, call: Call, wanted: WantedDerivative) -> AtPoint:
        return partial(_expect, op, call, wanted)


@np.errstate(all="ignore")
def _expect(
    op: Op, call: Call, wanted: WantedDerivative, point: Point, directions: Sequence[Array]
) -> list[Expectation]:
    near = _Neighbourhood(op, call, wanted.through, wanted.wrt, point, wanted.result)
    rows = list(map(components, directions))
    along = [rows[i][0] for i in curving(wanted.kind, len(wanted.wrt))]
    first, second = near.first(), near.second(np.concatenate(along)) if along else {}
    share = (wanted.order + 1) * slack(call) * near.condition**wanted.order
    sums = sums_of_terms(wanted.kind, wanted.wrt, first.__getitem__, second.__getitem__, rows)
    return [
        _by_norms(terms, wanted.result if like is None else call.inputs[like], share)
        for terms, like in sums
    ]


def _by_norms(terms: Sequence[Term], shape: Shape, share: float) -> Expectation:
    values = np.sum([t.times(t.jacobian.values, t.vectors) for t in terms], axis=0)
    size = np.sum([t.jacobian.sizes * np.linalg.norm(t.vectors, axis=1) for t in terms], axis=0)
    errors = (t.times(np.asarray(t.jacobian.error), abs(t.vectors)) for t in terms)
    bound = share * size + 4 * sum(x.max(1, initial=0) for x in errors) + underflow(shape.dtype)
    decided = (share < 0.5) & (4 * size < float_format(shape.dtype).largest)

    def spread(per_set: Array) -> Array:
        return np.multiply.outer(per_set, np.ones(shape.sizes))

    bound = spread(np.where(decided, bound, np.inf))
    # Where the derivative cancels to zero, its terms give the scale.
    near = spread(NEAR * np.maximum(abs(values).max(1, initial=0), NEAR * np.nan_to_num(size)))
    return Expectation(shape.dtype, from_components(values, shape), bound, near)


def _scale(sizes: Array) -> float:
    """What the steps are shares of. They must not carry a diagonal matrix across a pole."""
    largest = float(sizes.max(initial=0))
    if sizes.ndim >= 2 and sizes.size:
        diagonal = np.diagonal(sizes, 0, -2, -1)
        is_diagonal = np.count_nonzero(sizes) == np.count_nonzero(diagonal) == diagonal.size
        if is_diagonal and diagonal.min() < _SMALL * largest:
            return float(diagonal.min())
    return largest if 0 < largest < _SMALL else max(largest, 1)


class _Neighbourhood:
    """The op near one point, as a function of the components of the inputs in `wrt`."""

    def __init__(
        self,
        op: Op,
        call: Call,
        through: str,
        wrt: Sequence[int],
        point: Sequence[Array],
        result: Shape,
    ) -> None:
        self._op, self._call, self._through, self._wrt = op, call, through, wrt
        self._point, self._result = point, result
        parts = [components(point[index][np.newaxis])[0] for index in wrt]
        self._splits = np.cumsum([len(part) for part in parts])[:-1]
        self._origin = np.concatenate(parts)
        self._size = _scale(abs(as_double(point[0])))
        self._here = self._at(np.zeros((1, len(self._origin))))
        self._units = np.eye(len(self._origin))

    def _at(self, shifts: Array) -> Array:
        op, call, count = self._op, self._call, len(shifts)
        stacks = [np.broadcast_to(x, (count, *x.shape)) for x in self._point]
        stacks = [as_double(x) if x.dtype.name in dtypes.INEXACT else x for x in stacks]
        moved = np.split(self._origin + shifts, self._splits, axis=1)
        for index, rows in zip(self._wrt, moved, strict=True):
            stacks[index] = from_components(rows, call.inputs[index])
        if statement := op.projection(call):
            name, _, expression = statement.partition(" = ")
            stacks[0] = value_of(expression, {name: stacks[0]})
        results = dict(zip(op.result_names, op.apply_all(stacks, call.attrs, count), strict=True))
        value = value_of(op.invariants(call).get(self._through, "result"), results)
        return components(value + 0j if self._result.dtype in dtypes.COMPLEX else value.real)

    def _noise(self) -> Array:
        return np.asarray(_NOISE * abs(self._here).max(initial=0))

    @cached_property
    def _first(self) -> tuple[Array, Array, float, float]:
        even = []

        def change(step: float) -> tuple[Array, Array]:
            ahead, behind = np.split(
                self._at(np.vstack([step * self._units, -step * self._units])), 2
            )
            even.append((ahead + behind - 2 * self._here) / step)
            return ahead - behind, self._noise()

        values, error = extrapolated(change, _FIRST_STEP * self._size)
        # Where the function is smooth, its even part shrinks with the step. At a kink it stays.
        kink = abs(2 * even[2] - even[1]).max(initial=0)
        return values, error, float(kink), float(abs(even[0]).max(initial=0) / _FIRST_STEP)

    @cached_property
    def _slope(self) -> float:
        """The size of the terms of a first derivative, which may cancel at the point itself."""
        pattern = np.random.default_rng(0).choice((-1.0, 1.0), (4, len(self._origin)))
        step = (
            _LONG_STEP * max(self._size, 4 * (self._size >= 1)) / math.sqrt(len(self._origin) or 1)
        )
        secant = abs(self._at(step * pattern) - self._here).max(initial=0) / step
        own = abs(self._first[0]).max(initial=0), abs(self._here).max(initial=0) / self._size
        return float(max(secant, *own))

    @property
    def condition(self) -> float:
        """How much a relative change of the point changes the derivative."""
        return max(self._first[3] / self._slope, 1) if self._slope else 1

    def first(self) -> dict[int, Jacobian]:
        """By input. The size of its terms is infinite where the derivative may not exist."""
        return self._by_input(*self._first[:2], self._first_terms)

    @property
    def _first_terms(self) -> float:
        _, error, kink, _ = self._first
        return self._slope if max(kink, error.max(initial=0)) <= _ROUGH * self._slope else np.inf

    def second(self, along: Array) -> dict[int, Jacobian]:
        """The same, for how the Jacobian changes along a direction."""
        length = float(np.linalg.norm(along)) or 1.0
        unit = along / length

        def change(step: float) -> tuple[Array, Array]:
            corners = [a * step * unit + b * step * self._units for a in (1, -1) for b in (1, -1)]
            both, along_only, across_only, neither = np.split(self._at(np.vstack(corners)), 4)
            return (both - along_only - across_only + neither) / (2 * step), self._noise() / step

        values, error = extrapolated(change, _SECOND_STEP * self._size)
        terms = max(abs(values).max(initial=0), self._first_terms * self.condition / self._size)
        terms = terms if error.max(initial=0) <= _ROUGH * terms else np.inf
        return self._by_input(values * length, error * length, terms * length)

    def _by_input(self, values: Array, error: Array, terms: float) -> dict[int, Jacobian]:
        parts = zip(self._wrt, *(np.split(x, self._splits) for x in (values, error)), strict=True)
        return {
            index: Jacobian(x, np.array(terms), None, its_error) for index, x, its_error in parts
        }
