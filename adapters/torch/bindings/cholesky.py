"""PyTorch's apis for the Cholesky factor, and what is computed from one."""

from ...conventions.solvers import MATRIX_RHS, READS_BOTH_TRIANGLES
from ..spellings import LAPACK, bind_linalg, bind_linalg_ex, function_and_method

BINDINGS = [
    bind_linalg("cholesky", "cholesky", "a, upper={upper}", READS_BOTH_TRIANGLES, signals=True),
    bind_linalg_ex("cholesky", "cholesky", "a, upper={upper}", READS_BOTH_TRIANGLES),
    *function_and_method(
        "cholesky", "cholesky", ["a", "{upper}"], READS_BOTH_TRIANGLES, *LAPACK, out=True
    ),
    *function_and_method(
        "cholesky_solve",
        "cholesky_solve",
        ["b", "factor", "{upper}"],
        MATRIX_RHS,
        READS_BOTH_TRIANGLES,
        *LAPACK,
        out=True,
    ),
    *function_and_method(
        "cholesky_inverse",
        "cholesky_inverse",
        ["factor", "{upper}"],
        READS_BOTH_TRIANGLES,
        *LAPACK,
        out=True,
    ),
]
