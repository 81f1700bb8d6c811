"""Each op again, one element at a time, from its definition and with none of the reference's code.

Inputs and results are object arrays, so arithmetic is Python's and exact.
"""

from fractions import Fraction
from itertools import product
from math import prod

import numpy as np

TWINS = {}


def twin(function):
    TWINS[function.__name__] = function
    return function


def indices(sizes):
    return product(*map(range, sizes))


def tabulate(sizes, element):
    result = np.empty(tuple(sizes), object)
    for index in indices(sizes):
        result[index] = element(*index)
    return result


def placed(rank, fixed, others):
    """An index with the `fixed` {axis: position} entries, and `others` in the remaining axes."""
    fixed, others = {axis % rank: at for axis, at in fixed.items()}, iter(others)
    return tuple(fixed[axis] if axis in fixed else next(others) for axis in range(rank))


def unnamed(items, axes):
    axes = [axis % len(items) for axis in axes]
    return [item for axis, item in enumerate(items) if axis not in axes]


def cells_on(rows, cols, offset):
    return [(i, j) for i in range(rows) for j in range(cols) if j - i == offset]


@twin
def diagonal(x, *, offset, axis1, axis2):
    cells = cells_on(x.shape[axis1], x.shape[axis2], offset)

    def element(*index):
        i, j = cells[index[-1]]
        return x[placed(x.ndim, {axis1: i, axis2: j}, index[:-1])]

    return tabulate([*unnamed(x.shape, (axis1, axis2)), len(cells)], element)


@twin
def trace(x, *, offset, axis1, axis2):
    cells = cells_on(x.shape[axis1], x.shape[axis2], offset)
    return tabulate(
        unnamed(x.shape, (axis1, axis2)),
        lambda *batch: sum(x[placed(x.ndim, {axis1: i, axis2: j}, batch)] for i, j in cells),
    )


@twin
def diag_embed(x, *, offset, axis1, axis2):
    side = x.shape[-1] + abs(offset)

    def element(*index):
        i, j = index[axis1], index[axis2]
        return x[*unnamed(index, (axis1, axis2)), min(i, j)] if j - i == offset else 0

    return tabulate(placed(x.ndim + 1, {axis1: side, axis2: side}, x.shape[:-1]), element)


def packed_rows(rows, cols, k, align):
    """The cells of each diagonal, highest first, padded with None to one length."""
    diagonals = {d: cells_on(rows, cols, d) for d in reversed(range(k[0], k[1] + 1))}
    longest = max(map(len, diagonals.values()))
    packed = []
    for d, cells in diagonals.items():
        padding = [None] * (longest - len(cells))
        left = (d >= 0 and align.startswith("LEFT")) or (d <= 0 and align.endswith("LEFT"))
        packed.append(cells + padding if left else padding + cells)
    return packed


@twin
def matrix_diag_part(x, *, k, padding_value, align):
    packed = packed_rows(*x.shape[-2:], k, align)

    def element(*index):
        cell = packed[index[-2]][index[-1]]
        return padding_value if cell is None else x[index[:-2] + cell]

    band = tabulate((*x.shape[:-2], len(packed), len(packed[0])), element)
    return band if len(packed) > 1 else band[..., 0, :]


@twin
def matrix_set_diag(x, diagonal, *, k, align):
    sources = {
        cell: (row, slot) if k[0] < k[1] else (slot,)
        for row, cells in enumerate(packed_rows(*x.shape[-2:], k, align))
        for slot, cell in enumerate(cells)
    }
    return tabulate(
        x.shape, lambda *i: diagonal[i[:-2] + sources[i[-2:]]] if i[-2:] in sources else x[i]
    )


@twin
def matrix_diag(diagonal, *, k, num_rows, num_cols, padding_value, align):
    # The longest diagonal is the one nearest the main one. Its far corner bounds the matrix.
    nearest = min(range(k[0], k[1] + 1), key=abs)
    rows, cols = (diagonal.shape[-1] + max(step, 0) for step in (-nearest, nearest))
    if num_rows == num_cols == -1:
        rows = cols = max(rows, cols)
    sizes = rows if num_rows == -1 else num_rows, cols if num_cols == -1 else num_cols
    batch = diagonal.shape[: -2 if k[0] < k[1] else -1]
    return matrix_set_diag(
        tabulate(batch + sizes, lambda *_: padding_value), diagonal, k=k, align=align
    )


def masked(x, keeps):
    return tabulate(x.shape, lambda *index: x[index] if keeps(*index[-2:]) else 0)


@twin
def matrix_band_part(x, *, num_lower, num_upper):
    return masked(
        x,
        lambda m, n: (
            (num_lower < 0 or m - n <= num_lower) and (num_upper < 0 or n - m <= num_upper)
        ),
    )


