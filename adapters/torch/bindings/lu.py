"""PyTorch's apis for LU factors, and what is computed from them."""

from ...binding import VALID, form, waive
from ...conventions.dtypes import TAKES_INTEGERS
from ...conventions.solvers import MATRIX_RHS, NEEDS_FULL_RANK, NO_ADJOINT, SWAPS
from ..spellings import LAPACK, bind_lapack, bind_linalg, function_and_method, into_out, into_outs

_FROM_ZERO = "\nlu, pivots - 1"
_ALWAYS_PIVOTS = waive("only a GPU factors without pivoting", "pivot")
_IN_TWO_PARTS = (
    "p = torch.lu_unpack(lu, pivots + 1, unpack_data=False)[0]\n"
    "p, *torch.lu_unpack(lu, pivots + 1, unpack_pivots=False)[1:]"
)

BINDINGS = [
    bind_lapack(
        "lu_factor",
        "linalg.lu_factor",
        "lu, pivots = torch.linalg.lu_factor(a)" + _FROM_ZERO,
        into_outs("torch.linalg.lu_factor", "a", "out[0], out[1] - 1"),
        _ALWAYS_PIVOTS,
        SWAPS,
        NEEDS_FULL_RANK,
    ),
    bind_lapack(
        "lu_factor",
        "linalg.lu_factor_ex",
        "lu, pivots, _ = torch.linalg.lu_factor_ex(a)" + _FROM_ZERO,
        into_outs(
            "torch.linalg.lu_factor_ex",
            "a, check_errors=True",
            "out[0], out[1] - 1",
            NEEDS_FULL_RANK,
        ),
        _ALWAYS_PIVOTS,
        SWAPS,
    ),
    bind_lapack("lu_factor", "lu", "lu, pivots = torch.lu(a)" + _FROM_ZERO, SWAPS, NEEDS_FULL_RANK),
    bind_linalg("lu", "lu", "a", _ALWAYS_PIVOTS),
    bind_lapack(
        "lu_unpack",
        "lu_unpack",
        "torch.lu_unpack(lu, pivots + 1)",
        into_out("torch.lu_unpack", "lu, pivots + 1"),
        form("in-two-parts", _IN_TWO_PARTS),
        TAKES_INTEGERS,
    ),
    bind_linalg(
        "lu_solve",
        "lu_solve",
        "lu, pivots + 1, b, adjoint={adjoint}",
        form(
            "right",
            lambda c: (
                f"torch.linalg.lu_solve(lu, pivots + 1, b.mH, left=False, "
                f"adjoint={not c.attrs.adjoint}).mH"
            ),
            VALID,
        ),
        SWAPS,
        MATRIX_RHS,
    ),
    *function_and_method(
        "lu_solve",
        "lu_solve",
        ["b", "lu", "pivots + 1"],
        SWAPS,
        NO_ADJOINT,
        MATRIX_RHS,
        *LAPACK,
        out=True,
    ),
]
