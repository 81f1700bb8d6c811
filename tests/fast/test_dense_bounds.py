"""The dense ops' bounds pass every right answer and fail wrong ones."""

import itertools
import math
import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from opconform.adapters.workers.outcomes import Outcome
from opconform.properties.judging.comparison import compare
from opconform.reference import InvalidCall, dtypes, evaluate
from opconform.reference.calls import call
from opconform.reference.expressions import adjoint
from opconform.reference.inputs import matrices, recipes
from opconform.reference.inputs.sampling import Draw
from opconform.reference.op import OPS

DENSE = [name for name, op in OPS.items() if op.values.has_recipes]
FULL_PRECISION = ("float32", "float64", "complex64", "complex128")
ONE_OF_EACH = ("float32", "complex128")
SINGLE = {"float64": "float32", "complex128": "complex64"}


class Problem:
    """A call with value sets, from some or all of its recipes unless they are given."""

    def __init__(self, name, structure, only=None, stacks=None):
        self.op = op = OPS[name]
        self.call = structure = op.complete(structure)
        menu = op.values.recipes(structure, False)
        sets = [(recipe, maker) for recipe in only or menu for maker in menu[recipe]]
        self.stacks = stacks or op.values.from_recipes(np.random.default_rng(0), structure, sets)
        self.types = [shape.dtype for shape in op.results(structure)]
        self.expected = op.accuracy.expect(
            op, structure, self.stacks, len(self.stacks[0]), self.types
        )
        self.right = self.computed(self.stacks)

    def computed(self, stacks):
        return self.op.apply_all(stacks, self.call.attrs, len(stacks[0]))

    def verdict(self, *results):
        rounded = [dtypes.round_to(x, t) for x, t in zip(results, self.types, strict=True)]
        outcomes = [
            Outcome("returned", arrays=tuple(x[i, ...] for x in rounded))
            for i in range(len(rounded[0]))
        ]
        return compare(outcomes, self.expected, "cpu")

    def passes(self, *results):
        verdict = self.verdict(*results)
        return verdict.failure is None and verdict.compared > 0

    def broken(self, *results):
        """The result or the relation that is blamed."""
        failure = self.verdict(*results).failure
        assert failure is not None
        return failure.expectation.expression or "result"


def given(name, matrix, dtype, **attrs):
    stack = np.array([matrix], dtype)
    return Problem(name, call(dtype, stack.shape[1:], **attrs), stacks=[stack])


@cache
def sampled(name, dtype, count=5, empty=False):
    op, chance = OPS[name], random.Random(f"{name} {dtype}")
    calls = (op.draw(Draw(lambda _, n: chance.randrange(n), 9), dtype) for _ in range(9999))

    def fits(structure):
        counts = [math.prod(x.sizes) for x in structure.inputs]
        full = min(counts) > 0 and min(structure.inputs[0].sizes[-2:], default=0) > 1
        return max(counts) <= 100 and (not full if empty else full)

    found = list(itertools.islice(filter(fits, calls), count))
    assert len(found) == count
    return found


@pytest.mark.parametrize("name", DENSE)
@pytest.mark.thorough
def test_the_rounded_reference_passes_and_most_sets_are_decided(name):
    for dtype in dtypes.INEXACT:
        decided = undecided = 0
        for structure in *sampled(name, dtype)[:3], *sampled(name, dtype, 2, empty=True):
            problem = Problem(name, structure)
            verdict = problem.verdict(*problem.right)
            assert verdict.failure is None, (structure.identity, verdict.failure.message)
            if structure in sampled(name, dtype):
                decided, undecided = decided + verdict.compared, undecided + verdict.undecided
        # Half precision has too few digits for most of these bounds.
        assert dtype not in FULL_PRECISION or decided > 2 * undecided, dtype


@pytest.mark.parametrize("dtype", FULL_PRECISION)
@pytest.mark.parametrize("name", DENSE)
def test_an_error_of_one_percent_in_any_result_fails(name, dtype):
    for structure in sampled(name, dtype)[:3]:
        problem = Problem(name, structure, [recipes.ORDINARY])
        for i, x in enumerate(problem.right):
            results = list(problem.right)
            results[i] = x - 1 if x.dtype.kind == "i" else x * 1.01
            assert problem.verdict(*results).failure, (structure.identity, i)


