"""A correct backend for moves and sums, written apart from the reference as a framework would be.

It computes in the element type, through BLAS and LAPACK, with half precision widened to float32.
"""

from functools import partial

import numpy as np

from opconform import backend, kernel

checked = partial(kernel, framework="numpy", validates=False)


@backend("numpy")
class NumPy:
    version = np.__version__

    def from_numpy(self, array):
        return array

    def to_numpy(self, tensor):
        return np.asarray(tensor)


def widened(x):
    return x.astype(np.float32) if x.dtype.name in ("float16", "bfloat16") else x


def offsets(rows, cols):
    return np.arange(cols) - np.arange(rows)[:, np.newaxis]


def masked(x, keep):
    return np.where(keep, x, np.zeros((), x.dtype))


@checked("diagonal")
def diagonal(x, offset, axis1, axis2):
    # NumPy itself crashes on an offset near the limits of int32.
    return np.diagonal(x, min(max(offset, -x.shape[axis1]), x.shape[axis2]), axis1, axis2)


@checked("trace")
def trace(x, offset, axis1, axis2):
    terms = widened(diagonal(x, offset, axis1, axis2))
    return terms.sum(-1, terms.dtype).astype(x.dtype)


@checked("diag_embed")
def diag_embed(x, offset, axis1, axis2):
    return np.moveaxis(matrix_diag(x, (offset, offset)), (-2, -1), (axis1, axis2))


@checked("tril")
def tril(x, k):
    return masked(x, offsets(*x.shape[-2:]) <= k)


@checked("triu")
def triu(x, k):
    return masked(x, offsets(*x.shape[-2:]) >= k)


@checked("matrix_band_part")
def matrix_band_part(x, num_lower, num_upper):
    x = x if num_lower < 0 else triu(x, -num_lower)
    return x if num_upper < 0 else tril(x, num_upper)


def band(rows, cols, k, align, length):
    """For each diagonal: its row in the packed array, its place in that row, and its mask."""
    for row, offset in enumerate(range(k[1], k[0] - 1, -1)):
        mask = offsets(rows, cols) == offset
        start = length - mask.sum() if align.split("_")[offset < 0] == "RIGHT" else 0
        yield row, slice(start, start + mask.sum()), mask


@checked("matrix_diag_part")
def matrix_diag_part(x, k, padding_value, align):
    *batch, rows, cols = x.shape
    length = max((offsets(rows, cols) == offset).sum() for offset in range(k[0], k[1] + 1))
    packed = np.full((*batch, k[1] - k[0] + 1, length), np.array(padding_value, x.dtype))
    for row, place, mask in band(rows, cols, k, align, length):
        packed[..., row, place] = x[..., mask]
    return packed[..., 0, :] if k[0] == k[1] else packed


@checked("matrix_set_diag")
def matrix_set_diag(x, diagonal, k, align):
    x, packed = x.copy(), diagonal[..., np.newaxis, :] if k[0] == k[1] else diagonal
    for row, place, mask in band(*x.shape[-2:], k, align, packed.shape[-1]):
        x[..., mask] = packed[..., row, place]
    return x


@checked("matrix_diag")
def matrix_diag(diagonal, k, num_rows=-1, num_cols=-1, padding_value=0, align="RIGHT_LEFT"):
    rows, cols = diagonal.shape[-1] - min(k[1], 0), diagonal.shape[-1] + max(k[0], 0)
    if num_rows == num_cols == -1:
        rows = cols = max(rows, cols)
    batch = diagonal.shape[: -1 if k[0] == k[1] else -2]
    shape = (*batch, max(rows, num_rows), max(cols, num_cols))
    padding = np.full(shape, np.array(padding_value, diagonal.dtype))
    return matrix_set_diag(padding, diagonal, k, align)


@checked("fill_diagonal")
def fill_diagonal(x, value, wrap):
    x = x.copy()
    np.fill_diagonal(x, np.array(value, x.dtype), wrap)
    return x


def new_type(name):
    if name == "bfloat16":
        import ml_dtypes

        return ml_dtypes.bfloat16
    return name


@checked("diagonal_fill")
def diagonal_fill(shape, value, dtype):
    dtype = dtype or ("int64" if isinstance(value, int) else "float32")
    return fill_diagonal(np.zeros(shape, new_type(dtype)), 0 if value is None else value, True)


