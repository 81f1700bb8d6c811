"""JAX's apis for LU factors, and what is computed from them."""

from ...binding import VALID, Since, form, lenient
from ...conventions.solvers import ROW_ORDER, SWAPS
from ..spellings import (
    ADJOINT_ONLY,
    RHS_BROADCASTS,
    VECTOR_OR_FULL,
    bind_lax,
    bind_scipy,
    has_other_rank,
)

_LU_BROADCASTS = Since("0.10", RHS_BROADCASTS.reason, has_other_rank)
_ANY_INTEGER = lenient("takes any integers as pivots", "pivots-are-int32")
_UNPACKED = (
    "rows, size = lu.shape[-2], pivots.shape[-1]\n"
    "order = jax.lax.linalg.lu_pivots_to_permutation(pivots, rows)\n"
    "p = (order[..., None, :] == jnp.arange(rows)[:, None]).astype(lu.dtype)\n"
    "lower = jnp.tril(lu[..., :size], -1) + jnp.eye(rows, size, dtype=lu.dtype)\n"
    "p, lower, jnp.triu(lu[..., :size, :])"
)
_PERMUTED = (
    "p = jax.scipy.linalg.lu(a)[0].astype(a.dtype)\n"
    "permuted, upper = jax.scipy.linalg.lu(a, permute_l=True)\n"
    "p, p.mT @ permuted, upper"
)

BINDINGS = [
    bind_scipy("lu_factor", "lu_factor", "jax.scipy.linalg.lu_factor(a)", SWAPS),
    bind_lax(
        "lu_factor",
        "lu",
        form("plain", "jax.lax.linalg.lu(a)[:2]", SWAPS),
        form("permutation", "jax.lax.linalg.lu(a)[::2]", ROW_ORDER),
    ),
    # The permutation is real for a complex matrix, as SciPy's is.
    bind_scipy(
        "lu",
        "lu",
        "p, lower, upper = jax.scipy.linalg.lu(a)\np.astype(upper.dtype), lower, upper",
        form("permuted", _PERMUTED),
    ),
    bind_lax("lu_unpack", "lu_pivots_to_permutation", _UNPACKED, VALID),
    bind_scipy(
        "lu_solve",
        "lu_solve",
        lambda c: f"jax.scipy.linalg.lu_solve((lu, pivots), b, {2 if c.attrs.adjoint else 0})",
        form("transposed", "jax.scipy.linalg.lu_solve((lu.conj(), pivots), b, 1)", ADJOINT_ONLY),
        SWAPS,
        _ANY_INTEGER,
        lenient("broadcasts the pivots", "batch-dims-match"),
        VECTOR_OR_FULL,
        since=_LU_BROADCASTS,
    ),
]