@pytest.mark.parametrize("dtype", SINGLE)
@pytest.mark.parametrize("name", sorted(set(DENSE) - {"matrix_rank"}))
def test_computing_doubles_in_singles_is_imprecise(name, dtype):
    def narrowed(arrays):
        return [x.astype(SINGLE.get(x.dtype.name, x.dtype)) for x in arrays]

    # The zeroth power and a count of entries have no digits to lose.
    calls = [c for c in sampled(name, dtype) if 0 not in (c.attrs.get("n"), c.attrs.get("ord"))]
    assert calls
    for structure in calls[:3]:
        problem = Problem(name, structure, [recipes.ORDINARY])
        failure = problem.verdict(*narrowed(problem.computed(narrowed(problem.stacks)))).failure
        assert failure, structure.identity
        # Unpacking only moves entries, so any change is a wrong value.
        assert failure.symptom == ("wrong-values" if name == "lu_unpack" else "imprecise"), (
            structure.identity,
            failure.message,
        )


@pytest.mark.parametrize("dtype", SINGLE)
def test_a_rank_that_is_found_in_singles_is_wrong(dtype):
    problem = Problem("matrix_rank", call(dtype, (4, 3)), ["ill-conditioned"])
    assert problem.broken(*problem.computed([problem.stacks[0].astype(SINGLE[dtype])])) == "result"


@pytest.mark.parametrize("name", sorted(set(DENSE) - {"vector_norm"}))
def test_an_entry_is_declared_unread_exactly_where_it_changes_no_result(name):
    op, rng = OPS[name], np.random.default_rng(0)

    def outcome(structure, stacks):
        try:
            return [x.tobytes() for x in op.apply_all(stacks, structure.attrs, 1)]
        except InvalidCall as refusal:
            return refusal.constraint

    # A zeroth power reads nothing, but does not say so.
    for structure in [c for c in sampled(name, "float64") if c.attrs.get("n") != 0][:3]:
        maker = op.values.recipes(structure, False)[recipes.ORDINARY][2]
        first, *rest = op.values.from_recipes(rng, structure, [(recipes.ORDINARY, maker)])
        plain, unread = outcome(structure, [first, *rest]), op.values.unread(structure)
        for i, j in np.ndindex(first.shape[-2:]):
            poisoned = first.copy()
            poisoned[..., i, j] = np.nan
            same = outcome(structure, [poisoned, *rest]) == plain
            assert same == (unread is not None and unread[i, j]), (structure.identity, i, j)


def phases(like, dtype):
    """A factor of size one for each column, and never 1 itself."""
    turns = np.random.default_rng(1).uniform(1, 5, (*like.shape[:-2], 1, like.shape[-1]))
    if dtype in dtypes.COMPLEX:
        return np.exp(1j * turns)
    return np.where((turns < 3) | (np.arange(like.shape[-1]) == 0), -1, 1)


def rotation(size, dtype):
    return matrices.orthogonal(np.random.default_rng(2), (size, size), dtype)


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("sizes", [(2, 5, 3), (3, 4)])
@pytest.mark.parametrize("dtype", ONE_OF_EACH)
def test_the_phases_of_columns_are_free_in_pairs(dtype, sizes, full):
    problem = Problem("qr", call(dtype, sizes, full_matrices=full))
    q, r = problem.right
    turn = phases(q, dtype)
    assert problem.passes(q * turn, adjoint(turn) * r)
    assert problem.broken(q * turn, r) == "q @ r"

    problem = Problem("svd", call(dtype, sizes, full_matrices=full))
    u, s, vh = problem.right
    turn = phases(max(u, vh, key=lambda x: x.size), dtype)
    turn = np.concatenate([turn, turn], -1)
    turned = u * turn[..., : u.shape[-1]]
    assert problem.passes(turned, s, adjoint(turn[..., : vh.shape[-2]]) * vh)
    assert "* s" in problem.broken(turned, s, vh)


