"""TensorFlow's apis for signs, and for the parts of a floating-point number."""

from ...conventions.operands import FOR_FLOATS
from ..elementwise import of_math, of_numpy
from ..rank_limits import BROADCASTS

BINDINGS = [
    of_math("negative", "x"),
    of_numpy("positive", "x"),
    of_math("abs", "x"),
    of_math("sign", "x"),
    of_numpy("heaviside", "x, at_zero", FOR_FLOATS, BROADCASTS),
    of_math("nextafter", "a, b", BROADCASTS),
]
GAPS = dict.fromkeys(("copysign", "ldexp", "nan_to_num"), "not even tf.experimental.numpy has it")
