"""TensorFlow's apis for LU factors, and what is computed from them."""

from ...binding import VALID, Form, Limit, form, lenient
from ...conventions.solvers import MATRIX_RHS, NEEDS_FULL_RANK, NO_ADJOINT, ROW_ORDER
from ...devices import is_gpu
from ..spellings import bind_linalg, bind_raw

GAPS = {
    "lu": "tf.linalg.lu gives packed factors, and is held to lu_factor",
    "lu_unpack": "TensorFlow has no api that gives P, L and U",
}

_SQUARE = Limit("takes square matrices", lambda c: c.rank < 2 or c.shapes[0][-2] == c.shapes[0][-1])
_UNCHECKED_PIVOTS = Limit(
    "permutes with tf.gather, which documents that it checks no index under XLA or on a GPU",
    lambda c: c.broken != "pivots-name-rows" or not (c.mode == "xla" or is_gpu(c.device)),
)


def _wide_order(api: str) -> Form:
    return form(
        "int64",
        f"tuple({api}(input=a, output_idx_type=tf.int64))",
        result_dtype=lambda dtype: "int64" if dtype == "int32" else dtype,
    )


BINDINGS = [
    bind_linalg(
        "lu_factor",
        "lu",
        "tuple(tf.linalg.lu(a))",
        _wide_order("tf.linalg.lu"),
        ROW_ORDER,
        _SQUARE,
        NEEDS_FULL_RANK,
    ),
    bind_raw(
        "lu_factor",
        "Lu",
        "tuple(<op>(input=a))",
        _wide_order("tf.raw_ops.Lu"),
        ROW_ORDER,
        _SQUARE,
        NEEDS_FULL_RANK,
    ),
    bind_linalg(
        "lu_solve",
        "lu_solve",
        form("plain", "tf.linalg.lu_solve(lu, pivots, b)", VALID),
        form("validated", "tf.linalg.lu_solve(lu, pivots, b, validate_args=True)"),
        ROW_ORDER,
        NO_ADJOINT,
        MATRIX_RHS,
        lenient("takes any integers as pivots", "pivots-are-int32"),
        lenient("broadcasts the pivots", "batch-dims-match"),
        lenient("does not check that the matrix is invertible", "matrix-is-invertible"),
        _UNCHECKED_PIVOTS,
    ),
]
