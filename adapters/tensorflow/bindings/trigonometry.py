"""TensorFlow's apis for circular and hyperbolic functions."""

from ...binding import same_name
from ..numpy_functions import of_numpy_steps
from ..rank_limits import BROADCASTS

_MATH = ["tf.math"]
_DIRECT = "sin", "cos", "tan", "sinh", "cosh", "tanh"

BINDINGS = [
    *(x for op in _DIRECT for x in same_name(op, "x", _MATH)),
    # XLA expands the inverses into roots, logarithms and atan2 of the element type.
    *(x for op in _DIRECT for x in same_name(f"a{op}", "x", _MATH, rounds_steps=True)),
    *same_name("atan2", "y, x", _MATH, BROADCASTS),
    *(of_numpy_steps(op, "x") for op in ("deg2rad", "rad2deg")),
]
