"""PyTorch's apis for QR, singular value and Hermitian eigenvalue decompositions."""

from ...binding import VALID, CallSite, Form, Limit, form, only, waive
from ...conventions.solvers import LOWER_ONLY, NOT_HERMITIAN, THIN
from ..spellings import bind_lapack, bind_linalg, into_out, into_outs

_NO_DERIVATIVE = Limit("has no derivative", lambda c: not c.staging.wrt)
_THIN_DERIVATIVE = Limit(
    "has no derivative for the complete Q of a tall matrix",
    lambda c: not (c.staging.wrt and c.attrs.full_matrices and c.shapes[0][-2] > c.shapes[0][-1]),
)
_DRIVER = waive("it chooses among a GPU's algorithms", "driver")
_FROM_REFLECTORS = (
    "reflectors, scales = out\n"
    "size = scales.shape[-1]\n"
    "q = torch.linalg.householder_product(reflectors[..., :size], scales)\n"
    "q, reflectors[..., :size, :].triu()"
)


def _qr_mode(c: CallSite) -> str:
    return '"complete"' if c.attrs.full_matrices else '"reduced"'


def _uplo(function: str) -> list[Form]:
    return [
        form("plain", f"torch.linalg.{function}(a)", LOWER_ONLY),
        form(
            "upper",
            f'torch.linalg.{function}(a, "U")',
            only("reads the upper triangle", upper=True),
        ),
        into_out(f"torch.linalg.{function}", "a", LOWER_ONLY),
    ]


BINDINGS = [
    bind_lapack(
        "qr",
        "linalg.qr",
        lambda c: f"torch.linalg.qr(a, {_qr_mode(c)})",
        into_out("torch.linalg.qr", "a", THIN),
        form("r-alone", 'torch.linalg.qr(a).Q, torch.linalg.qr(a, "r").R', THIN, _NO_DERIVATIVE),
        _THIN_DERIVATIVE,
    ),
    bind_lapack(
        "qr",
        "qr",
        lambda c: f"torch.qr(a, {not c.attrs.full_matrices})",
        into_out("torch.qr", "a", THIN),
        _THIN_DERIVATIVE,
    ),
    bind_lapack(
        "qr",
        "geqrf",
        f"out = torch.geqrf(a)\n{_FROM_REFLECTORS}",
        into_outs("torch.geqrf", "a", _FROM_REFLECTORS),
        THIN,
        VALID,
        _NO_DERIVATIVE,
    ),
    bind_linalg("svd", "svd", "a, {full_matrices}", NOT_HERMITIAN, _DRIVER),
    bind_lapack(
        "svd",
        "svd",
        lambda c: f"u, s, v = torch.svd(a, {not c.attrs.full_matrices})\nu, s, v.mH",
        into_outs("torch.svd", "a, not {full_matrices}", "out[0], out[1], out[2].mH"),
        NOT_HERMITIAN,
    ),
    bind_linalg("svdvals", "svdvals", "a", NOT_HERMITIAN, _DRIVER),
    bind_lapack("svdvals", "svd", "torch.svd(a, compute_uv=False)[1]", NOT_HERMITIAN),
    bind_lapack("eigh", "linalg.eigh", *_uplo("eigh")),
    bind_lapack("eigvalsh", "linalg.eigvalsh", *_uplo("eigvalsh")),
]
