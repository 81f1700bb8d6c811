"""TensorFlow's apis that put a border around a tensor."""

from ...binding import Binding, CallSite, Limit, Part, bind
from ...conventions.dtypes import CASTS_VALUE
from ...conventions.layout import (
    NEVER_CROPS,
    NO_INTERIOR,
    PAIRED_WIDTHS,
    interior_widths,
    width_limit,
    width_pairs,
)
from ..rank_limits import MIRRORS


def _pad(op: str, arguments: str, *parts: Part) -> Binding:
    def code(c: CallSite) -> str:
        return f"tf.pad(x, {width_pairs(c) or 'tf.zeros([0, 2], tf.int32)'}, {arguments})"

    return bind(op, "tf.pad", code, PAIRED_WIDTHS, NEVER_CROPS, *parts)


def _xla_pad(c: CallSite) -> str:
    widths = c.attrs.before, c.attrs.after, interior_widths(c)
    lists = ", ".join(f"tf.constant({list(x)}, tf.int64)" for x in widths)
    # While it traces, tf.constant makes no boolean of a number.
    value = bool(c.attrs.value) if c.dtypes[0] == "bool" else "{value}"
    return f"xla.pad(x, tf.constant({value}, x.dtype), {lists})"


BINDINGS = [
    _pad("pad", "constant_values={value}", NO_INTERIOR, CASTS_VALUE),
    bind("pad", "xla.pad", _xla_pad, CASTS_VALUE, compiles=True),
    _pad(
        "pad_reflect",
        '"REFLECT"',
        MIRRORS,
        width_limit("needs widths under the size", -1),
        Limit("has no width under a size of 0", lambda c: c.broken or 0 not in c.shapes[0]),
    ),
    _pad("pad_symmetric", '"SYMMETRIC"', MIRRORS, width_limit("needs widths up to the size", 0)),
]

GAPS = dict.fromkeys(("pad_edge", "pad_wrap"), "has no such mode")
