"""TensorFlow's apis for Kronecker, outer, dot and cross products."""

from ...binding import VALID, Limit, bind, compose, form, ranks
from ...conventions.dtypes import PROMOTES, SINGLE_AND_DOUBLE
from ...conventions.products import FLATTENS, LAST_AXIS, TWO_ENTRIES
from ..spellings import TNP

_SAME_SHAPE = Limit(
    "takes two arrays of one shape", lambda c: c.broken or c.shapes[0] == c.shapes[1]
)
_OPERATORS = (
    "tf.linalg.LinearOperatorKronecker([tf.linalg.LinearOperatorFullMatrix(x) for x in (a, b)])"
)


def _vecdot(dtype: str) -> str:
    return f"tf.reduce_sum({'tf.math.conj(a)' if 'complex' in dtype else 'a'} * b, {{axis}})"


BINDINGS = [
    bind("kron", f"{TNP}.kron", f"{TNP}.kron(a, b)", PROMOTES),
    bind(
        "kron",
        "tf.linalg.LinearOperatorKronecker.to_dense",
        f"{_OPERATORS}.to_dense()",
        ranks(2, 2),
        SINGLE_AND_DOUBLE,
        VALID,
    ),
    bind("outer", f"{TNP}.outer", f"{TNP}.outer(a, b)", PROMOTES, FLATTENS),
    compose("vecdot", lambda c: _vecdot(c.element_type)),
    bind("cross", "tf.linalg.cross", "tf.linalg.cross(a, b)", LAST_AXIS, _SAME_SHAPE),
    bind(
        "cross",
        f"{TNP}.cross",
        TNP + ".cross(a, b, axis={axis})",
        form("three-axes", TNP + ".cross(a, b, {axis}, {axis}, {axis})"),
        PROMOTES,
        TWO_ENTRIES,
    ),
]
