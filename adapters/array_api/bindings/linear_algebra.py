"""The standard's linear algebra, and its functions that only rearrange axes."""

from ...binding import CallSite, Limit, bind, form
from ...conventions.axes import ONE_AXIS, SWAPS_MATRIX_AXES
from ...conventions.diagonals import LAST_AXES, UNBATCHED
from ...conventions.dtypes import numpy_sum_type
from ...conventions.products import COUNTED_AXES
from ...conventions.solvers import (
    NO_ADJOINT,
    NO_ATOL,
    NOT_HERMITIAN,
    READS_BOTH_TRIANGLES,
    without_recipes,
)
from ..spellings import FLOATING, NUMERIC, linalg, standard

_FROM_THE_END = Limit("counts its axis from the end", lambda c: c.attrs.axis < 0)
_NOT_EMPTY = Limit("does not say what an empty norm is", lambda c: 0 not in c.shapes[0])
_FULL_RANK = without_recipes("leaves a matrix of lower rank open", "singular", "truncated")
_TWO_LISTS = "a, b, axes=({a_axes}, {b_axes})"
_DENSE = FLOATING, NOT_HERMITIAN


def _moved(c: CallSite) -> str:
    return f"xp.moveaxis(x, {{axes}}, {tuple(range(c.rank))})"


BINDINGS = [
    standard("reshape", "x, {shape}"),
    standard("matmul", "a, b", NUMERIC),
    linalg("matmul", "a, b", NUMERIC),
    standard(
        "tensordot",
        _TWO_LISTS,
        form("count", lambda c: f"xp.tensordot(a, b, axes={len(c.attrs.a_axes)})", COUNTED_AXES),
        NUMERIC,
    ),
    linalg("tensordot", _TWO_LISTS, NUMERIC),
    standard("vecdot", "a, b, axis={axis}", FLOATING, _FROM_THE_END),
    linalg("vecdot", "a, b, axis={axis}", FLOATING, _FROM_THE_END),
    linalg("cross", "a, b, axis={axis}", NUMERIC, _FROM_THE_END),
    linalg("outer", "a, b", NUMERIC),
    linalg("diagonal", "x, offset={offset}", LAST_AXES),
    linalg("trace", "x, offset={offset}", NUMERIC, LAST_AXES, result_dtype=numpy_sum_type),
    linalg("cholesky", "a, upper={upper}", FLOATING, READS_BOTH_TRIANGLES),
    *(linalg(op, "a", FLOATING) for op in ("det", "slogdet", "inv")),
    *(linalg(op, "a", FLOATING, READS_BOTH_TRIANGLES) for op in ("eigh", "eigvalsh")),
    *(linalg(op, "a", FLOATING) for op in ("eig", "eigvals")),
    linalg("matrix_power", "a, {n}", FLOATING),
    linalg("matrix_rank", "a, rtol={rtol}", *_DENSE, NO_ATOL),
    linalg("pinv", "a, rtol={rtol}", *_DENSE, NO_ATOL),
    linalg("matrix_norm", "a, ord={ord}, keepdims={keepdims}", FLOATING, _NOT_EMPTY),
    linalg("vector_norm", "x, ord={ord}, axis={axes}, keepdims={keepdims}", FLOATING, _NOT_EMPTY),
    linalg("qr", 'a, mode="complete" if {full_matrices} else "reduced"', FLOATING, _FULL_RANK),
    linalg("solve", "a, b", FLOATING, NO_ADJOINT),
    linalg("svd", "a, full_matrices={full_matrices}", *_DENSE),
    linalg("svdvals", "a", *_DENSE),
    *(standard(op, "x, k={k}") for op in ("tril", "triu")),
    standard("eye", "{num_rows}, {num_cols}, k={k}, dtype={dtype}", UNBATCHED),
    standard("squeeze", "x, {axes}"),
    standard(
        "expand_dims",
        "x, axis={axes}",
        form("one-axis", lambda c: f"xp.expand_dims(x, axis={c.attrs.axes[0]})", ONE_AXIS),
    ),
    standard("transpose", "x, {axes}", name="permute_dims"),
    standard("transpose", "x", SWAPS_MATRIX_AXES, name="matrix_transpose"),
    standard("transpose", "x", SWAPS_MATRIX_AXES, name="linalg.matrix_transpose"),
    bind("transpose", "xp.moveaxis", _moved),
]
