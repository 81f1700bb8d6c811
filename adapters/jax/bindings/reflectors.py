"""JAX's apis for products of Householder reflectors."""

from ...binding import VALID, form
from ..spellings import bind_lax

_ORMQR = (
    "identity = jnp.zeros_like(a) + jnp.eye(*a.shape[-2:], dtype=a.dtype)\n"
    "jax.lax.linalg.ormqr(a, tau, identity"
)

BINDINGS = [
    bind_lax(
        "householder_product", "householder_product", "jax.lax.linalg.householder_product(a, tau)"
    ),
    bind_lax(
        "householder_product",
        "ormqr",
        f"{_ORMQR})",
        form("right", f"{_ORMQR}.mT, left=False, transpose=True).mT.conj()"),
        VALID,
    ),
]
