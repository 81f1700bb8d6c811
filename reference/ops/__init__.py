"""The ops, by family. Importing a family registers its ops."""

from . import (  # noqa: F401
    bands,
    cholesky,
    contractions,
    determinants,
    diagonals,
    einsum,
    fills,
    least_squares,
    lu,
    matrix_functions,
    norms,
    orthogonal,
    rearrangements,
    small_products,
    squeezes,
    systems,
    triangles,
    tridiagonal,
)
