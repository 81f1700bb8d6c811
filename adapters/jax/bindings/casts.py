"""JAX's apis for changes of the element type, and for the parts of complex numbers."""

from ...binding import Limit, form, waive
from ...conventions.operands import FOR_COMPLEX, SLOPE_NEEDS_FLOATS
from ..elementwise import of_lax, of_numpy
from ..spellings import also_in_32_bits

_STAYS_COMPLEX = Limit(
    "has deprecated casts from complex to real numbers",
    lambda c: (
        "complex" not in c.element_type or c.attrs.dtype in ("complex64", "complex128", "bool")
    ),
)

BINDINGS = also_in_32_bits(
    [
        of_numpy(
            "astype",
            "x, {dtype}",
            form("copy", "jnp.astype(x, {dtype}, copy=True)"),
            SLOPE_NEEDS_FLOATS,
            _STAYS_COMPLEX,
        ),
        of_lax("astype", "convert_element_type", "x, {dtype}", SLOPE_NEEDS_FLOATS),
        of_numpy("real", "x"),
        of_lax("real", "real", "x", FOR_COMPLEX),
        of_numpy("imag", "x"),
        of_lax("imag", "imag", "x", FOR_COMPLEX),
        of_numpy("conj", "x"),
        of_lax("conj", "conj", "x", FOR_COMPLEX),
        of_numpy("angle", "x", waive("it only scales the result", "deg")),
        of_lax("complex", "complex", "real, imag"),
    ]
)
GAPS = {"polar": "only PyTorch has it"}
