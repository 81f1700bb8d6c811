"""The error model accepts kernels that are inside it, and rejects ones that are subtly outside."""

import itertools

import numpy as np
import pytest

from opconform.properties.comparison import compare_values
from opconform.properties.filling import VALUE_CLASSES, fill_inputs, general, nonzero_integers
from opconform.reference import dtypes
from opconform.reference.bounds import accumulator, expect
from opconform.reference.derivatives import expect_gradient
from opconform.reference.op import OPS, Call, call


def symptoms(op_name, structure, kernel):
    """What the harness says of a NumPy kernel, over many value sets."""
    op, rng, found = OPS[op_name], np.random.default_rng(0), set()
    structure = op.complete(structure)
    dtype = op.result(structure).dtype
    for fill in VALUE_CLASSES:
        stacks = fill_inputs(rng, op, structure, [fill] * 6)
        with np.errstate(all="ignore"):
            observed = np.stack(
                [kernel(*inputs).astype(dtype) for inputs in zip(*stacks, strict=True)]
            )
            failure = compare_values(observed, expect(op, structure, stacks, 6, dtype))
        found |= {failure.symptom} if failure else set()
    return found


def terms(a, b, dtype=None):
    dtype = dtype or accumulator(a.dtype.name)
    return [np.outer(a[:, k].astype(dtype), b[k].astype(dtype)) for k in range(len(b))]


def pairwise(parts):
    half = len(parts) // 2
    return pairwise(parts[:half]) + pairwise(parts[half:]) if half else parts[0]


def in_order(parts):
    return list(itertools.accumulate(parts))[-1]


def flushed(x):
    if x.dtype == np.float16:
        return x
    return np.where(abs(x) < dtypes.float_format(x.dtype.name).smallest_normal, x.dtype.type(0), x)


CORRECT = {
    "forwards": lambda a, b: in_order(terms(a, b)),
    "backwards": lambda a, b: in_order(terms(a, b)[::-1]),
    "pairwise": lambda a, b: pairwise(terms(a, b)),
    "flushing": lambda a, b: flushed(in_order([flushed(t) for t in terms(flushed(a), flushed(b))])),
}


@pytest.mark.parametrize("kernel", CORRECT)
@pytest.mark.parametrize("dtype", dtypes.INEXACT)
def test_any_order_of_summation_passes(kernel, dtype):
    for length in 1, 2, 9, 257:
        assert symptoms("matmul", call(dtype, (3, length), (length, 4)), CORRECT[kernel]) == set()


def truncated(x):
    return (x.view(np.uint32) & 0xFFFF0000).view(np.float32)


@pytest.mark.parametrize(
    ("dtype", "kernel", "symptom"),
    [
        ("float64", lambda a, b: in_order(terms(a, b, "float32")), "imprecise"),
        ("float32", lambda a, b: truncated(a.copy()) @ b, "imprecise"),
        ("float16", lambda a, b: in_order(terms(a, b, "float16")), "imprecise"),
        ("bfloat16", lambda a, b: truncated(in_order(terms(a, b))), "imprecise"),
        ("float32", lambda a, b: in_order(terms(a, b)[:-1]), "wrong-values"),
        ("float32", lambda a, b: np.nan_to_num(a @ b), "wrong-values"),
        ("bfloat16", lambda a, b: np.zeros((3, 4)), "wrong-values"),
        ("complex64", lambda a, b: a.conj() @ b, "wrong-values"),
        ("int64", lambda a, b: a.astype(float) @ b, "wrong-values"),
        ("int8", lambda a, b: np.clip(a.astype(int) @ b, -128, 127), "wrong-values"),
    ],
)
def test_a_subtly_wrong_product_fails(dtype, kernel, symptom):
    assert symptom in symptoms("matmul", call(dtype, (3, 65), (65, 4)), kernel)


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        (np.tril, set()),
        (lambda x: np.tril(x) + 0, {"imprecise"}),
        (lambda x: np.tril(flushed(x)), {"imprecise"}),
        (lambda x: x * np.tri(4, 5, dtype=x.dtype), {"imprecise", "wrong-values"}),
    ],
)
def test_moved_data_is_compared_bit_for_bit(kernel, expected):
    assert symptoms("tril", call("float32", (4, 5)), kernel) == expected


@pytest.mark.parametrize("recipe", ["dominant", "needs-pivoting"])
@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64"])
def test_a_solve_goes_by_its_residual(recipe, dtype):
    op = OPS["tridiagonal_solve"]
    system = Call(call(dtype, (3, 9), (9, 2)).inputs, recipe=recipe)
    error = 1 + 300 * dtypes.float_format(dtype).roundoff

    def solve(diagonals, rhs):
        return np.linalg.solve(op.kind.matrix(diagonals, rhs), rhs)

    assert symptoms(op.name, system, solve) == set()
    assert symptoms(op.name, system, lambda *inputs: solve(*inputs) * error) == {"imprecise"}


def gradient(op, structure, index):
    rng = np.random.default_rng(1)
    point = [x[0] for x in fill_inputs(rng, op, structure, [nonzero_integers])]
    (cotangent,) = fill_inputs(rng, OPS["tril"], Call((op.result(structure),)), [general])
    return point, cotangent[0], expect_gradient(op, structure, point, cotangent, index)


def test_the_gradient_of_a_product_is_the_textbook_one():
    (_, b), cotangent, expected = gradient(OPS["matmul"], call("complex128", (2, 3), (3, 4)), 0)
    assert compare_values((cotangent @ b.conj().T)[None], expected) is None
    assert compare_values((cotangent @ b.T)[None], expected).symptom == "wrong-values"
    assert expected.bound.max() < 1e-12


def test_the_gradient_of_a_solve_is_the_textbook_one():
    op = OPS["tridiagonal_solve"]
    system = Call(call("complex128", (3, 4), (4, 2)).inputs, recipe="needs-pivoting")
    point, cotangent, expected = gradient(op, system, 0)
    matrix = op.kind.matrix(*point)
    dense = (
        -np.linalg.solve(matrix.conj().T, cotangent) @ np.linalg.solve(matrix, point[1]).conj().T
    )
    packed = np.array([[*dense.diagonal(1), 0], dense.diagonal(), [0, *dense.diagonal(-1)]])
    assert compare_values(packed[None], expected) is None
    assert compare_values(packed[None] * (1 + 1e-7), expected).symptom == "imprecise"


def test_a_dropped_term_shows_in_a_sum_too_long_for_any_bound():
    structure = call("bfloat16", (40,), (40,), (), equation="i,i,->")
    assert "wrong-values" in symptoms(
        "einsum",
        structure,
        lambda a, b, c: np.array(a[:-1].astype(float) @ b[:-1].astype(float) * float(c)),
    )
