"""Reductions, scans and segment ops against loops, and their bounds against wrong kernels."""

import itertools
import math
import statistics

import numpy as np
import pytest
from reference_samples import sampled_calls, valid_inputs

from opconform.reference import dtypes, evaluate
from opconform.reference.calls import call as make_call
from opconform.reference.op import OPS
from opconform.reference.parts import WantedDerivative


def _mean(terms):
    return math.fsum(terms) / len(terms) if terms else math.nan


def _variance(terms, correction):
    freedom = len(terms) - correction
    return statistics.pvariance(terms) * len(terms) / freedom if freedom > 0 else math.nan


def _log_of_sum(terms, weights=None):
    total = math.fsum(
        w * math.exp(t) for t, w in zip(terms, weights or [1] * len(terms), strict=True)
    )
    return math.log(total) if total else -math.inf


def _area(heights, places):
    steps = itertools.pairwise(zip(places, heights, strict=True))
    return math.fsum((b - a) * (first + second) / 2 for (a, first), (b, second) in steps)


def _numbers(terms):
    return [term for term in terms if not math.isnan(term)]


OF_TERMS = {
    "sum": math.fsum,
    "nansum": lambda terms: math.fsum(_numbers(terms)),
    "prod": math.prod,
    "max": max,
    "min": min,
    "ptp": lambda terms: max(terms) - min(terms),
    "all": all,
    "any": any,
    "count_nonzero": lambda terms: sum(map(bool, terms)),
    "mean": _mean,
    "nanmean": lambda terms: _mean(_numbers(terms)),
    "var": _variance,
    "std": lambda terms, correction: math.sqrt(_variance(terms, correction)),
    "logsumexp": _log_of_sum,
    "weighted_logsumexp": _log_of_sum,
    "average": lambda terms, weights: statistics.fmean(terms, weights),
    "trapezoid": lambda terms, dx: _area(terms, [dx * i for i in range(len(terms))]),
    "uneven_trapezoid": _area,
}


def _cases(name):
    rng = np.random.default_rng(0)
    for call in sampled_calls(name, "float64", 20, most_elements=60):
        inputs = valid_inputs(rng, name, call)
        if name.startswith("nan"):
            inputs = [np.where(inputs[0] == 1, np.nan, inputs[0])]
        yield inputs, call.attrs


def _assert_close(found, expected):
    np.testing.assert_allclose(np.ravel(found) * 1.0, np.ravel(expected) * 1.0, 1e-12, 1e-12)


@pytest.mark.parametrize("name", OF_TERMS)
def test_a_reduction_agrees_with_a_loop(name):
    for inputs, attrs in _cases(name):
        x = inputs[0]
        named = attrs.get("axes", [attrs.get("axis")])
        axes = range(x.ndim) if named is None else [axis % x.ndim for axis in named]
        kept = [axis for axis in range(x.ndim) if axis not in axes]
        groups = {place: [] for place in np.ndindex(*(x.shape[axis] for axis in kept))}
        for index in np.ndindex(x.shape):
            groups[tuple(index[axis] for axis in kept)].append(index)
        options = {key: attrs[key] for key in ("correction", "dx") if key in attrs}
        expected = [
            OF_TERMS[name](
                *([float(y[i if y.ndim == x.ndim else i[axes[0]]]) for i in group] for y in inputs),
                **options,
            )
            for group in groups.values()
        ]
        _assert_close(evaluate(name, *inputs, **attrs), expected)


@pytest.mark.parametrize(
    ("name", "twin"),
    [("cumulative_sum", math.fsum), ("cumulative_prod", math.prod), ("logcumsumexp", _log_of_sum)],
)
def test_a_scan_agrees_with_reductions_of_slices(name, twin):
    for (x,), attrs in _cases(name):
        found = np.moveaxis(evaluate(name, x, **attrs), attrs["axis"], -1)
        x, step = np.moveaxis(x, attrs["axis"], -1), -1 if attrs["reverse"] else 1
        lengths = range(x.shape[-1] + 1)
        if not attrs.get("include_initial"):
            lengths = lengths[:-1] if attrs["exclusive"] else lengths[1:]
        for place in np.ndindex(x.shape[:-1]):
            line = x[place].tolist()[::step]
            _assert_close(found[place], [twin(line[:length]) for length in lengths][::step])


def test_differences_have_binomial_coefficients():
    for (x,), attrs in _cases("diff"):
        found, n = np.moveaxis(evaluate("diff", x, **attrs), attrs["axis"], 0), attrs["n"]
        x = np.moveaxis(x, attrs["axis"], 0)
        assert len(found) == max(len(x) - n, 0)
        for i, row in enumerate(found):
            terms = ((-1) ** (n - k) * math.comb(n, k) * x[i + k] for k in range(n + 1))
            _assert_close(row, sum(terms))


