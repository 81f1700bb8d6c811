"""JAX's apis for the inverse, the powers and the exponential of a matrix."""

from ...binding import waive
from ...conventions.solvers import ONE_SQUARE
from ..spellings import bind_numpy, bind_scipy

BINDINGS = [
    bind_numpy("inv", "inv", "jnp.linalg.inv(a)"),
    bind_scipy("inv", "inv", "jax.scipy.linalg.inv(a)"),
    bind_numpy("inv", "tensorinv", "jnp.linalg.tensorinv(a, 1)", ONE_SQUARE),
    bind_numpy("matrix_power", "matrix_power", "jnp.linalg.matrix_power(a, {n})"),
    bind_scipy(
        "matrix_exp",
        "expm",
        "jax.scipy.linalg.expm(a)",
        waive("it is a promise about the matrix", "upper_triangular"),
        waive("it only says from which norm on the result is NaN", "max_squarings"),
    ),
]
