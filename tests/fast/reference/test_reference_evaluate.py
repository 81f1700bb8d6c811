"""What `evaluate` promises beyond the right elements: rounding, fresh results and refusals."""

import numpy as np
import pytest
from reference_samples import DISTINCT_RULES, evaluate_all, sampled_calls, valid_inputs

from opconform import reference
from opconform.reference import InvalidCall, dtypes, evaluate
from opconform.reference.op import OPS

SQUARE = np.ones((2, 2), np.float32)


def test_the_public_names():
    assert sorted(reference.__all__) == ["InvalidCall", "evaluate", "infer"]


@pytest.mark.parametrize("name", OPS)
@pytest.mark.thorough
def test_results_are_new_arrays_and_inputs_are_only_read(name):
    rng = np.random.default_rng(0)
    for dtype in "float64", "bfloat16", "int64":
        for call in sampled_calls(name, dtype, 6 if name in DISTINCT_RULES else 1):
            inputs = valid_inputs(rng, name, call)
            for x in inputs:
                x.flags.writeable = False
            results = evaluate_all(name, *inputs, **call.attrs)
            for i, result in enumerate(results):
                assert type(result) is np.ndarray, call
                assert result.flags.writeable, call
                assert not any(np.shares_memory(result, x) for x in (*inputs, *results[:i])), call


@pytest.mark.parametrize("name", [name for name in DISTINCT_RULES if OPS[name].takes_inputs])
@pytest.mark.thorough
def test_strides_and_byte_order_do_not_matter(name):
    rng = np.random.default_rng(0)
    for call in sampled_calls(name, "float32", 12):
        inputs = valid_inputs(rng, name, call)
        foreign = [x.astype(x.dtype.newbyteorder(), order="F") for x in inputs]
        both = (evaluate_all(name, *arrays, **call.attrs) for arrays in (foreign, inputs))
        for got, expected in zip(*both, strict=True):
            assert got.dtype == expected.dtype, call
            assert got.tobytes() == expected.tobytes(), call


@pytest.mark.parametrize("dtype", dtypes.INTEGERS)
def test_integers_wrap_around(dtype):
    info = np.iinfo(dtype)
    assert evaluate("trace", np.diag(np.array([info.max, 1], dtype))) == info.min
    assert evaluate("matmul", *np.full((2, 1), info.max, dtype)) == 1


def test_a_sum_of_booleans_is_their_or():
    assert evaluate("trace", np.eye(256, dtype=bool)).item() is True


@pytest.mark.parametrize("dtype", ["bfloat16", "float16", "float32"])
def test_a_sum_is_rounded_once(dtype):
    # Just above a tie: rounding any partial sum, or to float32 first, would lose the last term.
    spike = 2.0 ** dtypes.float_format(dtype).digits
    x = np.diag([spike, 1, 2.0**-20]).astype(dtype)
    assert float(evaluate("trace", x)) == spike + 2


def test_a_long_half_precision_sum_does_not_stall():
    assert float(evaluate("trace", np.eye(512).astype("bfloat16"))) == 512


def test_a_constant_is_rounded_once():
    x = np.zeros((1, 1), "bfloat16")
    assert float(evaluate("fill_diagonal", x, value=257 + 2.0**-20)[0, 0]) == 258
    assert evaluate("diagonal_fill", shape=[1, 1], value=0.1, dtype="float64").item() == 0.1


def test_an_integer_constant_keeps_every_digit():
    assert evaluate("diagonal_fill", shape=[1, 1], value=2**63 - 1).item() == 2**63 - 1


@pytest.mark.parametrize(
    ("value", "dtype"), [(None, "float32"), (2.5, "float32"), (2, "int64"), (True, "int64")]
)
def test_diagonal_fill_takes_its_type_from_the_value(value, dtype):
    assert evaluate("diagonal_fill", shape=[2, 2], value=value).dtype == dtype


def test_mixed_precision_gives_the_wider_type():
    got = evaluate("dot_general", np.array(3, "bfloat16"), np.float32(1 + 2.0**-20))
    assert (got.dtype, got.item()) == ("float32", 3 + 3 * 2.0**-20)


def test_the_corners_outside_a_tridiagonal_matrix_are_unread():
    diagonals = np.array([[2, np.nan], [1, 1], [np.nan, 3]])
    rhs = evaluate("tridiagonal_matmul", *diagonals[:, None], [[1.0], [10.0]])
    assert rhs.tolist() == [[21], [13]]
    assert evaluate("tridiagonal_solve", diagonals, rhs).tolist() == [[1], [10]]