@pytest.mark.parametrize("name", ["sum", "prod", "mean", "max", "min"])
def test_segments_agree_with_a_loop(name):
    for (x, ids), attrs in _cases(f"segment_{name}"):
        found = evaluate(f"segment_{name}", x, ids, **attrs)
        end = {"identity": math.inf, "finite": np.finfo(float).max}.get(attrs.get("empty"), 0)
        mean = math.nan if attrs.get("empty_is_nan") else 0
        empty = {"sum": 0, "prod": 1, "mean": mean, "max": -end, "min": end}[name]
        for segment, *rest in np.ndindex(found.shape):
            terms = [x[(row, *rest)] for row in range(len(x)) if ids[row] == segment]
            expected = OF_TERMS[name](terms) if terms else empty
            assert found[(segment, *rest)] == pytest.approx(expected, nan_ok=True)


def test_bincount_agrees_with_counting():
    for (ids,), attrs in _cases("bincount"):
        expected = [ids.tolist().count(each) for each in range(attrs["length"])]
        assert evaluate("bincount", ids, **attrs).tolist() == expected


def test_integers_wrap_in_the_type_that_is_asked_for():
    x = np.array([100, 100, 100], "int8")
    assert evaluate("sum", x).item() == 300 - 256
    assert evaluate("sum", x, dtype="int32").item() == 300
    assert evaluate("prod", x, dtype="float32").item() == 1e6
    assert evaluate("ptp", np.array([-128, 127], "int8")).item() == -1


def test_the_variance_of_complex_numbers_is_real():
    found = evaluate("var", np.array([1 + 2j, 3 - 2j], "complex64"))
    assert (found.dtype.name, found.item()) == ("float32", 5)


@pytest.mark.parametrize("dtype", dtypes.FLOATS)
@pytest.mark.parametrize("name", ["max", "min"])
def test_an_extreme_keeps_a_nan_from_any_place(name, dtype):
    for x in itertools.permutations([1, math.nan, -1]):
        assert math.isnan(evaluate(name, np.array(x, dtype)))


@pytest.mark.parametrize(("name", "sign"), [("max", 1), ("min", -1)])
def test_the_shares_of_a_tangent_at_a_tie_add_up_to_one(name, sign):
    op, x, tangent = OPS[name], np.float32([[2, 0, 2, 2]]) * sign, np.float32([[3, 9, 4, 5]])
    call = op.complete(make_call("float32", (4,)))
    wanted = WantedDerivative("forward", (0,), op.result(call))
    (expected,) = op.derivatives.expect(op, call, wanted, [x], [tangent])

    def allows(shares):
        return abs(tangent @ shares - expected.values) <= expected.bound

    assert all(map(allows, [(1, 0, 0, 0), (0, 0, 0, 1), (1 / 3, 0, 1 / 3, 1 / 3)]))
    assert not any(map(allows, [(0, 0, 0, 0), (1, 0, 1, 1), (0.5, 0, 0.5, 0.5)]))


def _passes(name, x, kernel, **attrs):
    op, dtype = OPS[name], x.dtype.name
    call = op.complete(make_call(dtype, x.shape, **attrs))
    (expected,) = op.accuracy.expect(op, call, [x[np.newaxis]], 1, [dtype])
    assert expected.telling.all()
    error = abs(np.asarray(kernel(x)).astype(dtype).astype(float) - expected.values[0])
    return bool((error <= expected.bound[0]).all())


def _in_single(x):
    return x.astype("float32")


@pytest.mark.parametrize(("dtype", "length"), [("bfloat16", 300), ("float16", 70_001)])
def test_a_long_sum_must_not_be_added_up_in_a_half_type(dtype, length):
    x = np.full(length, 0.11, dtype)
    assert _passes("sum", x, lambda x: _in_single(x).cumsum()[-1])
    assert not _passes("sum", x, lambda x: x.cumsum()[-1])
    assert _passes("mean", x, lambda x: _in_single(x).cumsum()[-1] / length)
    assert not _passes("mean", x, lambda x: _in_single(x).sum() / np.ones_like(x).cumsum()[-1])


def test_a_variance_must_survive_a_large_mean():
    x = _in_single(1000 + np.random.default_rng(0).standard_normal(20))
    assert _passes("var", x, lambda x: ((x - x.mean()) ** 2).mean())
    assert not _passes("var", x, lambda x: (x * x).mean() - x.mean() ** 2)


def test_a_long_product_keeps_a_tight_bound():
    x = np.array([*[-1] * 4000, 3, 0.75], "bfloat16")
    assert _passes("prod", x, lambda x: x.prod())
    assert not _passes("prod", x, lambda x: x[:-1].prod())
