"""TensorFlow's apis for least squares, the pseudo-inverse and the rank."""

from ...binding import Limit, form, only, waive
from ...conventions.dtypes import REAL_ONLY
from ...conventions.solvers import MATRIX_RHS, NO_ATOL, NOT_HERMITIAN, SAME_BATCH, without_recipes
from ..spellings import bind_linalg

_NO_CUTOFF = only("has no cutoff", rtol=None)
_NORMAL_EQUATIONS = without_recipes(
    "solves the normal equations, so needs their matrix to be well posed",
    *("ill-conditioned", "singular", "tiny", "huge"),
)
_ONE_TOLERANCE = Limit("has only an absolute tolerance", lambda c: c.attrs.rtol is None)

BINDINGS = [
    bind_linalg(
        "lstsq",
        "lstsq",
        form("plain", "tf.linalg.lstsq(a, b)", _NORMAL_EQUATIONS),
        form("orthogonal", "tf.linalg.lstsq(a, b, fast=False)"),
        waive("the op has no regularizer", "l2_regularizer"),
        _NO_CUTOFF,
        MATRIX_RHS,
        SAME_BATCH,
    ),
    bind_linalg(
        "pinv",
        "pinv",
        "tf.linalg.pinv(a, {rtol})",
        form("validated", "tf.linalg.pinv(a, {rtol}, validate_args=True)"),
        NO_ATOL,
        NOT_HERMITIAN,
        REAL_ONLY,
    ),
    bind_linalg(
        "matrix_rank",
        "matrix_rank",
        "tf.linalg.matrix_rank(a, {atol})",
        form("validated", "tf.linalg.matrix_rank(a, {atol}, validate_args=True)"),
        _ONE_TOLERANCE,
        NOT_HERMITIAN,
        REAL_ONLY,
        result_dtype=lambda dtype: "int32",
    ),
]
