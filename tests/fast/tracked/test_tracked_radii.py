"""The radius holds the true error, and is small enough to tell."""

import random

import mpmath
import numpy as np
import pytest
import scipy.special
from tracking import differentiated, normal, tracked

from opconform.reference import dtypes
from opconform.reference.accuracy.rounding import accumulator
from opconform.reference.calls import call
from opconform.reference.derivatives.affine import Affine
from opconform.reference.derivatives.tracked import OnTape
from opconform.reference.inputs.sampling import Draw
from opconform.reference.inputs.value_classes import general
from opconform.reference.op import OPS
from opconform.reference.parts import WantedDerivative
from opconform.reference.tracked import ufuncs

mp = mpmath.mp
ANYWHERE, POSITIVE, UNIT = (-5.3, -0.7, 1e-4, 0.4, 6.1), (1e-5, 0.3, 0.999, 41.5), (1e-4, 0.4, 0.97)
_ANYWHERE = "exp", "expm1", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc"
_POSITIVE = "log", "log10", "log1p", "sqrt", "cbrt", "gamma"
TWINS = {
    **{name: (getattr(mp, name), ANYWHERE) for name in _ANYWHERE},
    **{name: (getattr(mp, name), POSITIVE) for name in _POSITIVE},
    "exp2": (lambda x: 2**x, ANYWHERE),
    "exp10": (lambda x: 10**x, ANYWHERE),
    "log2": (lambda x: mp.log(x, 2), POSITIVE),
    "arcsin": (mp.asin, UNIT),
    "arccos": (mp.acos, UNIT),
    "arctan": (mp.atan, ANYWHERE),
    "arcsinh": (mp.asinh, ANYWHERE),
    "arccosh": (mp.acosh, (1.01, 30.0)),
    "arctanh": (mp.atanh, UNIT),
    "erfcx": (lambda x: mp.exp(x * x) * mp.erfc(x), ANYWHERE),
    "erfinv": (mp.erfinv, UNIT),
    "ndtr": (mp.ncdf, ANYWHERE),
    "ndtri": (lambda x: mp.sqrt(2) * mp.erfinv(2 * x - 1), UNIT),
    "log_ndtr": (lambda x: mp.log(mp.ncdf(x)), ANYWHERE),
    "expit": (mp.sigmoid, ANYWHERE),
    "log_expit": (lambda x: mp.log(mp.sigmoid(x)), ANYWHERE),
    "logit": (lambda x: mp.log(x / (1 - x)), UNIT),
    "gammaln": (mp.loggamma, POSITIVE),
    "psi": (mp.digamma, POSITIVE),
    "i0": (lambda x: mp.besseli(0, x), ANYWHERE),
    "i1": (lambda x: mp.besseli(1, x), ANYWHERE),
    "i0e": (lambda x: mp.besseli(0, x) * mp.exp(-abs(x)), ANYWHERE),
    "i1e": (lambda x: mp.besseli(1, x) * mp.exp(-abs(x)), ANYWHERE),
}


def test_each_smooth_function_has_a_twin():
    rules = ufuncs._OF_NUMPY | ufuncs._OF_SCIPY
    assert {name for name, rule in rules.items() if rule.slope} <= TWINS.keys()


@pytest.mark.parametrize("name", TWINS)
def test_a_function_and_its_slopes_against_mpmath(name):
    """In float64, where the radius must hold the reference's own error."""
    twin, points = TWINS[name]
    function = getattr(np, name) if name in ufuncs._OF_NUMPY else getattr(scipy.special, name)
    x, one = np.array(points), np.ones(len(points))
    found = [
        tracked(function, x, dtype="float64"),
        *differentiated(function, [x], "reverse", [one], "float64"),
        *differentiated(function, [x], "forward-over-forward", [one, one, 0 * one], "float64"),
    ]
    with mp.workdps(40):
        for order, (values, bound) in enumerate(found):
            for point, value, most in zip(points, values, bound, strict=True):
                assert abs(mp.diff(twin, mp.mpf(point), order) - value) <= most
            assert (bound <= 1e-6 * abs(values).max()).all()


