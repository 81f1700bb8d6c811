"""The oracle of derivatives, against formulas and against differences that it does not use."""

import itertools
import random
from typing import get_args

import numpy as np
import pytest

from opconform.adapters.differentiation import directions, steps
from opconform.adapters.staging import Derivative, Staging
from opconform.properties.comparison import compare_values
from opconform.properties.filling import fill_inputs, fill_stack, general, nonzero_integers
from opconform.reference import evaluate
from opconform.reference.calls import Call, call
from opconform.reference.derivatives import expect_derivative
from opconform.reference.op import OPS
from opconform.reference.sampling import Draw

KINDS = get_args(Derivative)
DIFFERENTIABLE = [name for name, op in OPS.items() if op.takes_inputs]


def differentiate(op, structure, kind, wrt=None, fill=general):
    """The point, the directions, and what is expected of each output."""
    rng, structure = np.random.default_rng(1), op.complete(structure)
    wrt, result = wrt or tuple(range(len(structure.inputs))), op.result(structure)
    point = fill_inputs(rng, op, structure, [fill])
    slots = directions(op.input_names(len(point)), Staging(wrt=wrt, derivative=kind))
    shapes = [result if slot.like is None else structure.inputs[slot.like] for slot in slots]
    given = [fill_stack(rng, shape, [fill], 0) for shape in shapes]
    expected = expect_derivative(op, structure, kind, wrt, point, given, result.dtype)
    return [x[0, ...] for x in point], [x[0, ...] for x in given], expected


def symptom(observed, expectation):
    failure = compare_values(np.asarray(observed)[np.newaxis], expectation)
    return failure and failure.symptom


def adjoint(x):
    return x.conj().T