@pytest.mark.parametrize(
    ("name", "inputs", "attrs", "constraint"),
    [
        ("trace", [], {}, "input-count"),
        ("trace", [SQUARE, SQUARE], {}, "input-count"),
        ("einsum", [], {"equation": ""}, "input-count"),
        ("trace", [[["a"]]], {}, "element-type-is-known"),
        ("trace", [SQUARE], {"ofset": 1}, "attribute-names"),
        ("fill_diagonal", [SQUARE], {}, "attribute-names"),
        ("trace", [SQUARE], {"offset": 1.0}, "attribute-type"),
        ("trace", [SQUARE], {"offset": True}, "attribute-type"),
        ("trace", [SQUARE], {"offset": None}, "attribute-type"),
        ("squeeze", [SQUARE], {"axes": "0"}, "attribute-type"),
        ("squeeze", [SQUARE], {"axes": [[0]]}, "attribute-type"),
        ("matrix_diag_part", [SQUARE], {"k": []}, "attribute-type"),
        ("matrix_diag_part", [SQUARE], {"k": [0, 0, 0]}, "attribute-type"),
        ("matrix_diag_part", [SQUARE], {"align": 1}, "attribute-type"),
        ("fill_diagonal", [SQUARE], {"value": "1"}, "attribute-type"),
        ("fill_diagonal", [SQUARE], {"value": 1, "wrap": 1}, "attribute-type"),
        ("eye", [], {"num_rows": 1, "dtype": "float"}, "attribute-type"),
        ("eye", [], {"num_rows": 1, "dtype": None}, "attribute-type"),
        ("eye", [], {"num_rows": 1, "dtype": {"a": 1}}, "attribute-type"),
        ("fill_diagonal", [SQUARE], {"value": 1j}, "value-fits-type"),
        ("fill_diagonal", [SQUARE], {"value": 1e39}, "value-fits-type"),
        ("fill_diagonal", [SQUARE], {"value": 10**5000}, "value-fits-type"),
        ("fill_diagonal", [[[1]]], {"value": 0.5}, "value-fits-type"),
        ("fill_diagonal", [[[1]]], {"value": np.nan}, "value-fits-type"),
        ("diagonal_fill", [], {"shape": [1, 1], "value": -1, "dtype": "u8"}, "value-fits-type"),
        ("diagonal_fill", [], {"shape": [1] * 99}, "rank-within-limit"),
        ("tridiagonal_solve", [np.ones((3, 2)), np.ones((2, 1))], {}, "matrix-is-invertible"),
        ("inv", [SQUARE], {}, "matrix-is-invertible"),
        ("matrix_power", [SQUARE], {"n": -1}, "matrix-is-invertible"),
        ("cholesky", [SQUARE], {}, "matrix-is-positive-definite"),
        ("svd", [SQUARE * np.inf], {}, "entries-are-finite"),
        ("det", [[[1]]], {}, "type-is-inexact"),
        ("svd", [np.ones((2, 3))], {"hermitian": True}, "matrix-is-square"),
        ("lu_unpack", [SQUARE, np.array([-1, 1], "int32")], {}, "pivots-name-rows"),
        ("lu_unpack", [SQUARE, [0, 1]], {}, "pivots-are-int32"),
        ("pinv", [SQUARE], {"rtol": -1}, "attribute-type"),
        ("vector_norm", [SQUARE], {"ord": np.nan}, "attribute-type"),
        ("matrix_norm", [SQUARE], {"ord": 3}, "attribute-type"),
    ],
)
def test_a_bad_call_is_refused_by_name(name, inputs, attrs, constraint):
    with pytest.raises(InvalidCall, match=f"^{constraint}: ") as refusal:
        evaluate(name, *inputs, **attrs)
    assert refusal.value.constraint == constraint


def test_attributes_may_be_numpy_values():
    got = evaluate("eye", num_rows=np.int8(1), batch_shape=np.array([2]), dtype=np.int16)
    assert (got.dtype, got.tolist()) == ("int16", [[[1]], [[1]]])


def test_an_unknown_op_suggests_the_nearest():
    with pytest.raises(ValueError, match="did you mean 'trace'"):
        evaluate("trcae", SQUARE)