@twin
def tril(x, *, k):
    return masked(x, lambda i, j: j <= i + k)


@twin
def triu(x, *, k):
    return masked(x, lambda i, j: j >= i + k)


@twin
def eye(*, num_rows, num_cols, k, batch_shape, dtype):
    sizes = (*batch_shape, num_rows, num_rows if num_cols is None else num_cols)
    return tabulate(sizes, lambda *index: int(index[-1] == index[-2] + k))


@twin
def fill_diagonal(x, *, value, wrap):
    """Steps through the flat array, as Caffe2 and NumPy do."""
    step = sum(prod(x.shape[axis + 1 :]) for axis in range(x.ndim))
    end = x.size if wrap or x.ndim > 2 else min(x.size, x.shape[1] ** 2)
    result = x.copy()
    for offset in range(0, end, step):
        result.flat[offset] = value
    return result


@twin
def diagonal_fill(*, shape, value, dtype):
    return fill_diagonal(tabulate(shape, lambda *_: 0), value=value, wrap=True)


@twin
def squeeze(x, *, axes):
    zeros = dict.fromkeys(axes, 0)
    return tabulate(unnamed(x.shape, axes), lambda *index: x[placed(x.ndim, zeros, index)])


@twin
def expand_dims(x, *, axes):
    rank = x.ndim + len(axes)
    sizes = placed(rank, dict.fromkeys(axes, 1), x.shape)
    return tabulate(sizes, lambda *index: x[tuple(unnamed(index, axes))])


@twin
def strip_degenerate_dimensions(x):
    return squeeze(x, axes=[axis for axis in range(x.ndim) if x.shape[axis] == 1])


@twin
def transpose(x, *, axes):
    return tabulate(
        [x.shape[axis] for axis in axes],
        lambda *index: x[placed(x.ndim, dict(zip(axes, index, strict=True)), ())],
    )


