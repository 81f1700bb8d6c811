"""JAX's apis for solving linear systems."""

from ...binding import CallSite, Limit, form
from ...conventions.solvers import (
    EQUAL_BATCHES,
    MATRIX_RHS,
    NO_ADJOINT,
    ONE_VECTOR,
    RHS_IS_NO_VECTORS,
    SAME_BATCH,
)
from ..spellings import (
    ADJOINT_ONLY,
    RHS_BROADCASTS,
    TRIANGLE_BROADCASTS,
    VECTOR_OR_FULL,
    bind_lax,
    bind_numpy,
    bind_scipy,
)

GAPS = {"banded_triangular_solve": "JAX has no banded solver but the tridiagonal one"}

_SCIPY_TRIANGULAR = "jax.scipy.linalg.solve_triangular({}, b, {}, {{lower}}, {{unit_diagonal}})"
_LAX_FLAGS = "lower={lower}, unit_diagonal={unit_diagonal}"


def _assuming(c: CallSite) -> str:
    kind = "sym" if c.attrs.symmetric else "pos" if c.attrs.definite else "her"
    return f'jax.scipy.linalg.solve(a, b, {not c.attrs.upper}, assume_a="{kind}")'


BINDINGS = [
    bind_numpy(
        "solve", "solve", "jnp.linalg.solve(a, b)", NO_ADJOINT, signals=True, since=RHS_BROADCASTS
    ),
    bind_numpy(
        "solve",
        "tensorsolve",
        "jnp.linalg.tensorsolve(a, b)",
        form("axes", "jnp.linalg.tensorsolve(a.T, b, axes=(0,))"),
        NO_ADJOINT,
        ONE_VECTOR,
    ),
    bind_scipy(
        "solve",
        "solve",
        "jax.scipy.linalg.solve(a, b)",
        # Its docstring still has batches of vectors, which JAX 0.5 dropped on purpose.
        RHS_IS_NO_VECTORS,
        NO_ADJOINT,
        signals=True,
        since=RHS_BROADCASTS,
    ),
    bind_scipy(
        "triangular_solve",
        "solve_triangular",
        lambda c: _SCIPY_TRIANGULAR.format("a", 2 if c.attrs.adjoint else 0),
        form("transposed", _SCIPY_TRIANGULAR.format("a.conj()", 1), ADJOINT_ONLY),
        VECTOR_OR_FULL,
        since=TRIANGLE_BROADCASTS,
    ),
    bind_lax(
        "triangular_solve",
        "triangular_solve",
        "jax.lax.linalg.triangular_solve(a, b, left_side=True, "
        f"transpose_a={{adjoint}}, conjugate_a={{adjoint}}, {_LAX_FLAGS})",
        form(
            "right",
            lambda c: (
                "jax.lax.linalg.triangular_solve(a, b.mT, "
                f"transpose_a={not c.attrs.adjoint}, conjugate_a={{adjoint}}, {_LAX_FLAGS}).mT"
            ),
        ),
        MATRIX_RHS,
        EQUAL_BATCHES,
    ),
    bind_scipy(
        "hermitian_solve",
        "solve",
        _assuming,
        Limit(
            "does not broadcast batches for a definite matrix",
            lambda c: not c.attrs.definite or SAME_BATCH.allows(c),
        ),
        RHS_IS_NO_VECTORS,
        since=RHS_BROADCASTS,
    ),
]
