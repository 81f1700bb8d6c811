"""TensorFlow's apis for choosing elements by a mask."""

from ...binding import VALID, Limit, bind, lenient
from ...conventions.indices import EXACT_SIZE
from ..rank_limits import broadcasts_up_to
from ..spellings import TNP, fits_int32

_ANY_MASK = lenient("takes whatever is not zero as true", "mask-is-boolean")
_KNOWN_RANK = Limit(
    "needs to know the mask's rank", lambda c: not c.staging.told or c.staging.told[1] is not None
)
_ONE_SHAPE = Limit(
    "broadcasts only a scalar mask",
    lambda c: c.shapes[1] == c.shapes[2] and c.shapes[0] in ((), c.shapes[1]),
)

BINDINGS = [
    bind("where", "tf.where", "tf.where(mask, x, y)", broadcasts_up_to(8)),
    bind("where", "tf.raw_ops.Select", "tf.raw_ops.Select(condition=mask, x=x, y=y)", _ONE_SHAPE),
    bind(
        "masked_fill",
        "tf.where",
        "tf.where(mask, tf.constant({value}, x.dtype), x)",
        broadcasts_up_to(8),
    ),
    bind(
        "masked_select",
        "tf.boolean_mask",
        "tf.boolean_mask(x, mask, axis={axis})",
        Limit("counts its axis from the front", lambda c: c.attrs.axis >= 0),
        *(EXACT_SIZE, _ANY_MASK, _KNOWN_RANK, fits_int32("axis")),
    ),
    bind(
        "masked_select",
        f"{TNP}.compress",
        TNP + ".compress(mask, x, axis={axis})",
        Limit("takes a vector", lambda c: c.ranks[1] == 1),
        *(VALID, EXACT_SIZE, _KNOWN_RANK),
    ),
    bind("nonzero", "tf.where", "tf.where(x)", VALID, EXACT_SIZE),
]

GAPS = {
    "choose": "no api chooses among several tensors by an index",
    "masked_scatter": "no api writes a sequence through a mask",
}
