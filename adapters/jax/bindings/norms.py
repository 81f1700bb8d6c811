"""JAX's apis for norms of vectors and of matrices."""

from ...binding import VALID, bind, form
from ...conventions.axes import ONE_NORM_AXIS, OPEN_ON_EMPTY, norm_axis
from ...conventions.dtypes import TAKES_INTEGERS
from ..spellings import also_on_integers

_NORM_LIMITS = (OPEN_ON_EMPTY, TAKES_INTEGERS)
_LEADING_AXES = (
    "norm = jnp.linalg.norm(jnp.moveaxis(a, (-2, -1), (1, 0)), {ord}, (1, 0), {keepdims})\n"
    "jnp.moveaxis(norm, (0, 1), (-2, -1)) if {keepdims} else norm"
)

_OF_FLOATS = [
    bind(
        "vector_norm",
        "jax.numpy.linalg.vector_norm",
        "jnp.linalg.vector_norm(x, ord={ord}, axis={axes}, keepdims={keepdims})",
        *_NORM_LIMITS,
    ),
    bind(
        "vector_norm",
        "jax.numpy.linalg.norm",
        lambda c: f"jnp.linalg.norm(x, {{ord}}, {norm_axis(c)}, {{keepdims}})",
        ONE_NORM_AXIS,
        *_NORM_LIMITS,
    ),
    bind(
        "matrix_norm",
        "jax.numpy.linalg.matrix_norm",
        "jnp.linalg.matrix_norm(a, ord={ord}, keepdims={keepdims})",
        *_NORM_LIMITS,
    ),
    bind(
        "matrix_norm",
        "jax.numpy.linalg.norm",
        "jnp.linalg.norm(a, {ord}, (-2, -1), {keepdims})",
        form("leading-axes", _LEADING_AXES, VALID),
        *_NORM_LIMITS,
    ),
]
BINDINGS = [also_on_integers(binding, any_float=True) for binding in _OF_FLOATS]