@pytest.mark.parametrize("dtype", ONE_OF_EACH)
def test_the_phase_of_an_eigenvector_is_free(dtype):
    problem = Problem("eigh", call(dtype, (2, 4, 4)))
    w, v = problem.right
    assert problem.passes(w, v * phases(v, dtype))


@pytest.mark.parametrize("dtype", ONE_OF_EACH)
def test_a_basis_is_free_only_within_a_repeated_eigenspace(dtype):
    basis = rotation(4, dtype)
    matrix = basis * [3, 3, 1, 1] @ adjoint(basis)
    within, across = (np.eye(4, dtype=basis.dtype) for _ in range(2))
    within[:2, :2] = across[1:3, 1:3] = rotation(2, dtype)

    problem = given("eigh", matrix, dtype)
    w, v = problem.right
    assert problem.passes(w, v @ within)
    assert "* w" in problem.broken(w, v @ across)

    problem = given("svd", matrix, dtype)
    u, s, vh = problem.right
    assert problem.passes(u @ within, s, adjoint(within) @ vh)
    assert "* s" in problem.broken(u @ across, s, adjoint(across) @ vh)


@pytest.mark.parametrize("dtype", ONE_OF_EACH)
@pytest.mark.parametrize("name", ["qr", "svd"])
def test_the_extra_columns_of_a_full_factor_may_be_any_that_are_orthonormal(name, dtype):
    problem = Problem(name, call(dtype, (5, 3), full_matrices=True))
    factor, *rest = problem.right

    def with_extra(columns):
        return np.concatenate([factor[..., :3], columns], -1), *rest

    extra = factor[..., 3:]
    assert problem.passes(*with_extra(extra @ rotation(2, dtype)))
    for wrong in 0 * extra, factor[..., :2], extra[..., [0, 0]], extra + 0.01 * factor[..., :2]:
        assert problem.broken(*with_extra(wrong)) in ("adjoint(q) @ q", "adjoint(u) @ u")


def eliminated(name, a, order, **attrs):
    """The results of an elimination that takes the rows in this order, and swaps no more."""
    packed = np.array(a, complex if np.iscomplexobj(a) else float)[order]
    for k in range(len(packed)):
        packed[k + 1 :, k] /= packed[k, k]
        packed[k + 1 :, k + 1 :] -= np.outer(packed[k + 1 :, k], packed[k, k + 1 :])
    unit = np.eye(len(packed))
    if name == "lu":
        results = unit[:, order], np.tril(packed, -1) + unit, np.triu(packed)
    else:
        # The orders here swap at most one pair.
        results = packed, order if attrs["permutation"] else np.maximum(order, range(len(order)))
    return [np.array([x]) for x in results]


LU_FORMS = [("lu", {}), ("lu_factor", {"permutation": False}), ("lu_factor", {"permutation": True})]


@pytest.mark.parametrize("dtype", ONE_OF_EACH)
@pytest.mark.parametrize(("name", "attrs"), LU_FORMS)
def test_a_tied_pivot_is_free_and_a_smaller_one_is_not(name, attrs, dtype):
    tied = [[2, 1, 0], [-2, 5, 1], [1, 1, 7]]
    problem = given(name, tied, dtype, **attrs)
    assert problem.passes(*eliminated(name, tied, [0, 1, 2], **attrs))
    assert problem.passes(*eliminated(name, tied, [1, 0, 2], **attrs))

    small_first = [[1, 1, 0], [-2, 5, 1], [1, 1, 7]]
    problem = given(name, small_first, dtype, **attrs)
    assert problem.passes(*eliminated(name, small_first, [1, 0, 2], **attrs))
    assert "np.maximum(abs(" in problem.broken(*eliminated(name, small_first, [0, 1, 2], **attrs))


@pytest.mark.parametrize(("name", "attrs"), LU_FORMS)
def test_a_complex_pivot_may_be_chosen_by_the_sum_of_its_parts(name, attrs):
    matrix = [[3 + 3j, 1], [5, 4]]
    problem = given(name, matrix, "complex64", **attrs)
    assert problem.passes(*eliminated(name, matrix, [0, 1], **attrs))
    assert problem.passes(*eliminated(name, matrix, [1, 0], **attrs))


