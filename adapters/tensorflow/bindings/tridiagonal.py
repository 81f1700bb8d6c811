"""TensorFlow's apis for products with, and solves of, tridiagonal matrices."""

from ...binding import VALID, CallSite, Form, Limit, bind, form, lenient
from ...conventions.dtypes import SINGLE_AND_DOUBLE
from ...conventions.solvers import RHS_IS_MATRIX
from ...devices import is_gpu

_ROWS = "superdiag[..., 0, :], maindiag[..., 0, :], subdiag[..., 0, :]"
_COMPACT = "tf.concat([superdiag, maindiag, subdiag], -2)"
# Entries outside the three diagonals are documented as ignored, so they hold something.
_MATRIX = 'matrix = tf.linalg.diag({}, k=(-1, 1), padding_value=7, align="LEFT_RIGHT")\n'
_UNSTACKED = "above, main, below = tf.unstack(diagonals, 3, -2)\n"
_SIZES_KNOWN = Limit(
    "builds its matrix with tf.linalg.diag, which needs known sizes", lambda c: not c.staging.told
)
_REPACKED = lenient("packs the diagonals anew", "diagonal-is-one-row", "three-diagonals")
_JOINED = Limit(
    "joins the diagonals, and so sees only how many rows they have in all",
    lambda c: c.broken != "diagonal-is-one-row" or sum(x[-2] for x in c.shapes[:3]) != 3,
)
_ONE_COLUMN = Limit(
    "passes rhs as a vector, which is read as one only when the ranks are known",
    lambda c: c.shapes[1][-1:] == (1,) and c.ranks[1] == c.rank and None not in c.staging.told,
)
_PIVOTS = Limit("cannot pivot under XLA", lambda c: c.mode != "xla")
_DOMINANT = Limit("without pivoting, needs a dominant diagonal", lambda c: c.recipe == "dominant")
_PIVOTS_IF_NEEDED = Limit(_PIVOTS.reason, lambda c: _PIVOTS.allows(c) or _DOMINANT.allows(c))
_PERTURBS = Limit("cannot perturb on a GPU", lambda c: not is_gpu(c.device))
_SOLVE = "tf.linalg.tridiagonal_solve"
_MATMUL = "tf.linalg.tridiagonal_matmul"
_OPERATOR = "tf.linalg.LinearOperatorTridiag"


def _solve(name: str, code: str, *limits: Limit) -> Form:
    """A form whose <pivoting> is left at its default wherever the mode can pivot."""

    def spelled(c: CallSite) -> str:
        flag = "" if _PIVOTS.allows(c) else ", partial_pivoting=False"
        return code.replace("<pivoting>", flag)

    return form(name, spelled, _PIVOTS_IF_NEEDED, *limits)


def _solve_flags(call: str) -> list[Form]:
    return [
        _solve("plain", call + "<pivoting>)"),
        form("no-pivoting", call + ", partial_pivoting=False)", _DOMINANT, _PIVOTS),
        form("perturb-singular", call + ", perturb_singular=True)", _PIVOTS, _PERTURBS),
    ]


BINDINGS = [
    bind(
        "tridiagonal_matmul",
        _MATMUL,
        form("sequence", f'{_MATMUL}(({_ROWS}), rhs, "sequence")', _REPACKED),
        form("compact", f"{_MATMUL}({_COMPACT}, rhs)", _JOINED),
        form(
            "matrix",
            _MATRIX.format(_COMPACT) + f'{_MATMUL}(matrix, rhs, "matrix")',
            _SIZES_KNOWN,
            _REPACKED,
        ),
        SINGLE_AND_DOUBLE,
    ),
    bind(
        "tridiagonal_matmul",
        "tf.raw_ops.TridiagonalMatMul",
        "tf.raw_ops.TridiagonalMatMul("
        "superdiag=superdiag, maindiag=maindiag, subdiag=subdiag, rhs=rhs)",
    ),
    bind(
        "tridiagonal_matmul",
        f"{_OPERATOR}.matmul",
        form("compact", f"{_OPERATOR}({_COMPACT}).matmul(rhs)"),
        form("sequence", f'{_OPERATOR}([{_ROWS}], "sequence").matmul(rhs)'),
        form(
            "adjoint-rhs",
            f"{_OPERATOR}({_COMPACT}).matmul(tf.linalg.adjoint(rhs), adjoint_arg=True)",
        ),
        VALID,
    ),
    bind(
        "tridiagonal_solve",
        _SOLVE,
        *_solve_flags(f"{_SOLVE}(diagonals, rhs"),
        _solve(
            "sequence", _UNSTACKED + _SOLVE + '((above, main, below), rhs, "sequence"<pivoting>)'
        ),
        _solve(
            "short-sequence",
            _UNSTACKED
            + _SOLVE
            + '((above[..., :-1], main, below[..., 1:]), rhs, "sequence"<pivoting>)',
        ),
        _solve(
            "matrix",
            _MATRIX.format("diagonals") + _SOLVE + '(matrix, rhs, "matrix"<pivoting>)',
            _SIZES_KNOWN,
        ),
        _solve("vector", _SOLVE + "(diagonals, rhs[..., 0]<pivoting>)[..., None]", _ONE_COLUMN),
        _solve(
            "transposed-rhs",
            _SOLVE + "(diagonals, tf.linalg.matrix_transpose(rhs), transpose_rhs=True<pivoting>)",
        ),
        _solve(
            "conjugated-rhs",
            _SOLVE + "(diagonals, tf.math.conj(rhs), conjugate_rhs=True<pivoting>)",
        ),
        _solve(
            "adjoint-rhs",
            _SOLVE + "(diagonals, tf.linalg.adjoint(rhs), "
            "transpose_rhs=True, conjugate_rhs=True<pivoting>)",
        ),
        RHS_IS_MATRIX,
        SINGLE_AND_DOUBLE,
    ),
    bind(
        "tridiagonal_solve",
        "tf.raw_ops.TridiagonalSolve",
        *_solve_flags("tf.raw_ops.TridiagonalSolve(diagonals=diagonals, rhs=rhs"),
    ),
    bind(
        "tridiagonal_solve",
        f"{_OPERATOR}.solve",
        f"{_OPERATOR}(diagonals).solve(rhs)",
        _PIVOTS,
        VALID,
    ),
]
