"""TensorFlow's apis for the eigenvalues and eigenvectors of any square matrix."""

from ...binding import CallSite, bind
from ...conventions.dtypes import SINGLE_AND_DOUBLE
from ..spellings import bind_linalg


def _raw(c: CallSite) -> str:
    result = "complex128" if c.element_type in ("float64", "complex128") else "complex64"
    return f"tuple(tf.raw_ops.Eig(input=a, Tout=tf.{result}, compute_v=True))"


BINDINGS = [
    bind_linalg("eig", "eig", "tuple(tf.linalg.eig(a))", SINGLE_AND_DOUBLE),
    bind("eig", "tf.raw_ops.Eig", _raw),
    bind_linalg("eigvals", "eigvals", "tf.linalg.eigvals(a)", SINGLE_AND_DOUBLE),
]