@pytest.mark.parametrize("permutation", [False, True])
@pytest.mark.parametrize("sizes", [(1, 1), (4, 4), (5, 2), (2, 5)])
def test_pivots_that_count_from_one_fail(sizes, permutation):
    problem = Problem("lu_factor", call("float32", sizes, permutation=permutation))
    packed, pivots = problem.right
    assert "pivots" in problem.broken(packed, pivots + 1)


@pytest.mark.parametrize("permutation", [False, True])
@pytest.mark.parametrize("matrix", [[[4, 1], [1, 4]], [[1, 4], [4, 1]]], ids=["kept", "swapped"])
def test_a_last_pivot_that_names_no_row_fails(matrix, permutation):
    # The last step swaps nothing, so only the range of the pivots is at fault.
    problem = given("lu_factor", matrix, "float32", permutation=permutation)
    packed, pivots = problem.right
    for last in 2, -1:
        assert "pivots" in problem.broken(packed, np.array([[pivots[0, 0], last]]))


@pytest.mark.parametrize("dtype", ONE_OF_EACH)
def test_a_spectrum_in_the_wrong_order_fails_though_it_reconstructs(dtype):
    structure = call(dtype, (3, 3))
    for name in "svdvals", "eigvalsh":
        problem = Problem(name, structure)
        assert not problem.passes(problem.right[0][..., ::-1])
    problem = Problem("svd", structure)
    u, s, vh = problem.right
    assert not problem.passes(u[..., ::-1], s[..., ::-1], vh[..., ::-1, :])
    problem = Problem("eigh", structure)
    assert not problem.passes(*(x[..., ::-1] for x in problem.right))


@pytest.mark.parametrize("dtype", ONE_OF_EACH)
def test_order_and_sign_are_exact_even_inside_the_bound(dtype):
    nudge = 4 * dtypes.float_format(dtype).roundoff
    for name, right in ("svdvals", [1 + nudge, 1]), ("eigvalsh", [1, 1 + nudge]):
        problem = given(name, np.eye(2), dtype)
        assert problem.passes(np.array([right]))
        assert "np.diff" in problem.broken(np.array([right[::-1]]))
    problem = given("svdvals", np.diag([1, 0]), dtype)
    assert problem.passes(np.array([[1, nudge]]))
    assert "np.minimum" in problem.broken(np.array([[1, -nudge]]))


@pytest.mark.parametrize("dtype", ONE_OF_EACH)
def test_a_negative_singular_value_fails_though_it_reconstructs(dtype):
    problem = Problem("svd", call(dtype, (4, 3)))
    u, s, vh = problem.right
    assert not problem.passes(u * [1, 1, -1], s * [1, 1, -1], vh)


@pytest.mark.parametrize("dtype", ONE_OF_EACH)
def test_an_r_that_is_not_triangular_fails_though_it_reconstructs(dtype):
    problem = Problem("qr", call(dtype, (4, 3)), [recipes.ORDINARY])
    (q, r), turn = problem.right, rotation(3, dtype)
    assert problem.broken(q @ turn, adjoint(turn) @ r) == "np.tril(r, -1)"
    assert problem.broken(q, r + 1e-30 * np.eye(3, k=-2)) == "np.tril(r, -1)"


@pytest.mark.parametrize("upper", [False, True])
@pytest.mark.parametrize(
    ("dtype", "turn"), [("float32", -1), ("complex128", -1), ("complex64", 1j)]
)
def test_a_cholesky_factor_needs_a_positive_diagonal_and_one_triangle(dtype, turn, upper):
    problem = Problem("cholesky", call(dtype, (3, 3), upper=upper), [recipes.ORDINARY])
    (factor,), turns = problem.right, np.array([[1, turn, 1]])
    assert "np.diagonal" in problem.broken(factor * (turns.T if upper else turns))
    left_over = problem.stacks[0] * problem.op.values.unread(problem.call)
    assert problem.broken(factor + left_over).startswith("np.tri")


