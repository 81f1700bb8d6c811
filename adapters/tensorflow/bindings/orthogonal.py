"""TensorFlow's apis for QR, singular value and Hermitian eigenvalue decompositions."""

from ...conventions.solvers import LOWER_ONLY, NOT_HERMITIAN, READS_BOTH_TRIANGLES
from ..spellings import bind_linalg, bind_raw

_AS_REFERENCE = "\nu, s, tf.linalg.adjoint(v)"

BINDINGS = [
    bind_linalg("qr", "qr", "tuple(tf.linalg.qr(a, {full_matrices}))"),
    bind_raw("qr", "Qr", "tuple(<op>(input=a, full_matrices={full_matrices}))"),
    bind_linalg(
        "svd", "svd", "s, u, v = tf.linalg.svd(a, {full_matrices})" + _AS_REFERENCE, NOT_HERMITIAN
    ),
    bind_raw(
        "svd",
        "Svd",
        "s, u, v = <op>(input=a, full_matrices={full_matrices})" + _AS_REFERENCE,
        NOT_HERMITIAN,
        stays_complex=True,
    ),
    bind_linalg("svdvals", "svd", "tf.linalg.svd(a, compute_uv=False)", NOT_HERMITIAN),
    bind_raw("svdvals", "Svd", "tf.math.real(<op>(input=a, compute_uv=False)[0])", NOT_HERMITIAN),
    bind_linalg("eigh", "eigh", "tf.linalg.eigh(a)", LOWER_ONLY, stays_complex=True),
    bind_raw("eigh", "SelfAdjointEigV2", "tuple(<op>(input=a))", LOWER_ONLY, stays_complex=True),
    bind_linalg(
        "eigvalsh",
        "eigvalsh",
        "tf.linalg.eigvalsh(a)",
        LOWER_ONLY,
        READS_BOTH_TRIANGLES,
        stays_complex=True,
    ),
    bind_raw(
        "eigvalsh",
        "SelfAdjointEigV2",
        "<op>(input=a, compute_v=False)[0]",
        LOWER_ONLY,
        stays_complex=True,
    ),
]
