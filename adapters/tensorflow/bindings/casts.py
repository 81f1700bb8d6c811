"""TensorFlow's apis for changes of the element type, and for the parts of complex numbers."""

from ...binding import Limit, bind
from ...conventions.operands import SLOPE_NEEDS_FLOATS
from ..elementwise import of_math
from ..rank_limits import BROADCASTS

_READS_BOTH_PARTS = Limit(
    "documents that it drops the imaginary part first",
    lambda c: not ("complex" in c.element_type and c.attrs.dtype == "bool"),
)

BINDINGS = [
    bind("astype", "tf.cast", "tf.cast(x, {dtype})", SLOPE_NEEDS_FLOATS, _READS_BOTH_PARTS),
    *(of_math(op, "x") for op in ("real", "imag", "conj", "angle")),
    bind("complex", "tf.dtypes.complex", "tf.dtypes.complex(real, imag)", BROADCASTS),
]
GAPS = {"polar": "only PyTorch has it"}