def test_junk_is_finite_and_then_not_and_lies_only_where_nothing_is_read():
    problem = Problem("cholesky", call("float32", (3, 3)), [recipes.JUNK])
    (finite, poisoned), above = problem.stacks[0], ~np.tri(3, dtype=bool)
    assert np.array_equal(finite == 7, above)
    assert np.array_equal(np.isnan(poisoned), above)


@pytest.mark.parametrize("name", ["svdvals", "qr", "cholesky", "det", "matrix_rank"])
def test_a_case_that_zeros_would_pass_does_not_count_as_compared(name):
    problem = Problem(name, call("bfloat16", (5, 5)), only=[recipes.ORDINARY])
    verdict = problem.verdict(*map(np.zeros_like, problem.right))
    assert verdict.failure is not None or verdict.compared == 0


def test_a_doubtful_rank_is_still_at_least_the_values_that_surely_count():
    problem = given("matrix_rank", np.full((3, 3), 2.0), "float32")
    assert [rank for rank in range(-1, 5) if problem.passes(np.array([rank]))] == [1, 2, 3]


def test_a_least_squares_kernel_that_ignores_its_cutoff_fails():
    problem = Problem("lstsq", call("float64", (3, 3), (3, 1), rtol=2.0**-10))
    assert problem.broken(*problem.op.apply_all(problem.stacks, {"rtol": None}, 0)) == "result"


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_a_result_that_only_just_fits_a_double_may_round_to_zero(dtype):
    problem = given("matrix_exp", [[-743.79]], dtype)
    assert problem.verdict(np.zeros((1, 1, 1))).failure is None
    assert problem.broken(np.full((1, 1, 1), 1e-30)) == "result"


def test_a_half_norm_that_fits_may_not_overflow():
    problem = given("vector_norm", [240, 320], "float16")
    assert problem.passes(np.array([400.0]))
    assert problem.verdict(np.array([np.inf])).failure.symptom == "wrong-values"
    assert "huge" in problem.op.values.recipes(problem.call, False)


@pytest.mark.parametrize("dtype", ONE_OF_EACH)
def test_the_order_of_eigenpairs_is_free_and_each_must_come_once(dtype):
    problem = given("eig", [[1, 5, 0], [-1, 2, 3], [0, 1, 7]], dtype)
    w, v = problem.right
    assert problem.passes(w[..., ::-1], v[..., ::-1] * phases(v, "complex64"))
    assert "np.prod" in problem.broken(w[..., [0, 0, 2]], v[..., [0, 0, 2]])
    assert "given @ v" in problem.broken(w[..., ::-1], v)
    assert "norm" in problem.broken(w, 2 * v)


def test_the_eigenvalues_of_a_defective_matrix_may_move_by_a_root_of_the_roundoff():
    problem = given("eigvals", [[1, 1], [0, 1]], "float32")
    assert problem.passes(np.array([[1 + 2**-12, 1 - 2**-12]]))
    assert not problem.passes(np.array([[1 + 2**-12, 1 + 2**-12]]))


@pytest.mark.parametrize("name", ["det", "solve", "eigh", "cholesky", "lstsq", "vector_norm"])
@pytest.mark.parametrize(("recipe", "dtype"), [("integers", "int32"), ("bytes", "int8")])
def test_a_recipe_for_integers_survives_the_conversion(name, recipe, dtype):
    for structure in sampled(name, "float32"):
        problem = Problem(name, replace(structure, recipe=recipe))
        assert all(np.array_equal(x, x.astype(dtype)) for x in problem.stacks)
        assert problem.passes(*problem.right)


@pytest.mark.parametrize("sizes", [(0, 3), (3, 0)])
@pytest.mark.parametrize("order", [1, 2, math.inf])
def test_a_positive_order_of_an_empty_matrix_is_zero(sizes, order):
    assert evaluate("matrix_norm", np.zeros(sizes), ord=order) == 0
    assert evaluate("vector_norm", np.zeros(sizes), ord=order) == 0
    with pytest.raises(InvalidCall, match="norm-has-entries"):
        evaluate("matrix_norm", np.zeros(sizes), ord=-order)
