"""PyTorch's apis for solving linear systems."""

from ...binding import VALID, Binding, CallSite, Form, Limit, Part, form
from ...conventions.solvers import (
    LOWER_ONLY,
    MATRIX_RHS,
    NO_ADJOINT,
    ONE_COLUMN,
    ONE_VECTOR,
    READS_BOTH_TRIANGLES,
    RHS_IS_NO_VECTORS,
    SAME_BATCH,
)
from ..spellings import WRITES_OUT, bind_lapack, bind_linalg, bind_linalg_ex, into_out, into_outs

GAPS = {"banded_triangular_solve": "PyTorch has no banded solver"}

_SOLVE_TRIANGULAR = "torch.linalg.solve_triangular"
_TRANSPOSED_IS_NO_VECTORS = Limit(
    RHS_IS_NO_VECTORS.reason,
    lambda c: not c.broken and (*c.shapes[1][:-2], *c.shapes[1][-2:][::-1]) != c.shapes[0][:-1],
)


def _solve_triangular_arguments(c: CallSite, right: bool = False) -> str:
    a, upper = "a.mH" if c.attrs.adjoint else "a", (c.attrs.lower == c.attrs.adjoint) != right
    flags = f"upper={upper}, unitriangular={{unit_diagonal}}"
    return f"{a}.mT, b.mT, left=False, {flags}" if right else f"{a}, b, {flags}"


def _triangular_solve(c: CallSite, method: bool) -> str:
    a = "a.conj()" if c.attrs.adjoint else "a"
    arguments = f"{a}, {not c.attrs.lower}, {{adjoint}}, {{unit_diagonal}}"
    if method:
        return f"b.triangular_solve({arguments})[0]"
    return f"torch.triangular_solve(b, {arguments})[0]"


_LDL = (LOWER_ONLY, MATRIX_RHS, READS_BOTH_TRIANGLES)
_LDL_INPUT = "a, hermitian=not {symmetric}"
_LDL_FACTORS = f"torch.linalg.ldl_factor({_LDL_INPUT})"
_OTHER_BATCH = Limit("is for batches that differ", lambda c: not SAME_BATCH.allows(c))


def _ldl(name: str, *parts: Part) -> Binding:
    """LDL factors are documented only as what `ldl_solve` takes, so they are judged through it."""
    return bind_lapack("hermitian_solve", f"linalg.{name}", *parts, *_LDL)


def _ldl_solve(factors: str, options: str = "") -> str:
    solve = f"torch.linalg.ldl_solve(packed, pivots, b, hermitian=not {{symmetric}}{options})"
    return f"packed, pivots = {factors}[:2]\n{solve}"


def _by_factors(name: str, options: str = "") -> list[Form]:
    api = f"torch.linalg.{name}"
    plain = form("plain", _ldl_solve(f"{api}({_LDL_INPUT})"))
    return [plain, into_outs(api, _LDL_INPUT + options, _ldl_solve("out"))]


BINDINGS = [
    bind_linalg(
        "solve",
        "solve",
        "a, b",
        form("vectors", "torch.linalg.solve(a, b[..., 0])[..., None]", ONE_COLUMN),
        form(
            "right",
            "torch.linalg.solve(a.mT, b.mT, left=False).mT",
            MATRIX_RHS,
            _TRANSPOSED_IS_NO_VECTORS,
        ),
        NO_ADJOINT,
        RHS_IS_NO_VECTORS,
        signals=True,
    ),
    bind_linalg_ex(
        "solve",
        "solve",
        "a, b",
        form(
            "right",
            "torch.linalg.solve_ex(a.mT, b.mT, left=False)[0].mT",
            MATRIX_RHS,
            _TRANSPOSED_IS_NO_VECTORS,
        ),
        NO_ADJOINT,
        RHS_IS_NO_VECTORS,
    ),
    bind_lapack(
        "solve",
        "linalg.tensorsolve",
        "torch.linalg.tensorsolve(a, b)",
        form("dims", "torch.linalg.tensorsolve(a.T, b, dims=(0,))"),
        into_out("torch.linalg.tensorsolve", "a, b"),
        NO_ADJOINT,
        ONE_VECTOR,
        signals=True,
    ),
    bind_lapack(
        "triangular_solve",
        "linalg.solve_triangular",
        lambda c: f"{_SOLVE_TRIANGULAR}({_solve_triangular_arguments(c)})",
        form(
            "right",
            lambda c: f"{_SOLVE_TRIANGULAR}({_solve_triangular_arguments(c, right=True)}).mT",
            VALID,
        ),
        into_out(_SOLVE_TRIANGULAR, _solve_triangular_arguments),
        MATRIX_RHS,
    ),
    bind_lapack(
        "triangular_solve",
        "triangular_solve",
        lambda c: _triangular_solve(c, False),
        into_outs(
            "torch.triangular_solve",
            "b, a, not {lower}, False, {unit_diagonal}",
            "out[0]",
            NO_ADJOINT,
        ),
        MATRIX_RHS,
    ),
    bind_lapack(
        "triangular_solve",
        "Tensor.triangular_solve",
        lambda c: _triangular_solve(c, True),
        MATRIX_RHS,
    ),
    _ldl(
        "ldl_solve",
        form("plain", _ldl_solve(_LDL_FACTORS), SAME_BATCH),
        form("broadcast", _ldl_solve(_LDL_FACTORS), _OTHER_BATCH),
        form("out", _ldl_solve(_LDL_FACTORS, ", out=b.new_ones(0)"), WRITES_OUT, SAME_BATCH),
    ),
    _ldl("ldl_factor", *_by_factors("ldl_factor"), SAME_BATCH),
    _ldl("ldl_factor_ex", *_by_factors("ldl_factor_ex", ", check_errors=True"), SAME_BATCH),
]
