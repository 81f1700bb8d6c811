"""JAX's apis for Kronecker, outer, dot and cross products."""

from ...binding import bind, callee, form
from ...conventions.dtypes import PROMOTES
from ...conventions.products import FLATTENS, TWO_ENTRIES
from ..spellings import plain_and_precise, widening

BINDINGS = [
    bind("kron", "jax.numpy.kron", "jnp.kron(a, b)", PROMOTES),
    bind("outer", "jax.numpy.outer", "jnp.outer(a, b)", PROMOTES, FLATTENS),
    bind("outer", "jax.numpy.linalg.outer", "jnp.linalg.outer(a, b)", PROMOTES),
    *(
        bind(
            "vecdot",
            api,
            *plain_and_precise(callee(api), "a, b, axis={axis}"),
            widening(callee(api), "a, b, axis={axis}"),
            PROMOTES,
        )
        for api in ("jax.numpy.vecdot", "jax.numpy.linalg.vecdot")
    ),
    bind(
        "cross",
        "jax.numpy.cross",
        "jnp.cross(a, b, axis={axis})",
        form("three-axes", "jnp.cross(a, b, {axis}, {axis}, {axis})"),
        PROMOTES,
        TWO_ENTRIES,
    ),
    bind("cross", "jax.numpy.linalg.cross", "jnp.linalg.cross(a, b, axis={axis})", PROMOTES),
]
