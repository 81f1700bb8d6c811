"""TensorFlow's apis for exponentials, logarithms, roots and powers."""

from ...binding import same_name
from ...conventions.dtypes import PROMOTES
from ..numpy_functions import of_numpy_steps
from ..rank_limits import BROADCASTS

_MATH = ["tf.math"]
_OF_ONE = "exp", "log", "log1p", "sqrt", "rsqrt"

BINDINGS = [
    *(binding for op in _OF_ONE for binding in same_name(op, "x", _MATH)),
    # XLA expands it into several steps of the element type.
    *same_name("expm1", "x", _MATH, rounds_steps=True),
    *(of_numpy_steps(op, "x") for op in ("exp2", "log2", "log10", "cbrt")),
    *(
        of_numpy_steps(op, "a, b", PROMOTES, BROADCASTS)
        for op in ("logaddexp", "logaddexp2", "hypot")
    ),
    *same_name("pow", "a, b", _MATH, BROADCASTS),
    *same_name("integer_pow", "x, {exponent}", _MATH, name="pow"),
    *same_name("real_pow", "x, {exponent}", _MATH, name="pow"),
    *same_name("exp_base", "{base}, x", _MATH, name="pow"),
]
