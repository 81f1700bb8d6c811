"""PyTorch's apis for products of Householder reflectors."""

from ...binding import VALID, Limit, form
from ..spellings import LAPACK, WRITES_OUT, bind_lapack, bind_linalg, function_and_method

_OP = "householder_product"
_ORMQR = (
    "identity = torch.eye(*a.shape[-2:], dtype=a.dtype, device=device).expand(a.shape)\n"
    "torch.ormqr(a, tau, identity"
)

BINDINGS = [
    bind_linalg(_OP, "householder_product", "a, tau"),
    *function_and_method(_OP, "orgqr", ["a", "tau"], *LAPACK),
    bind_lapack(
        _OP,
        "ormqr",
        f"{_ORMQR})",
        form("right", f"{_ORMQR}.mT, left=False, transpose=True).mH"),
        form("out", f"{_ORMQR}, out=a.new_ones(a.shape))", WRITES_OUT),
        VALID,
        Limit("takes a reflector for each column", lambda c: c.shapes[1][-1:] == c.shapes[0][-1:]),
    ),
]