@twin
def reshape(x, *, shape):
    sizes = [x.size // -prod(shape) if size == -1 else size for size in shape]
    sources = dict(zip(indices(sizes), indices(x.shape), strict=True))
    return tabulate(sizes, lambda *index: x[sources[index]])


@twin
def dot_general(lhs, rhs, *, lhs_contracting, rhs_contracting, lhs_batch, rhs_batch, **_):
    lhs_named, rhs_named = lhs_batch + lhs_contracting, rhs_batch + rhs_contracting
    batch = [lhs.shape[axis] for axis in lhs_batch]
    left, right = unnamed(lhs.shape, lhs_named), unnamed(rhs.shape, rhs_named)
    start, middle = len(batch), len(batch + left)

    def element(*index):
        total = 0
        for summed in indices(lhs.shape[axis] for axis in lhs_contracting):
            shared = index[:start] + summed
            i = placed(lhs.ndim, dict(zip(lhs_named, shared, strict=True)), index[start:middle])
            j = placed(rhs.ndim, dict(zip(rhs_named, shared, strict=True)), index[middle:])
            total += lhs[i] * rhs[j]
        return total

    return tabulate(batch + left + right, element)


@twin
def tensordot(a, b, *, a_axes, b_axes):
    return dot_general(
        a, b, lhs_contracting=a_axes, rhs_contracting=b_axes, lhs_batch=(), rhs_batch=()
    )


def stretched(index, sizes):
    """The index into an operand with these sizes that a broadcast index reads."""
    tail = index[len(index) - len(sizes) :]
    return tuple(0 if size == 1 else at for at, size in zip(tail, sizes, strict=True))


@twin
def matmul(a, b):
    if a.ndim == 1:
        return matmul(a[None, :], b)[(..., 0, slice(None)) if b.ndim > 1 else (..., 0)]
    if b.ndim == 1:
        return matmul(a, b[:, None])[..., 0]

    def element(*index):
        row = a[stretched(index[:-2], a.shape[:-2])][index[-2], :]
        col = b[stretched(index[:-2], b.shape[:-2])][:, index[-1]]
        return sum(p * q for p, q in zip(row, col, strict=True))

    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    return tabulate((*batch, a.shape[-2], b.shape[-1]), element)


@twin
def multi_dot(first, *rest):
    return matmul(first, multi_dot(*rest)) if rest else first


@twin
def integer_matrix_power(a, *, n):
    if n == 0:
        return tabulate(a.shape, lambda *index: int(index[-2] == index[-1]))
    return matmul(a, integer_matrix_power(a, n=n - 1))


@twin
def kron(a, b):
    rank = max(a.ndim, b.ndim)
    a, b = (x[(None,) * (rank - x.ndim) + (...,)] for x in (a, b))

    def element(*index):
        pairs = [divmod(at, size) for at, size in zip(index, b.shape, strict=True)]
        return a[tuple(block for block, _ in pairs)] * b[tuple(inside for _, inside in pairs)]

    return tabulate([m * n for m, n in zip(a.shape, b.shape, strict=True)], element)


@twin
def outer(a, b):
    return tabulate((len(a), len(b)), lambda i, j: a[i] * b[j])


def vector_at(x, axis, batch):
    others = stretched(batch, unnamed(x.shape, [axis]))
    return [x[placed(x.ndim, {axis: i}, others)] for i in range(x.shape[axis])]


def batch_of_vectors(a, b, axis):
    return np.broadcast_shapes(*(unnamed(x.shape, [axis]) for x in (a, b)))


@twin
def vecdot(a, b, *, axis):
    def element(*batch):
        pairs = zip(vector_at(a, axis, batch), vector_at(b, axis, batch), strict=True)
        return sum(p.conjugate() * q for p, q in pairs)

    return tabulate(batch_of_vectors(a, b, axis), element)


@twin
def cross(a, b, *, axis):
    def element(*index):
        p, q = (vector_at(x, axis, unnamed(index, [axis])) for x in (a, b))
        i = index[axis]
        # The first factor is the Levi-Civita symbol.
        return sum((i - j) * (j - k) * (k - i) // 2 * p[j] * q[k] for j, k in indices((3, 3)))

    batch = batch_of_vectors(a, b, axis)
    return tabulate(placed(len(batch) + 1, {axis: 3}, batch), element)


@twin
def einsum(*inputs, equation):
    def spelled_out(term, spare):
        # Axes under an ellipsis are labelled ..., -2, -1, which lines them up from the right.
        before, ellipsis, after = term.partition("...")
        return [*before, *range(-spare if ellipsis else 0, 0), *after]

    left, arrow, right = equation.replace(" ", "").partition("->")
    operands = [
        (x, spelled_out(term, x.ndim - len(term.replace("...", ""))))
        for x, term in zip(inputs, left.split(","), strict=True)
    ]
    sizes = {}
    for x, labels in operands:
        for label, size in zip(labels, x.shape, strict=True):
            if sizes.get(label, 1) == 1:
                sizes[label] = size
    if not arrow:
        right = "..." + "".join(sorted(c for c in left if c.isalpha() and left.count(c) == 1))
    output = spelled_out(right, sum(isinstance(label, int) for label in sizes))
    result = tabulate([sizes[label] for label in output], lambda *_: 0)
    for index in indices(sizes.values()):
        at = dict(zip(sizes, index, strict=True))
        factors = (x[stretched([at[label] for label in labels], x.shape)] for x, labels in operands)
        result[tuple(at[label] for label in output)] += prod(factors)
    return result


def tridiagonal_entry(above, on, below, i, j):
    return {1: above[i], 0: on[i], -1: below[i]}.get(j - i, 0)


@twin
def tridiagonal_matmul(superdiag, maindiag, subdiag, rhs):
    def element(*index):
        *batch, i, col = index
        rows = [d[*batch, 0] for d in (superdiag, maindiag, subdiag)]
        column = rhs[*batch, :, col]
        return sum(tridiagonal_entry(*rows, i, j) * column[j] for j in range(len(column)))

    return tabulate(rhs.shape, element)


@twin
def tridiagonal_solve(diagonals, rhs):
    """Gives (real, imaginary) pairs of fractions, by solving a real system of twice the order."""
    order = rhs.shape[-2]
    result = np.empty(rhs.shape, object)
    for batch in indices(rhs.shape[:-2]):
        rows = []
        for i in range(order):
            a = [tridiagonal_entry(*diagonals[batch], i, j) for j in range(order)]
            b = rhs[batch][i]
            rows.append([z.real for z in a] + [-z.imag for z in a] + [z.real for z in b])
            rows.append([z.imag for z in a] + [z.real for z in a] + [z.imag for z in b])
        solution = gauss_jordan([list(map(Fraction, row)) for row in rows])
        for i, col in indices(rhs.shape[-2:]):
            result[*batch, i, col] = solution[i][col], solution[order + i][col]
    return result


def gauss_jordan(rows):
    for i in range(len(rows)):
        chosen = next(r for r in range(i, len(rows)) if rows[r][i])
        rows[i], rows[chosen] = rows[chosen], rows[i]
        rows[i] = [entry / rows[i][i] for entry in rows[i]]
        for r, row in enumerate(rows):
            if r != i and row[i]:
                rows[r] = [p - row[i] * q if q else p for p, q in zip(row, rows[i], strict=True)]
    return [row[len(rows) :] for row in rows]
