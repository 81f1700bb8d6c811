"""TensorFlow's apis for each op."""

from . import (
    dense_bindings,
    diagonal_bindings,
    numpy_bindings,
    product_bindings,
    tensor_bindings,
    tridiagonal_bindings,
)
from .oracles import ORACLES

BINDINGS = [
    *diagonal_bindings.BINDINGS,
    *tridiagonal_bindings.BINDINGS,
    *product_bindings.BINDINGS,
    *numpy_bindings.BINDINGS,
    *dense_bindings.BINDINGS,
    *tensor_bindings.BINDINGS,
    *ORACLES,
]
