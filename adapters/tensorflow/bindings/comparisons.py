"""TensorFlow's apis for questions about single elements."""

from ...conventions.operands import FOR_BOOLEANS
from ..elementwise import of_math, of_numpy
from ..rank_limits import broadcasting

_COMPARISONS = "equal", "not_equal", "less", "less_equal", "greater", "greater_equal"

BINDINGS = broadcasting(
    [
        *(of_math(op, "a, b") for op in _COMPARISONS),
        of_numpy("isclose", "a, b, rtol={rtol}, atol={atol}, equal_nan={equal_nan}"),
        of_math("isnan", "x", name="is_nan"),
        of_math("isinf", "x", name="is_inf"),
        of_math("isfinite", "x", name="is_finite"),
        *(of_numpy(op, "x") for op in ("isposinf", "isneginf", "signbit")),
        *(of_math(op, "a, b", FOR_BOOLEANS) for op in ("logical_and", "logical_or", "logical_xor")),
        of_math("logical_not", "x", FOR_BOOLEANS),
    ]
)
