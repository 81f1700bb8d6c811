"""TensorFlow's apis that copy each element once or several times."""

from ...binding import Limit, bind, form
from ...conventions.layout import EACH_AXIS_TILED, ONE_COUNT, REPEATS_SCALARS, is_told
from ..rank_limits import BROADCASTS
from ..spellings import bind_numpy, fits_int32

BINDINGS = [
    bind("broadcast_to", "tf.broadcast_to", "tf.broadcast_to(x, {shape})", BROADCASTS),
    bind("tile", "tf.tile", "tf.tile(x, {repetitions})", EACH_AXIS_TILED),
    bind_numpy("tile", "tile", "x, {repetitions}", fits_int32("repetitions")),
    bind(
        "repeat",
        "tf.repeat",
        form("plain", lambda c: f"tf.repeat(x, {c.attrs.repeats[0]}, {{axis}})", ONE_COUNT),
        form("tensor", "tf.repeat(x, tf.constant({repeats}, tf.int64), {axis})"),
        REPEATS_SCALARS,
        Limit(
            "counts from the end only where it knows the rank",
            lambda c: (c.attrs.axis or 0) >= 0 or is_told(c),
        ),
    ),
    bind("copy", "tf.identity", "tf.identity(x)"),
    bind("copy", "tf.raw_ops.DeepCopy", "tf.raw_ops.DeepCopy(x=x)"),
]

GAPS = {
    "broadcast_in_dim": "broadcast_to adds axes only in front",
    "copy_to": "its tensors never change",
}