@checked("eye")
def eye(num_rows, num_cols, k, batch_shape, dtype):
    ones = offsets(num_rows, num_rows if num_cols is None else num_cols) == k
    return np.broadcast_to(ones, (*batch_shape, *ones.shape)).astype(new_type(dtype))


@checked("squeeze")
def squeeze(x, axes):
    return np.squeeze(x, axes)


@checked("strip_degenerate_dimensions")
def strip_degenerate_dimensions(x):
    return np.squeeze(x)


@checked("matmul")
def matmul(a, b):
    return np.matmul(widened(a), widened(b)).astype(a.dtype)


@checked("tensordot")
def tensordot(a, b, a_axes, b_axes):
    return np.tensordot(widened(a), widened(b), (a_axes, b_axes)).astype(a.dtype)


@checked("dot_general")
def dot_general(
    lhs, rhs, lhs_contracting, rhs_contracting, lhs_batch, rhs_batch, preferred_element_type
):
    def as_matrices(x, batch, summed):
        free = [axis for axis in range(x.ndim) if axis not in batch + summed]
        sizes = [[x.shape[axis] for axis in axes] for axes in (batch, free, summed)]
        x = widened(x.astype(dtype)).transpose(*batch, *free, *summed)
        return x.reshape(*sizes[0], *(int(np.prod(part)) for part in sizes[1:])), sizes[1]

    dtype = new_type(preferred_element_type or lhs.dtype)
    left, rows = as_matrices(lhs, lhs_batch, lhs_contracting)
    right, cols = as_matrices(rhs, rhs_batch, rhs_contracting)
    return (left @ right.swapaxes(-1, -2)).reshape([*left.shape[:-2], *rows, *cols]).astype(dtype)


@checked("einsum")
def einsum(*inputs, equation):
    equation = equation.replace(" ", "")
    if all(x.size for x in inputs):
        return np.einsum(equation, *map(widened, inputs), optimize=True).astype(inputs[0].dtype)
    # NumPy 2.4 corrupts its heap on some empty operands, so a length of 6 stands in for 0.
    stand_ins = [np.zeros([size or 6 for size in x.shape], bool) for x in inputs]
    longer = [np.zeros([size or 7 for size in x.shape], bool) for x in inputs]
    shapes = (np.einsum(equation, *operands).shape for operands in (stand_ins, longer))
    return np.zeros([m * (m == n) for m, n in zip(*shapes, strict=True)], inputs[0].dtype)


@checked("tridiagonal_matmul")
def tridiagonal_matmul(superdiag, maindiag, subdiag, rhs):
    above, on, below = (widened(x).swapaxes(-1, -2) for x in (superdiag, maindiag, subdiag))
    x = widened(rhs)
    total = np.zeros_like(x)
    total[..., 1:, :] = below[..., 1:, :] * x[..., :-1, :]
    total[..., :-1, :] += above[..., :-1, :] * x[..., 1:, :]
    return (total + on * x).astype(rhs.dtype)


@checked("tridiagonal_solve")
def tridiagonal_solve(diagonals, rhs):
    # SciPy's, since NumPy's own solve computes single precision in double.
    import scipy.linalg

    solution = np.empty_like(rhs)
    for index in np.ndindex(rhs.shape[:-2]) if rhs.size else ():
        above, on, below = widened(diagonals[index])
        matrix = np.diag(above[:-1], 1) + np.diag(on) + np.diag(below[1:], -1)
        solution[index] = scipy.linalg.lu_solve(scipy.linalg.lu_factor(matrix), widened(rhs[index]))
    return solution


@checked("kron")
def kron(a, b):
    return np.asarray(np.kron(widened(a), widened(b))).astype(a.dtype)


@checked("outer")
def outer(a, b):
    return np.outer(widened(a), widened(b)).astype(a.dtype)


@checked("vecdot")
def vecdot(a, b, axis):
    return np.asarray(np.vecdot(widened(a), widened(b), axis=axis)).astype(a.dtype)


@checked("cross")
def cross(a, b, axis):
    return np.cross(a, b, axis=axis)


@checked("reshape")
def reshape(x, shape):
    return x.reshape(shape)


@checked("transpose")
def transpose(x, axes):
    return x.transpose(axes)
