"""Products of Householder reflectors, as a QR factorization stores them."""

from collections.abc import Iterator

import numpy as np

from .. import dtypes
from ..accuracy.dense import Allowed, Trial
from ..calls import Call, call
from ..dtypes import Array, as_double
from ..expressions import adjoint
from ..families.dense import OF_MATRIX, dense_op, draw_matrices, inexact, matrix_dims
from ..inputs import matrices as m
from ..inputs.recipes import ORDINARY
from ..inputs.sampling import Draw, Random
from ..kinds import Conditioned
from ..parts import Menu
from ..rules.constraints import BATCHES_MATCH, TYPES_MATCH, Constraint
from ..rules.shapes import Shape, common_dtype, may_be_at_most, merge_dims

IS_TALL = Constraint("matrix-is-not-wide", "the matrix must have as many rows as columns, or more")
SCALES_FIT = Constraint("scales-fit", "tau must be vectors, no longer than a row of the matrix")


def _shape(a: Shape, tau: Shape) -> Shape:
    batch, rows, cols = matrix_dims(a)
    common_dtype(a, tau)
    IS_TALL.require(may_be_at_most(cols, rows), input=a)
    fits = tau.rank > 0 and all(may_be_at_most(tau.dims[-1], size) for size in (rows, cols))
    SCALES_FIT.require(fits, input=a, tau=tau)
    if rows is not None and (rows == 0 or tau.dims[-1] == rows):
        # The columns lie between the two.
        cols = rows
    return a.with_dims(*merge_dims(BATCHES_MATCH, batch, tau.dims[:-1]), rows, cols)


def _sample(draw: Draw, dtype: str) -> Call:
    *batch, one, other = draw_matrices(draw, square=False)
    rows, cols = max(one, other), min(one, other)
    count = draw.choice("reflectors", (cols, cols, cols, max(cols - 1, 0), cols // 2))
    return call(inexact(dtype), (*batch, rows, cols), (*batch, count))


def _vectors(a: Array, count: int) -> Array:
    return np.tril(as_double(a[..., :count]), -1) + np.eye(a.shape[-2], count)


def _unread(valid: Call) -> Array:
    rows, cols = valid.inputs[0].sizes[-2:]
    is_used = np.arange(cols) < valid.inputs[1].sizes[-1]
    return np.asarray(~(np.tri(rows, cols, -1, dtype=bool) & is_used))


def _with_scales(rng: Random, valid: Call, matrix: Array) -> list[Array]:
    """The reflectors keep lengths. A complex one also turns the phase of its own direction."""
    tau = valid.inputs[1]
    squares = (abs(_vectors(matrix, tau.sizes[-1])) ** 2).sum(-2)
    turns = np.exp(1j * rng.uniform(-1, 1, tau.sizes)) if tau.dtype in dtypes.COMPLEX else 1
    return [matrix, (1 + turns) / squares]


def _judge(trial: Trial) -> Iterator[Allowed]:
    a, tau = trial.inputs
    squares = (abs(_vectors(a, tau.shape[-1])) ** 2).sum(-2)
    size = np.maximum(abs(1 - tau * squares), 1).prod(-1)[..., np.newaxis, np.newaxis]
    yield Allowed("result", trial.results[0], trial.slack * size, size)


_MATRICES: Menu = {
    ORDINARY: (m.nonzero_integers, m.integers, m.gaussian, m.separated),
    "zeros": (m.zero,),
    "tiny": (m.scaled(m.gaussian, m.squares_underflow),),
}


@dense_op(
    Conditioned(
        _judge,
        lambda call: _MATRICES,
        lambda call: {ORDINARY: (m.gaussian, m.separated), "zeros": (m.zero,)},
        assemble=_with_scales,
        unread=_unread,
    ),
    (*OF_MATRIX, TYPES_MATCH, IS_TALL, SCALES_FIT, BATCHES_MATCH),
    shape=_shape,
    sample=_sample,
)
def householder_product(a: Array, tau: Array) -> Array:
    """The first N columns of the product of each I - tau v v^H: [..., M, N], [..., K] -> a's shape.

    The i-th v is column i of a below the diagonal, with a 1 on it and zeros above.

    >>> evaluate("householder_product", [[99.0], [1]], [1.0]).tolist()
    [[0.0], [-1.0]]
    """
    vectors, product = _vectors(a, tau.shape[-1]), np.zeros_like(as_double(a)) + m.eye(a.shape)
    for i in reversed(range(tau.shape[-1])):
        v = vectors[..., i : i + 1]
        product = product - as_double(tau[..., i, None, None]) * v * (adjoint(v) @ product)
    return product
