"""The oracle of derivatives, against formulas and against differences that it does not use."""

import itertools
import random
from typing import get_args

import numpy as np
import pytest
from reference_samples import LINEAR_ALGEBRA

from opconform.adapters.differentiation import directions, steps
from opconform.adapters.staging import Derivative, Staging
from opconform.properties.judging.comparison import compare_values
from opconform.reference import evaluate
from opconform.reference.calls import Call, call
from opconform.reference.expressions import value_of
from opconform.reference.inputs import matrices, recipes
from opconform.reference.inputs.sampling import Draw
from opconform.reference.inputs.value_classes import fill_stack, general, nonzero_integers
from opconform.reference.op import OPS
from opconform.reference.parts import WantedDerivative

KINDS = get_args(Derivative)
DIFFERENTIABLE = [name for name in LINEAR_ALGEBRA if OPS[name].is_differentiable]


def differentiate(op, structure, kind, wrt=None, fill=general, point=None, through=""):
    """The point, the directions, and what is expected of each output."""
    rng, structure = np.random.default_rng(1), op.complete(structure)
    wrt = wrt or tuple(i for i, x in enumerate(structure.inputs) if x.dtype != "int32")
    result = op.result(structure)
    if through:
        result = op.invariant_shape(structure, through, [x.dtype for x in op.results(structure)])
    if point is not None:
        point = [np.array([x], s.dtype) for x, s in zip(point, structure.inputs, strict=True)]
    elif op.values.has_recipes:
        maker = op.values.recipes(structure, True)[recipes.ORDINARY][1]
        point = op.values.from_recipes(rng, structure, [(recipes.ORDINARY, maker)])
    else:
        point = op.values.plain(rng, op, structure, [fill])
    slots = directions(op.input_names(len(point)), Staging(wrt=wrt, derivative=kind))
    shapes = [result if slot.like is None else structure.inputs[slot.like] for slot in slots]
    given = [fill_stack(rng, shape, [fill], 0) for shape in shapes]
    expected = op.derivatives.expect(
        op, structure, WantedDerivative(kind, wrt, result, through), point, given
    )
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
    matrix = op.accuracy.matrix(*point)
    dense = -np.linalg.solve(adjoint(matrix), cotangent) @ adjoint(
        np.linalg.solve(matrix, point[1])
    )
    packed = np.array([[*dense.diagonal(1), 0], dense.diagonal(), [0, *dense.diagonal(-1)]])
    assert symptom(packed, expected) is None
    assert symptom(packed * (1 + 1e-7), expected) == "imprecise"


def test_the_second_derivative_of_a_solve_is_the_textbook_one():
    op = OPS["tridiagonal_solve"]
    point, given, (expected,) = differentiate(op, SYSTEM, "forward-over-forward", wrt=(0,))
    inverse = np.linalg.inv(op.accuracy.matrix(*point))
    t, s, r = (inverse @ op.accuracy.matrix(x, point[1]) for x in given)
    right = (t @ s + s @ t - r) @ inverse @ point[1]
    assert symptom(right, expected) is None
    assert symptom(right * (1 + 1e-4), expected) == "imprecise"
    assert symptom((2 * t @ s - r) @ inverse @ point[1], expected) == "wrong-values"


def components(x):
    return np.ascontiguousarray(x).reshape(-1).view(float)


def closed_form(kind, point, given, first, second):
    """Any derivative, from formulas for the first and the second along real directions."""

    def pulled(linear, cotangent):
        """The adjoint under the real inner product, which asks nothing to be holomorphic."""
        gradients = []
        for position, x in enumerate(point):
            slopes = []
            for unit in np.eye(components(x).size):
                moves = [np.zeros_like(other) for other in point]
                moves[position] = unit.view(x.dtype).reshape(x.shape)
                slopes.append(np.vdot(cotangent, linear(moves)).real)
            gradients.append(np.array(slopes).view(x.dtype).reshape(x.shape))
        return gradients

    count = len(point)
    if kind == "forward":
        return [first(given)]
    if kind == "forward-over-forward":
        return [second(given[:count], given[count:-count]) + first(given[-count:])]
    if kind == "reverse":
        return pulled(first, given[0])
    along = given[1 : count + 1]
    curved = pulled(lambda moves: second(along, moves), given[0])
    if kind == "reverse-over-reverse":
        return [*curved, first(along)]
    return [x + y for x, y in zip(curved, pulled(first, given[-1]), strict=True)]


def of_inverse(a):
    x = np.linalg.inv(a)
    return (
        lambda t: -x @ t[0] @ x,
        lambda t, s: x @ t[0] @ x @ s[0] @ x + x @ s[0] @ x @ t[0] @ x,
    )


def cofactors(a):
    return np.cross(a[[1, 2, 0]], a[[2, 0, 1]])


def of_determinant(a):
    # Cofactors of order 3 are quadratic, so a central difference of any length is exact.
    return (
        lambda t: (cofactors(a) * t[0]).sum(),
        lambda t, s: ((cofactors(a + s[0]) - cofactors(a - s[0])) / 2 * t[0]).sum(),
    )


def of_vecdot(a, b):
    return (
        lambda t: np.vdot(t[0], b) + np.vdot(a, t[1]),
        lambda t, s: np.vdot(t[0], s[1]) + np.vdot(s[0], t[1]),
    )


