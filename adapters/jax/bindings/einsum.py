"""JAX's apis for Einstein summation."""

from ...binding import bind, form, waive
from ...conventions.dtypes import PROMOTES
from ...conventions.products import STRETCHES_LABELS, SUMS_ELLIPSIS, WELL_FORMED, sublists
from ..spellings import plain_and_precise, widening

BINDINGS = [
    bind(
        "einsum",
        "jax.numpy.einsum",
        *plain_and_precise("jnp.einsum", "{equation}, {inputs}"),
        widening("jnp.einsum", "{equation}, {inputs}"),
        form("unoptimized", "jnp.einsum({equation}, {inputs}, optimize=False)"),
        form("sublists", lambda c: f"jnp.einsum({sublists(c)})", WELL_FORMED),
        waive("it is private", "_dot_general"),
        PROMOTES,
        STRETCHES_LABELS,
        SUMS_ELLIPSIS,
    ),
]
