"""TensorFlow's apis for solving linear systems."""

from ...binding import Limit, form, only
from ...conventions.solvers import MATRIX_RHS, RHS_IS_MATRIX, SAME_BATCH
from ..spellings import bind_linalg, bind_operator, bind_raw

GAPS = {"hermitian_solve": "TensorFlow has no LDL factors, and its solve takes no promise"}

_NO_UNIT_DIAGONAL = only("reads the diagonal", unit_diagonal=False)
_TRIANGULAR = (MATRIX_RHS, _NO_UNIT_DIAGONAL)
_TRIANGULAR_FLAGS = "lower={lower}, adjoint={adjoint}"
_EXTRA_BANDS = Limit(
    "takes a band past the corner as all padding",
    lambda c: c.broken != "band-count-fits" or c.shapes[0][-2] == 0,
)

BINDINGS = [
    bind_linalg("solve", "solve", "tf.linalg.solve(a, b, {adjoint})", MATRIX_RHS, SAME_BATCH),
    bind_raw(
        "solve", "MatrixSolve", "<op>(matrix=a, rhs=b, adjoint={adjoint})", MATRIX_RHS, SAME_BATCH
    ),
    bind_operator(
        "solve", "FullMatrix", "solve", "<op>(a, is_square=True).solve(b, {adjoint})", MATRIX_RHS
    ),
    bind_linalg(
        "triangular_solve",
        "triangular_solve",
        f"tf.linalg.triangular_solve(a, b, {_TRIANGULAR_FLAGS})",
        *_TRIANGULAR,
    ),
    bind_raw(
        "triangular_solve",
        "MatrixTriangularSolve",
        f"<op>(matrix=a, rhs=b, {_TRIANGULAR_FLAGS})",
        *_TRIANGULAR,
    ),
    bind_operator(
        "triangular_solve",
        "LowerTriangular",
        "solve",
        "<op>(a).solve(b, {adjoint})",
        *_TRIANGULAR,
        only("is lower triangular", lower=True),
    ),
    bind_linalg(
        "banded_triangular_solve",
        "banded_triangular_solve",
        form(
            "plain",
            f"tf.linalg.banded_triangular_solve(bands, b, {_TRIANGULAR_FLAGS})",
            MATRIX_RHS,
            RHS_IS_MATRIX,
        ),
        form(
            "vector",
            f"tf.linalg.banded_triangular_solve(bands, b, {_TRIANGULAR_FLAGS})",
            Limit(
                "passes one matrix and one vector",
                lambda c: c.ranks == (2, 1) and not c.staging.told,
            ),
        ),
        _EXTRA_BANDS,
    ),
    bind_raw(
        "banded_triangular_solve",
        "BandedTriangularSolve",
        f"<op>(matrix=bands, rhs=b, {_TRIANGULAR_FLAGS})",
        MATRIX_RHS,
        _EXTRA_BANDS,
    ),
]
