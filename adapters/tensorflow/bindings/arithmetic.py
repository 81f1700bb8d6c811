"""TensorFlow's apis for arithmetic on single elements."""

from ...conventions.operands import NO_ALPHA
from ..elementwise import of_math
from ..rank_limits import broadcasting

BINDINGS = broadcasting(
    [
        of_math("add", "a, b", NO_ALPHA),
        of_math("subtract", "a, b", NO_ALPHA),
        of_math("multiply", "a, b"),
        # A compiler multiplies by the rounded reciprocal of a broadcast or constant divisor.
        of_math("divide", "a, b", rounds_steps=True),
        of_math("reciprocal", "x"),
        of_math("divide_no_nan", "a, b", rounds_steps=True),
        of_math("multiply_no_nan", "a, b"),
        of_math("square", "x"),
        of_math("squared_difference", "a, b", rounds_steps=True),
    ]
)
GAPS = dict.fromkeys(("lerp", "addcmul", "addcdiv"), "only PyTorch has it")
