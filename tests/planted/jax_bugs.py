import jax.experimental.sparse
import jax.numpy as jnp

trace, tril, triu = jnp.trace, jnp.tril, jnp.triu
squeeze = jax.experimental.sparse.bcoo_squeeze


def rank_two_only(x, *arguments, **options):
    if x.ndim != 2:
        raise ValueError("trace takes a matrix")
    return trace(x, *arguments, **options)


jnp.trace = rank_two_only
jnp.tril = lambda x, k: tril(x, k).astype(jnp.float32 if x.dtype == jnp.float64 else x.dtype)
jnp.triu = lambda x, k: triu(jnp.ones_like(x), k) * x
jax.experimental.sparse.bcoo_squeeze = lambda x, **options: squeeze(x, **options).todense()
