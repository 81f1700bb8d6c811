"""PyTorch's apis for the eigenvalues and eigenvectors of any square matrix."""

from ...conventions.dtypes import SINGLE_AND_DOUBLE
from ..spellings import function_with_out

# A NaN must not reach LAPACK, which then writes out of bounds. So `rejection` tries one.
BINDINGS = [
    function_with_out(op, f"torch.linalg.{op}", "a", SINGLE_AND_DOUBLE) for op in ("eig", "eigvals")
]
