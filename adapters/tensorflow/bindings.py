"""TensorFlow's apis for each op."""

from . import diagonal_bindings, numpy_bindings, product_bindings, tridiagonal_bindings

BINDINGS = [
    *diagonal_bindings.BINDINGS,
    *tridiagonal_bindings.BINDINGS,
    *product_bindings.BINDINGS,
    *numpy_bindings.BINDINGS,
]
