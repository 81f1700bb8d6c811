"""TensorFlow's apis for each op."""

from . import diagonal_bindings, numpy_bindings, product_bindings, tridiagonal_bindings
from .oracles import ORACLES

BINDINGS = [
    *diagonal_bindings.BINDINGS,
    *tridiagonal_bindings.BINDINGS,
    *product_bindings.BINDINGS,
    *numpy_bindings.BINDINGS,
    *ORACLES,
]
