"""JAX's apis and oracles for removing and adding axes of size 1."""

from ...binding import CallSite, Limit, bind, form, oracle
from ...conventions.axes import ONE_AXIS
from ..spellings import ON_HOST, also_in_32_bits, numbered_input

_FILLED = Limit(
    "an empty array has no elements to tell a layout by", lambda c: 0 not in c.shapes[0]
)


def _stripped(c: CallSite) -> str:
    return (
        f"{numbered_input(c)}result = np.asarray(jnp.squeeze(x))\n"
        "offsets = np.argsort(memory(x))[result]\n"
        "strides = [offsets.take(1, axis).min() for axis in range(result.ndim)]\n"
        "dict(shape=list(result.shape), layout=np.argsort(strides).tolist())"
    )


def _sparse(c: CallSite) -> str:
    ones = tuple(axis for axis, size in enumerate(c.shapes[0]) if size == 1)
    return (
        f"x = jax.experimental.sparse.BCOO.fromdense(x, nse={c.layouts[0]})\n"
        f"result = jax.experimental.sparse.bcoo_squeeze(x, dimensions={ones})\n"
        "sparse = isinstance(result, jax.experimental.sparse.BCOO)\n"
        "sparse = sparse and result.n_sparse == result.ndim\n"
        'dict(shape=list(result.shape), layout=result.nse if sparse else "dense")'
    )


_EXPANDING = [
    bind(
        "expand_dims",
        "jax.numpy.expand_dims",
        "jnp.expand_dims(x, {axes})",
        form("one-axis", lambda c: f"jnp.expand_dims(x, {c.attrs.axes[0]})", ONE_AXIS),
    ),
    bind("expand_dims", "jax.lax.expand_dims", "jax.lax.expand_dims(x, {axes})"),
]
BINDINGS = [
    bind(
        "squeeze",
        "jax.numpy.squeeze",
        "jnp.squeeze(x, {axes})",
        form("one-axis", lambda c: f"jnp.squeeze(x, {c.attrs.axes[0]})", ONE_AXIS),
    ),
    bind("squeeze", "jax.Array.squeeze", "x.squeeze({axes})"),
    bind("squeeze", "jax.lax.squeeze", "jax.lax.squeeze(x, {axes})"),
    *also_in_32_bits(_EXPANDING),
    bind("strip_degenerate_dimensions", "jax.numpy.squeeze", "jnp.squeeze(x)"),
    bind("strip_degenerate_dimensions", "jax.Array.squeeze", "x.squeeze()"),
    oracle(
        "strip_degenerate_dimensions", "jax.numpy.squeeze", "dense", _stripped, ON_HOST, _FILLED
    ),
    oracle(
        "strip_degenerate_dimensions",
        "jax.experimental.sparse.bcoo_squeeze",
        "sparse",
        _sparse,
        _FILLED,
    ),
]
