"""TensorFlow's apis for the larger or smaller of several numbers."""

from ...binding import Limit, bind
from ...conventions.operands import BOTH_BOUNDS, BOUNDS_IN_ORDER
from ..elementwise import of_math
from ..rank_limits import BROADCASTS
from ..spellings import bind_raw

_KEEPS_SHAPE = Limit(
    "takes bounds that broadcast to the shape of x", lambda c: c.result_shape in (None, c.shapes[0])
)
_LIKE_X = Limit(
    "takes bounds that are scalars, or that have the shape of x",
    lambda c: c.broken or all(shape in ((), c.shapes[0]) for shape in c.shapes),
)

BINDINGS = [
    of_math("maximum", "a, b", BROADCASTS),
    of_math("minimum", "a, b", BROADCASTS),
    bind("clip", "tf.clip_by_value", "tf.clip_by_value(x, low, high)", _KEEPS_SHAPE, BROADCASTS),
    bind_raw(
        "clip",
        "ClipByValue",
        "<op>(t=x, clip_value_min=low, clip_value_max=high)",
        _LIKE_X,
        finite_only=True,
    ),
    bind(
        "clip_scalar",
        "tf.clip_by_value",
        "tf.clip_by_value(x, {low}, {high})",
        BOTH_BOUNDS,
        BOUNDS_IN_ORDER,
    ),
]
GAPS = dict.fromkeys(("fmax", "fmin"), "not even tf.experimental.numpy has it")
