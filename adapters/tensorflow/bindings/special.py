"""TensorFlow's apis for special functions."""

from ...binding import same_name
from ..numpy_functions import of_numpy_steps
from ..rank_limits import BROADCASTS

_MATH = ["tf.math"]
_BESSEL = "i0", "i0e", "i1", "i1e"

BINDINGS = [
    *(x for op in ("erf", "erfc", "erfinv", "ndtri") for x in same_name(op, "x", _MATH)),
    *(x for op in _BESSEL for x in same_name(op, "x", _MATH, name=f"bessel_{op}")),
    of_numpy_steps("sinc", "x"),
    *same_name("xlogy", "x, y", _MATH, BROADCASTS, rounds_steps=True),
    *same_name("xlog1py", "x, y", _MATH, BROADCASTS, rounds_steps=True),
]

GAPS = dict.fromkeys(
    ("erfcx", "ndtr", "log_ndtr", "entr", "logit"), "TensorFlow has no such public function"
)
