"""TensorFlow's apis for the bits of integers."""

from ...binding import same_name
from ...conventions.operands import FOR_UNSIGNED
from ..rank_limits import broadcasting
from ..spellings import bind_raw

_BITWISE = ["tf.bitwise"]

BINDINGS = broadcasting(
    [
        *same_name("bitwise_and", "a, b", _BITWISE),
        *same_name("bitwise_or", "a, b", _BITWISE),
        *same_name("bitwise_xor", "a, b", _BITWISE),
        *same_name("bitwise_invert", "x", _BITWISE, name="invert"),
        *same_name("bitwise_left_shift", "a, b", _BITWISE, name="left_shift"),
        *same_name("bitwise_right_shift", "a, b", _BITWISE, name="right_shift"),
        *same_name("shift_right_logical", "a, b", _BITWISE, FOR_UNSIGNED, name="right_shift"),
        bind_raw(
            "population_count", "PopulationCount", "<op>(x=x)", result_dtype=lambda _: "uint8"
        ),
    ]
)
GAPS = {"count_leading_zeros": "only XLA has it"}