@pytest.mark.parametrize("name", TWINS)
def test_the_radius_holds_every_argument_within_its_own(name):
    twin, points = TWINS[name]
    function = getattr(np, name) if name in ufuncs._OF_NUMPY else getattr(scipy.special, name)
    for point in points:
        # The cast gives the argument a radius of 2^-11 of itself.
        value, bound = tracked(lambda x: function(x.astype(np.float16)), np.array(point))
        for share in -1, -0.3, 1:
            assert abs(twin(mp.mpf(point) * (1 + share * 2.0**-11)) - float(value)) <= bound


@pytest.mark.parametrize("dtype", dtypes.FLOATS)
@pytest.mark.parametrize("length", [1, 8, 64, 1025])
def test_a_product_gets_about_the_bound_of_the_rule_for_sums(dtype, length):
    a, b, op = normal(3, length, dtype=dtype), normal(length, 2, dtype=dtype), OPS["matmul"]
    own = call(dtype, a.shape, b.shape)
    (proved,) = op.accuracy.expect(op, own, [a[None], b[None]], 1, [dtype])
    values, bound = tracked(np.matmul, a, b, dtype=dtype)
    assert (abs(values - proved.values[0]) <= bound).all()
    # No bound is under a few roundings of a typical element.
    least = 32 * dtypes.float_format(accumulator(dtype)).roundoff * abs(values).mean()
    assert (proved.bound[0] / 2 <= bound).all()
    assert (bound <= 4 * proved.bound[0] + 1.01 * least).all()


@pytest.mark.parametrize(
    "name", [x for x, op in OPS.items() if isinstance(op.derivatives, Affine) and op.takes_inputs]
)
@pytest.mark.thorough
def test_the_tape_agrees_with_the_jacobians_of_each_affine_op(name):
    op, chance, rng = OPS[name], random.Random(name), np.random.default_rng(0)
    for _ in range(8):
        own = op.draw(
            Draw(lambda x, n: chance.randrange(n) * (x.role != "may-be-empty"), 5), "float32"
        )
        stacks, result = op.values.plain(rng, op, own, [general]), op.result(own)
        cotangent = normal(1, *result.sizes, dtype=result.dtype)
        if result.dtype == "float32" and cotangent.size:
            wanted = WantedDerivative("reverse", op.numbers(range(len(stacks))), result)
            found = (
                x.expect(op, own, wanted, stacks, [cotangent]) for x in (op.derivatives, OnTape())
            )
            for by_jacobian, by_tape in zip(*found, strict=True):
                np.testing.assert_allclose(by_tape.values, by_jacobian.values, 1e-9, 1e-9)


def layers(x, weights):
    for weight in weights:
        x = np.tanh(x @ weight)
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
    return x


def test_the_radius_is_useful_through_six_layers():
    x, weights = normal(8, 64), normal(6, 64, 64) / np.float32(8)
    values, bound = tracked(layers, x, weights)
    assert (abs(layers(x, weights) - values) <= bound).all()
    assert np.median(bound) < 2e-3


@pytest.mark.parametrize("spike", [0, 2**24])
def test_a_long_sum_in_order_whose_terms_all_round_one_way(spike):
    x = np.full(4097, 0.99, np.float32)
    x[0] += spike
    values, bound = tracked(lambda x: (x * 1.0).sum(), x)
    assert 100 * 2.0**-24 * values < abs(np.cumsum(x)[-1] - values) <= bound


def test_small_integers_show_one_dropped_term_of_a_long_sum():
    x = np.random.default_rng(0).integers(1, 4, 60_000).astype(np.float32)
    assert tracked(lambda x: (x * x).sum(), x)[1] < 0.9


