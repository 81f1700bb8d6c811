"""TensorFlow's apis for the inverse, the powers and the exponential of a matrix."""

from ...binding import VALID, form, lenient
from ..spellings import bind_linalg, bind_raw

GAPS = dict.fromkeys(("matrix_power", "integer_matrix_power"), "TensorFlow has no matrix power")

_NO_GUARANTEE = lenient("gives no guarantee for a singular matrix", "matrix-is-invertible")

BINDINGS = [
    bind_linalg(
        "inv",
        "inv",
        "tf.linalg.inv(a)",
        form("adjoint", "tf.linalg.inv(tf.linalg.adjoint(a), adjoint=True)"),
        _NO_GUARANTEE,
    ),
    bind_raw(
        "inv",
        "MatrixInverse",
        "<op>(input=a)",
        form("adjoint", "tf.raw_ops.MatrixInverse(input=tf.linalg.adjoint(a), adjoint=True)"),
        _NO_GUARANTEE,
    ),
    bind_linalg(
        "inv",
        "lu_matrix_inverse",
        "tf.linalg.lu_matrix_inverse(*tf.linalg.lu(a))",
        form("validated", "tf.linalg.lu_matrix_inverse(*tf.linalg.lu(a), validate_args=True)"),
        form(
            "int64", "lu, order = tf.linalg.lu(a, tf.int64)\ntf.linalg.lu_matrix_inverse(lu, order)"
        ),
        VALID,
    ),
    bind_linalg("matrix_exp", "expm", "tf.linalg.expm(a)"),
]
