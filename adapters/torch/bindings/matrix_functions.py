"""PyTorch's apis for the inverse, the powers and the exponential of a matrix."""

from ...binding import bind, element_types
from ...conventions.dtypes import TAKES_INTEGERS
from ...conventions.solvers import ONE_SQUARE
from ..spellings import (
    ANY_FINITE,
    LAPACK,
    bind_lapack,
    bind_linalg,
    bind_linalg_ex,
    function_and_method,
    into_out,
)

_EXPONENT = (
    element_types(
        "takes bfloat16, and single and double precision",
        "bfloat16",
        "float32",
        "float64",
        "complex64",
        "complex128",
    ),
    ANY_FINITE,
)

BINDINGS = [
    bind_linalg("inv", "inv", "a", signals=True),
    bind_linalg_ex("inv", "inv", "a"),
    *function_and_method("inv", "inverse", ["a"], *LAPACK, out=True, signals=True),
    bind_lapack(
        "inv",
        "linalg.tensorinv",
        "torch.linalg.tensorinv(a, 1)",
        into_out("torch.linalg.tensorinv", "a, 1"),
        ONE_SQUARE,
        signals=True,
    ),
    bind_linalg("matrix_power", "matrix_power", "a, {n}", TAKES_INTEGERS, signals=True),
    *function_and_method(
        "matrix_power",
        "matrix_power",
        ["a", "{n}"],
        TAKES_INTEGERS,
        *LAPACK,
        out=True,
        signals=True,
    ),
    bind("matrix_exp", "torch.linalg.matrix_exp", "torch.linalg.matrix_exp(a)", *_EXPONENT),
    *function_and_method("matrix_exp", "matrix_exp", ["a"], *_EXPONENT),
]
