"""JAX's api for the powers of a matrix of integers or booleans."""

from ...binding import bind, lenient

BINDINGS = [
    bind(
        "integer_matrix_power",
        "jax.numpy.linalg.matrix_power",
        "jnp.linalg.matrix_power(a, {n})",
        lenient("inverts integers as floats", "exponent-not-negative"),
    )
]
