"""JAX's apis for writing one value along a diagonal."""

from ...binding import Limit, bind, compose, element_types, form, only, waive
from ...conventions.composed import diagonal_step
from ...conventions.diagonals import SQUARE_EYE, UNBATCHED
from ...conventions.dtypes import CASTS_VALUE

BINDINGS = [
    bind(
        "fill_diagonal",
        "jax.numpy.fill_diagonal",
        form(
            "plain",
            "jnp.fill_diagonal(x, {value}, inplace=False)",
            Limit(
                "JAX reads a Python integer as int64",
                lambda c: not isinstance(c.attrs.value, int) or c.attrs.value < 2**63,
            ),
        ),
        form("array", "jnp.fill_diagonal(x, jnp.array([{value}], x.dtype), inplace=False)"),
        only("documents that it has no wrap", wrap=False),
        waive("documents that it has no wrap", "wrap"),
        CASTS_VALUE,
    ),
    compose(
        "diagonal_fill",
        lambda c: (
            "flat = jnp.zeros({shape}, {dtype}).ravel()\n"
            f"flat = flat.at[::{diagonal_step(c.attrs.shape)}]"
            ".set(jnp.array({value}, {dtype}))\n"
            "flat.reshape({shape})"
        ),
    ),
    bind(
        "eye",
        "jax.numpy.eye",
        "jnp.eye({num_rows}, {num_cols}, {k}, {dtype})",
        form(
            "default-type",
            "jnp.eye({num_rows}, {num_cols}, {k})",
            element_types("leaves the type at its default", "float64"),
        ),
        UNBATCHED,
    ),
    bind("eye", "jax.numpy.identity", "jnp.identity({num_rows}, {dtype})", UNBATCHED, SQUARE_EYE),
]