def of_length(x):
    length = np.linalg.norm(x)

    def first(t):
        return np.vdot(x, t[0]).real / length

    return first, lambda t, s: (np.vdot(s[0], t[0]).real - first(t) * first(s)) / length


REGULAR = matrices.separated(np.random.default_rng(0), (3, 3), "complex128")
RANK_TWO = np.array([[1.0, 2, 3], [4, 5, 6], [7, 8, 9]])
FORMULAS = {
    "inv": ("inv", of_inverse, [REGULAR]),
    "det-of-rank-two": ("det", of_determinant, [RANK_TWO]),
    "complex-det-of-rank-two": ("det", of_determinant, [RANK_TWO * [1j, 1, 1 - 1j]]),
    "det-of-rank-one": ("det", of_determinant, [np.outer([1.0, 2, -1], [2, 1, 3])]),
    "vecdot": ("vecdot", of_vecdot, REGULAR[:2]),
    "vector_norm": ("vector_norm", of_length, REGULAR[:1]),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("name", "formulas", "point"), FORMULAS.values(), ids=FORMULAS)
def test_each_numeric_derivative_is_the_textbook_one(name, formulas, point, kind):
    structure = call(point[0].dtype.name, *(x.shape for x in point))
    point, given, expected = differentiate(OPS[name], structure, kind, point=point)
    answers = closed_form(kind, point, given, *formulas(*point))
    for right, expectation in zip(answers, expected, strict=True):
        assert np.isfinite(expectation.bound).all()
        assert symptom(right, expectation) is None
        assert symptom(right + 1e-4 * max(abs(right).max(), 1), expectation) == "imprecise"
        assert symptom(right + 10 * max(abs(right).max(), 1), expectation) == "wrong-values"
        if np.iscomplexobj(right):
            assert symptom(np.conj(right), expectation)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", ["float32", "float64", "complex128"])
@pytest.mark.parametrize(("order", "kink"), [(1, [2, 0, -1]), (np.inf, [2, 1, -2]), (2, [0, 0, 0])])
def test_a_derivative_is_undecided_at_a_kink_and_decided_away_from_it(order, kink, dtype, kind):
    def bounds(x):
        structure = call(dtype, (3,), ord=order)
        return [e.bound for e in differentiate(OPS["vector_norm"], structure, kind, point=[x])[2]]

    assert all(np.isinf(bound).all() for bound in bounds(kink))
    assert all(np.isfinite(bound).all() for bound in bounds([3, 2, -1]))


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


def varying(op, structure, through, point):
    """What is differentiated, as a function of the inputs that are not pivots."""

    def function(arrays):
        arrays = iter(arrays)
        inputs = [x if x.dtype.kind == "i" else next(arrays) for x in point]
        if statement := op.projection(structure):
            name, expression = statement.split(" = ")
            inputs[0] = value_of(expression, {name: inputs[0]})
        found = evaluate(op.name, *inputs, **structure.attrs)
        results = zip(op.result_names, found if type(found) is tuple else [found], strict=True)
        return value_of(op.invariants(structure)[through], dict(results)) if through else found

    return function


@pytest.mark.parametrize("name", DIFFERENTIABLE)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.thorough
def test_each_derivative_agrees_with_nested_differences(name, kind):
    """Through inner products with random vectors, so that no Jacobian is formed."""
    op, rng, checked = OPS[name], np.random.default_rng(2), 0
    for turn, structure in enumerate(sampled(op)):
        if "padding_value" in structure.attrs:
            structure = structure.with_attrs(padding_value=3)
        # The calls take the invariants in turn, and no op has more invariants than calls.
        names = [*op.invariants(structure)] or [""]
        through = names[turn % len(names)]
        point, given, expected = differentiate(op, structure, kind, through=through)
        if name == "vector_norm" and np.isinf(expected[0].bound).all():
            # Its point has ties, which are kinks of the infinite orders.
            continue
        function = varying(op, structure, through, point)
        point = [x for x in point if x.dtype.kind != "i"]
        count, values = len(point), [e.values[0, ...] for e in expected]
        probes = [rng.standard_normal((*x.shape, 2)) @ [1, 1j] for x in values]

        def pushed(arrays, tangents, function=function):
            return slope(lambda h: function(moved(arrays, tangents, h)))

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
def test_the_script_and_the_oracle_agree_on_the_outputs(kind):
    op, structure = OPS["matmul"], call("float32", (2, 3), (3, 4))
    _, _, expected = differentiate(op, structure, kind, wrt=(1,))
    outputs = steps(("a", "b"), Staging(wrt=(1,), derivative=kind))[-1].outputs
    shapes = {None: (2, 4), 1: (3, 4)}
    assert [e.values.shape[1:] for e in expected] == [shapes[slot.like] for slot in outputs]


@pytest.mark.parametrize("diagonal", [(1, 2.0**-24), (2.0**27, 2.0**28), (2.0**76, 2.0**77)])
def test_the_gradient_of_logdet_is_the_inverse_at_any_scale(diagonal):
    point, structure = [np.diag(diagonal)], call("float32", (2, 2))
    _, (weight,), (expected,) = differentiate(OPS["logdet"], structure, "reverse", point=point)
    right = weight * np.diag(1 / np.array(diagonal))
    assert symptom(right, expected) is None
    assert symptom(right * [1, 0], expected) == "wrong-values"
