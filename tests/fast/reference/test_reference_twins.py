"""The linear algebra ops against their index-loop twins, on every element type."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from index_loop_twins import TWINS, tabulate
from reference_samples import (
    DENSE,
    LINEAR_ALGEBRA,
    any_bits,
    calls_of_every_type,
    sampled_calls,
    whole_numbers,
)

from opconform.reference import dtypes, evaluate
from opconform.reference.accuracy.exact import Exact
from opconform.reference.accuracy.sums import Summed
from opconform.reference.op import OPS


def ops_judged_by(rule):
    return [name for name in LINEAR_ALGEBRA if isinstance(OPS[name].accuracy, rule)]


def as_bytes(x):
    return tabulate(x.shape, lambda *index: x[*index, ...].tobytes())


def as_numbers(x):
    return (x.astype(np.float64) if x.dtype.name == "bfloat16" else x).astype(object)


def wrapped(value, dtype):
    if dtype == "bool":
        return value != 0
    info = np.iinfo(dtype)
    return (value - info.min) % 2**info.bits + info.min


def test_every_op_has_a_twin():
    # Those of the dense ops are in test_reference_mpmath.py.
    assert set(TWINS) == {*LINEAR_ALGEBRA, "integer_matrix_power"} - set(DENSE)


@pytest.mark.parametrize("name", ops_judged_by(Exact))
def test_moves_copy_the_bits_that_the_twin_copies(name):
    rng = np.random.default_rng(0)
    for call in calls_of_every_type(name, 12):
        inputs = [any_bits(rng, shape.sizes, shape.dtype) for shape in call.inputs]
        dtype = inputs[0].dtype if inputs else call.attrs["dtype"]
        expected = TWINS[name](*map(as_bytes, inputs), **call.attrs)
        got = evaluate(name, *inputs, **call.attrs)
        assert (got.shape, got.dtype) == (expected.shape, dtype), call
        bits = [e if isinstance(e, bytes) else np.array(e, dtype).tobytes() for e in expected.flat]
        assert got.tobytes() == b"".join(bits), call


@pytest.mark.parametrize("name", [*ops_judged_by(Summed), "integer_matrix_power"])
def test_sums_equal_the_exact_sums_of_the_twin(name):
    rng = np.random.default_rng(0)
    for call in calls_of_every_type(name, 16):
        exact_type = call.inputs[0].dtype not in dtypes.INEXACT
        fill = any_bits if exact_type else whole_numbers
        inputs = [fill(rng, shape.sizes, shape.dtype) for shape in call.inputs]
        dtype = call.attrs.get("preferred_element_type") or call.inputs[0].dtype
        exact = TWINS[name](*map(as_numbers, inputs), **call.attrs)
        values = [wrapped(e, dtype) if exact_type else e for e in exact.flat]
        expected = np.array(values, dtype).reshape(exact.shape)
        got = evaluate(name, *inputs, **call.attrs)
        assert (got.shape, got.dtype) == (expected.shape, expected.dtype), call
        assert np.array_equal(got, expected), call


@pytest.mark.parametrize("recipe", ["dominant", "needs-pivoting"])
@pytest.mark.parametrize("dtype", dtypes.INEXACT)
def test_solve_is_the_exact_solution_rounded(dtype, recipe):
    rng = np.random.default_rng(0)
    form = dtypes.float_format(dtype)
    wide_roundoff = float(np.finfo(dtypes.widen(np.zeros(()), dtype).dtype).eps)
    for call in sampled_calls("tridiagonal_solve", dtype, 10, most_elements=40):
        call = replace(call, recipe=recipe)
        raw = [whole_numbers(rng, shape.sizes, dtype) for shape in call.inputs]
        inputs = OPS["tridiagonal_solve"].values.build(recipe, raw)
        exact = TWINS["tridiagonal_solve"](*map(as_numbers, inputs))
        got = evaluate("tridiagonal_solve", *inputs)
        assert (got.shape, got.dtype) == (exact.shape, dtype), call
        largest = max((abs(part) for pair in exact.flat for part in pair), default=0)
        slack = 16 * wide_roundoff * largest + form.smallest_subnormal
        for z, pair in zip(as_numbers(got).flat, exact.flat, strict=True):
            for part, right in zip((z.real, z.imag), pair, strict=True):
                assert abs(Fraction(part) - right) <= form.roundoff * abs(right) + slack, call