TEXTBOOK = {
    "reverse": lambda a, b, c: [c @ adjoint(b), adjoint(a) @ c],
    "forward": lambda a, b, ta, tb: [ta @ b + a @ tb],
    "reverse-over-reverse": lambda a, b, c, sa, sb: [
        c @ adjoint(sb),
        adjoint(sa) @ c,
        sa @ b + a @ sb,
    ],
    "forward-over-reverse": lambda a, b, c, ta, tb, tc: [
        tc @ adjoint(b) + c @ adjoint(tb),
        adjoint(a) @ tc + adjoint(ta) @ c,
    ],
    "forward-over-forward": lambda a, b, ta, tb, sa, sb, ra, rb: [
        ta @ sb + sa @ tb + ra @ b + a @ rb
    ],
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_derivative_of_a_product_is_the_textbook_one(kind):
    point, given, expected = differentiate(OPS["matmul"], call("complex128", (2, 3), (3, 4)), kind)
    right = TEXTBOOK[kind](*point, *given)
    unconjugated = TEXTBOOK[kind](*map(np.conj, point), *given)
    single = TEXTBOOK[kind](*(x.astype("complex64") for x in point), *given)
    assert [symptom(*pair) for pair in zip(right, expected, strict=True)] == [None] * len(right)
    assert symptom(unconjugated[-1], expected[-1]) == "wrong-values"
    assert symptom(single[-1], expected[-1]) == "imprecise"
    assert symptom(0 * right[0], expected[0]) == "wrong-values"


@pytest.mark.parametrize("kind", KINDS)
def test_on_small_integers_a_derivative_must_be_exact(kind):
    structure = call("float32", (2, 3), (3, 4))
    point, given, expected = differentiate(OPS["matmul"], structure, kind, fill=nonzero_integers)
    for right, expectation in zip(TEXTBOOK[kind](*point, *given), expected, strict=True):
        assert not expectation.bound.any()
        assert np.array_equal(right, expectation.values[0])


SYSTEM = Call(call("complex128", (3, 4), (4, 2)).inputs, recipe="needs-pivoting")


def test_the_gradient_of_a_solve_is_the_textbook_one():
    op = OPS["tridiagonal_solve"]
    point, (cotangent,), (expected,) = differentiate(op, SYSTEM, "reverse", wrt=(0,))
    matrix = op.kind.matrix(*point)
    dense = -np.linalg.solve(adjoint(matrix), cotangent) @ adjoint(
        np.linalg.solve(matrix, point[1])
    )
    packed = np.array([[*dense.diagonal(1), 0], dense.diagonal(), [0, *dense.diagonal(-1)]])
    assert symptom(packed, expected) is None
    assert symptom(packed * (1 + 1e-7), expected) == "imprecise"


def test_the_second_derivative_of_a_solve_is_the_textbook_one():
    op = OPS["tridiagonal_solve"]
    point, given, (expected,) = differentiate(op, SYSTEM, "forward-over-forward", wrt=(0,))
    inverse = np.linalg.inv(op.kind.matrix(*point))
    t, s, r = (inverse @ op.kind.matrix(x, point[1]) for x in given)
    right = (t @ s + s @ t - r) @ inverse @ point[1]
    assert symptom(right, expected) is None
    assert symptom(right * (1 + 1e-4), expected) == "imprecise"
    assert symptom((2 * t @ s - r) @ inverse @ point[1], expected) == "wrong-values"


def sampled(op):
    chance = random.Random(op.name)
    calls = (op.draw(Draw(lambda _, n: chance.randrange(n), 5), "complex128") for _ in range(999))
    fitting = (
        c
        for c in calls
        if 0 < np.prod(op.result(c).sizes) < 30 and all(np.prod(x.sizes) < 30 for x in c.inputs)
    )
    return itertools.islice(fitting, 4)


def slope(function, step=1e-4):
    return (function(step) - function(-step)) / (2 * step)


def moved(arrays, moves, step):
    return [x + step * move for x, move in zip(arrays, moves, strict=True)]


def inner(xs, ys):
    return sum(np.vdot(x, y).real for x, y in zip(xs, ys, strict=True))


@pytest.mark.parametrize("name", DIFFERENTIABLE)
@pytest.mark.parametrize("kind", KINDS)
def test_each_derivative_agrees_with_nested_differences(name, kind):
    """Through inner products with random vectors, so that no Jacobian is formed."""
    op, rng, checked = OPS[name], np.random.default_rng(2), 0
    for structure in sampled(op):
        if "padding_value" in structure.attrs:
            structure = structure.with_attrs(padding_value=3)
        point, given, expected = differentiate(op, structure, kind)
        count, values = len(point), [e.values[0, ...] for e in expected]
        probes = [rng.standard_normal((*x.shape, 2)) @ [1, 1j] for x in values]

        def pushed(arrays, tangents, attrs=structure.attrs):
            return slope(lambda h: evaluate(name, *moved(arrays, tangents, h), **attrs))

        def first(arrays, weights, count=count, kind=kind):
            """The inner product of the inner derivative with `weights`."""
            if kind.endswith("forward"):
                return inner(weights, [pushed(arrays[:count], arrays[count:])])
            return inner(arrays[count:], [pushed(arrays[:count], weights)])

        used = count if kind.endswith("forward") else 1
        base, outer = [*point, *given[:used]], given[used:]
        if "over" not in kind:
            right = first(base, probes)
        else:
            moves, weights = (outer, probes) if kind.startswith("forward") else (probes, outer)
            right = slope(lambda h, b=base, m=moves, w=weights: first(moved(b, m, h), w))
        assert inner(probes, values) == pytest.approx(right, rel=1e-4, abs=1e-4)
        checked += abs(right) > 1e-2
    assert checked


@pytest.mark.parametrize("kind", KINDS)
def test_the_program_and_the_oracle_agree_on_the_outputs(kind):
    op, structure = OPS["matmul"], call("float32", (2, 3), (3, 4))
    _, _, expected = differentiate(op, structure, kind, wrt=(1,))
    outputs = steps(("a", "b"), Staging(wrt=(1,), derivative=kind))[-1].outputs
    shapes = {None: (2, 4), 1: (3, 4)}
    assert [e.values.shape[1:] for e in expected] == [shapes[slot.like] for slot in outputs]
