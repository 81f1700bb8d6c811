"""JAX's apis and oracles for reshapes and transposes."""

from ...binding import CallSite, Limit, bind, form, oracle
from ...conventions.axes import (
    FLAT,
    FROM_THE_FRONT,
    ONE_SWAP,
    REVERSED,
    SWAPS_MATRIX_AXES,
    two_axes,
)
from ..spellings import ON_HOST, numbered_input

_ALL_SIZES_GIVEN = Limit("infers no size", lambda c: -1 not in c.attrs.shape)


def _bitcast(c: CallSite) -> str:
    return (
        f"{numbered_input(c)}b = laid_out(jnp.reshape(a, b.shape), {c.layouts[1]})\n"
        "dict(bitcast=np.array_equal(memory(a), memory(b)))"
    )


BINDINGS = [
    bind(
        "reshape",
        "jax.numpy.reshape",
        "jnp.reshape(x, {shape})",
        form("column-major", lambda c: f'jnp.reshape(x.T, {c.attrs.shape[::-1]}, order="F").T'),
        form("copy", "jnp.reshape(x, {shape}, copy=True)"),
    ),
    bind(
        "reshape",
        "jax.Array.reshape",
        "x.reshape({shape})",
        form("column-major", lambda c: f'x.T.reshape({c.attrs.shape[::-1]}, order="F").T'),
    ),
    bind(
        "reshape",
        "jax.lax.reshape",
        "jax.lax.reshape(x, {shape})",
        form(
            "transposing",
            lambda c: f"jax.lax.reshape(x.T, {{shape}}, {tuple(range(c.rank))[::-1]})",
        ),
        _ALL_SIZES_GIVEN,
    ),
    bind(
        "reshape",
        "jax.numpy.ravel",
        "jnp.ravel(x)",
        form("column-major", 'jnp.ravel(x.T, "F")'),
        FLAT,
    ),
    bind(
        "transpose",
        "jax.numpy.transpose",
        "jnp.transpose(x, {axes})",
        form("reversing", "jnp.transpose(x)", REVERSED),
    ),
    bind("transpose", "jax.numpy.permute_dims", "jnp.permute_dims(x, {axes})", FROM_THE_FRONT),
    bind("transpose", "jax.lax.transpose", "jax.lax.transpose(x, {axes})", FROM_THE_FRONT),
    bind(
        "transpose",
        "jax.numpy.moveaxis",
        lambda c: f"jnp.moveaxis(x, {{axes}}, {tuple(range(c.rank))})",
    ),
    bind("transpose", "jax.numpy.swapaxes", lambda c: f"jnp.swapaxes(x, {two_axes(c)})", ONE_SWAP),
    bind("transpose", "jax.numpy.matrix_transpose", "jnp.matrix_transpose(x)", SWAPS_MATRIX_AXES),
    oracle("reshape_is_bitcast", "jax.numpy.reshape", "dense", _bitcast, ON_HOST),
]
