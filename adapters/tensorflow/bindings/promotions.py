"""TensorFlow's apis on a tensor and a Python number, which are held to promotion.py."""

from ...binding import bind, only
from ...conventions.promotion import follows
from ..elementwise import of_math
from ..promotion import of_quotient, promoted
from ..rank_limits import BROADCASTS

_TABLE, _QUOTIENT_TABLE = follows(promoted), follows(of_quotient)
_NOT_REFLECTED = only("takes its type from the first operand", is_reflected=False)
_REFLECTED = only("takes the number first", is_reflected=True)

BINDINGS = [
    of_math(
        "promoted_divide", "a, b", _QUOTIENT_TABLE, BROADCASTS, name="truediv", rounds_steps=True
    ),
    of_math("add_scalar", "x, {scalar}", _TABLE, name="add"),
    of_math("subtract_scalar", "x, {scalar}", _TABLE, _NOT_REFLECTED, name="subtract"),
    bind("subtract_scalar", "tf.Tensor.__rsub__", "{scalar} - x", _TABLE, _REFLECTED),
    of_math("multiply_scalar", "x, {scalar}", _TABLE, name="multiply"),
    of_math(
        "divide_scalar",
        "x, {scalar}",
        _QUOTIENT_TABLE,
        _NOT_REFLECTED,
        name="divide",
        rounds_steps=True,
    ),
    bind("divide_scalar", "tf.Tensor.__rtruediv__", "{scalar} / x", _QUOTIENT_TABLE, _REFLECTED),
    of_math("less_scalar", "x, {scalar}", _TABLE, name="less"),
]
GAPS = dict.fromkeys(
    ("promoted_add", "promoted_multiply", "promoted_maximum", "promoted_less"),
    "it refuses two types, which `rejection` checks on the op for one type",
)
