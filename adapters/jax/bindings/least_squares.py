"""JAX's apis for least squares, the pseudo-inverse and the rank."""

from ...binding import form, lenient, only, waive
from ...conventions.solvers import NO_ATOL, NOT_HERMITIAN, ONE_SYSTEM
from ..spellings import bind_numpy

BINDINGS = [
    bind_numpy(
        "lstsq",
        "lstsq",
        "jnp.linalg.lstsq(a, b, {rtol})[0]",
        ONE_SYSTEM,
        waive("it changes only the residuals, which are not compared", "numpy_resid"),
    ),
    bind_numpy(
        "pinv",
        "pinv",
        "jnp.linalg.pinv(a, {rtol}, {hermitian})",
        NO_ATOL,
        waive("it is an older name of rtol", "rcond"),
    ),
    bind_numpy(
        "matrix_rank",
        "matrix_rank",
        form(
            "plain",
            lambda c: (
                "jnp.linalg.matrix_rank(a)"
                if c.attrs.rtol is None
                else "jnp.linalg.matrix_rank(a, rtol={rtol})"
            ),
            NOT_HERMITIAN,
        ),
        form(
            "hermitian",
            "jnp.linalg.matrix_rank(a, rtol={rtol}, hermitian=True)",
            only("promises a Hermitian matrix", hermitian=True),
        ),
        NO_ATOL,
        waive("it is an older name of rtol", "tol"),
        lenient("gives a vector a rank", "input-is-matrix"),
    ),
]