def test_an_open_comparison_allows_both_branches():
    x = np.array([1 / 3, 0.5], np.float32)
    values, bound = tracked(lambda x: np.where(x * 3 > 1, 10.0, 20.0), x)
    assert (values.tolist(), bound[0] >= 10, bound[1] == 0) == ([10, 10], True, True)


@pytest.mark.parametrize(
    "kinked",
    [abs, lambda x: np.maximum(x, 0), lambda x: np.where(x > 0, x, 0), lambda x: x * (x >= 0)],
)
def test_a_kink_allows_any_slope_between_its_sides_and_only_there(kinked):
    x = np.array([-1.0, 0, 1])
    ((slopes, bound),) = differentiated(kinked, [x], "reverse", [np.ones(3)])
    assert (abs(slopes[[0, 2]] - slopes[1]) <= bound[1]).all()
    assert (bound[[0, 2]] < 1e-5).all()


def test_ties_leave_a_largest_elements_gradient_open_but_not_an_exact_argmax():
    x = np.array([2.0, 1, 2])
    ((slopes, bound),) = differentiated(np.max, [x], "reverse", [np.ones(())])
    assert (abs(np.array([[1, 0, 0], [0, 0, 1]]) - slopes) <= bound).all()
    assert bound[1] < 1e-5
    assert tracked(np.argmax, x) == (0, 0)
    assert tracked(lambda x: np.argmax(x / 3), x) == (0, 2)


def test_a_sigmoid_may_find_its_slope_from_its_result():
    x = np.array([17.0], np.float32)
    ((slope, bound),) = differentiated(lambda x: 1 / (1 + np.exp(-x)), [x], "reverse", [x / x])
    y = 1 / (1 + np.exp(-x))
    assert 0.5 * slope < abs(y * (1 - y) - slope) <= bound < 1e-6


def test_a_mask_of_infinities_is_exact_and_an_overflow_is_unknown():
    x = np.array([1.0, 800])
    assert tracked(lambda x: np.where([True, False], x, -np.inf) * 0.3, x)[1][1] == 0
    assert np.isinf(tracked(lambda x: np.log(1 + np.exp(x)), x)[1]).tolist() == [False, True]
    # The formula is the mathematics, so a kernel may not overflow where it would in float32.
    assert tracked(lambda x: np.log(1 + np.exp(x / 4)), x)[1][1] < 1e-3


def test_the_two_levels_of_half_precision():
    def formula(x):
        return x / np.sqrt((x * x).mean(-1, keepdims=True))

    def rounded(x):
        return dtypes.round_to(x, "bfloat16").astype(np.float32)

    x = rounded(normal(16, 256))
    stepwise = rounded(x / rounded(np.sqrt(rounded(rounded(x * x).mean(-1, keepdims=True)))))
    total = np.zeros((16, 1), np.float32)
    for column in np.tile(x * x, 16).T:
        total = rounded(total + column[:, None])
    kernels = rounded(formula(x)), stepwise, rounded(x / np.sqrt(total / 4096))
    for rounds_steps, passes in (False, [True, False, False]), (True, [True, True, False]):
        values, bound = tracked(formula, x, dtype="bfloat16", rounds_steps=rounds_steps)
        assert [(abs(y - values) <= bound).all() for y in kernels] == passes


@pytest.mark.parametrize(
    "formula",
    [
        lambda x, w, bias: x @ w + bias,
        lambda x, w, bias: bias - -2 * (x[:, :, None] * w).sum(1) * 0.5,
        lambda x, w, bias: sum(x[:, k, None] * w[k] for k in range(len(w))) + bias,
    ],
)
def test_a_sum_may_start_from_what_is_added_to_it(formula):
    x, w, bias = abs(normal(4, 512)) / 2**12, abs(normal(512, 8)) / 2**12, 1 + abs(normal(8))
    values, bound = tracked(formula, x, w, bias)
    found = bias
    for k in range(len(w)):
        found = found + x[:, k, None] * w[k]
    assert found.dtype == "float32"
    assert (abs(found - values) <= bound).all()
    assert (bound < 2**-14 * values).all()
