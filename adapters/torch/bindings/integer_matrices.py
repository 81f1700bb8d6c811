"""PyTorch's api for the powers of a matrix of integers or booleans."""

from ..spellings import function_with_out

BINDINGS = [function_with_out("integer_matrix_power", "torch.linalg.matrix_power", "a, {n}")]
