"""TensorFlow's apis for the gamma function's relatives."""

from ...binding import same_name
from ..rank_limits import broadcasting

_ARGUMENTS = {
    "lgamma": "x",
    "digamma": "x",
    "polygamma": "tf.constant({order}, x.dtype), x",
    "igamma": "a, x",
    "igammac": "a, x",
    "zeta": "x, q",
}

BINDINGS = broadcasting(
    x for op, given in _ARGUMENTS.items() for x in same_name(op, given, ["tf.math"])
)
