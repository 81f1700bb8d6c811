"""TensorFlow's apis for whole quotients, remainders and common divisors."""

from ...binding import bind
from ...conventions.operands import FLOORS_A_QUOTIENT
from ..elementwise import of_math, of_numpy
from ..rank_limits import broadcasting

BINDINGS = broadcasting(
    [
        of_math("floor_divide", "a, b", FLOORS_A_QUOTIENT, name="floordiv", rounds_steps=True),
        bind("trunc_divide", "tf.truncatediv", "tf.truncatediv(a, b)", rounds_steps=True),
        of_math("remainder", "a, b", name="floormod"),
        bind("fmod", "tf.truncatemod", "tf.truncatemod(a, b)"),
        of_numpy("gcd", "a, b"),
        of_numpy("lcm", "a, b"),
    ]
)
