"""TensorFlow's apis for reshapes and transposes."""

from ...binding import Since, bind, element_types, form, lenient
from ...conventions.axes import FLAT, ONE_SWAP, REVERSED, SWAPS_MATRIX_AXES, two_axes
from ..spellings import TNP

_NEGATIVE_AXES = Since("2.13", "takes a negative axis", lambda c: min(c.attrs.axes, default=0) < 0)
_INFERS_ZERO = lenient(
    "infers a size beside a 0 from the other sizes", "inferred-size-is-determined"
)

BINDINGS = [
    bind("reshape", "tf.reshape", "tf.reshape(x, {shape})", _INFERS_ZERO),
    bind(
        "reshape",
        f"{TNP}.reshape",
        TNP + ".reshape(x, {shape})",
        form(
            "column-major",
            lambda c: f'tf.transpose({TNP}.reshape(tf.transpose(x), {c.attrs.shape[::-1]}, "F"))',
        ),
        _INFERS_ZERO,
    ),
    bind("reshape", f"{TNP}.ravel", f"{TNP}.ravel(x)", FLAT),
    bind(
        "transpose",
        "tf.transpose",
        "tf.transpose(x, {axes})",
        form("reversing", "tf.transpose(x)", REVERSED),
        form("conjugating", "tf.transpose(tf.math.conj(x), {axes}, conjugate=True)"),
        since=_NEGATIVE_AXES,
    ),
    bind(
        "transpose",
        "tf.linalg.matrix_transpose",
        "tf.linalg.matrix_transpose(x)",
        form(
            "conjugating",
            "tf.linalg.matrix_transpose(tf.math.conj(x), conjugate=True)",
            element_types("conjugates complex numbers", "complex64", "complex128"),
        ),
        SWAPS_MATRIX_AXES,
    ),
    bind("transpose", "tf.linalg.adjoint", "tf.linalg.adjoint(tf.math.conj(x))", SWAPS_MATRIX_AXES),
    bind("transpose", f"{TNP}.transpose", TNP + ".transpose(x, {axes})", since=_NEGATIVE_AXES),
    bind("transpose", f"{TNP}.swapaxes", lambda c: f"{TNP}.swapaxes(x, {two_axes(c)})", ONE_SWAP),
    bind(
        "transpose",
        f"{TNP}.moveaxis",
        lambda c: f"{TNP}.moveaxis(x, {{axes}}, {tuple(range(c.rank))})",
    ),
]
