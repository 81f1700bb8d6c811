"""Matrices with chosen properties, as LAPACK's tests build them. Each maker fills a whole batch."""

import math
from collections.abc import Callable

import numpy as np

from .. import dtypes
from ..dtypes import Array, float_format
from ..expressions import adjoint
from ..parts import Maker
from .sampling import Random

Sizes = tuple[int, ...]
# From the count and the unit roundoff, singular values in falling order.
Spectrum = Callable[[int, float], Array]


def eye(shape: Sizes) -> Array:
    return np.eye(shape[-2], shape[-1])


def _both_parts(part: Callable[[], Array], dtype: str) -> Array:
    return np.asarray(part() + 1j * part() if dtype in dtypes.COMPLEX else part() + 0.0)


def gaussian(rng: Random, shape: Sizes, dtype: str) -> Array:
    return _both_parts(lambda: rng.standard_normal(shape), dtype)


def integers(rng: Random, shape: Sizes, dtype: str) -> Array:
    return _both_parts(lambda: rng.integers(-3, 4, shape), dtype)


def nonzero_integers(rng: Random, shape: Sizes, dtype: str) -> Array:
    return _both_parts(lambda: rng.integers(1, 4, shape) * signs(rng, shape), dtype)


def signs(rng: Random, shape: Sizes) -> Array:
    return np.where(rng.random(shape) < 0.5, -1.0, 1.0)


def zero(rng: Random, shape: Sizes, dtype: str) -> Array:
    return np.zeros(shape, complex if dtype in dtypes.COMPLEX else float)


def identity(rng: Random, shape: Sizes, dtype: str) -> Array:
    return np.asarray(zero(rng, shape, dtype) + eye(shape))


def diagonal(rng: Random, shape: Sizes, dtype: str) -> Array:
    return np.asarray(nonzero_integers(rng, shape, dtype) * eye(shape))


def dominant(rng: Random, shape: Sizes, dtype: str) -> Array:
    """Small integers, under a diagonal that outweighs the rest of its row and of its column."""
    weight = (7 if dtype in dtypes.COMPLEX else 5) * max(shape[-2:])
    return _parted(np.asarray(nonzero_integers(rng, shape, dtype) + weight * eye(shape)))


def _parted(x: Array) -> Array:
    """A few integers often give equal singular values, which belong to another recipe."""
    if 2 <= min(x.shape[-2:]) <= 4:
        gaps = np.diff(np.linalg.svd(x, compute_uv=False))
        x[..., 0, 0] += 7 * (abs(gaps) < 1e-9).any(-1)
    return x


def upper(rng: Random, shape: Sizes, dtype: str) -> Array:
    return np.triu(dominant(rng, shape, dtype))


def lower(rng: Random, shape: Sizes, dtype: str) -> Array:
    return np.tril(dominant(rng, shape, dtype))


def nilpotent(rng: Random, shape: Sizes, dtype: str) -> Array:
    return np.triu(nonzero_integers(rng, shape, dtype), 1) / max(shape[-1] // 2, 1)


def jordan_block(rng: Random, shape: Sizes, dtype: str) -> Array:
    return np.asarray(identity(rng, shape, dtype) / 2 + np.eye(shape[-1], k=1))


def zeros_and_ones(rng: Random, shape: Sizes, dtype: str) -> Array:
    """A matrix has ones on its diagonal and some just below, which keeps it well conditioned."""
    ones = 1.0 * (rng.random(shape) < 0.7)
    return (
        ones if len(shape) < 2 else np.asarray(eye(shape) + ones * np.eye(shape[-2], shape[-1], -1))
    )


def filling_a_byte(maker: Maker) -> Maker:
    """Whole numbers up to 127, whose products and sums wrap around in a byte."""

    def make(rng: Random, shape: Sizes, dtype: str) -> Array:
        x = maker(rng, shape, dtype)
        return np.asarray(x * (127 // abs(x).max(initial=1)))

    return make


def needs_pivoting(rng: Random, shape: Sizes, dtype: str) -> Array:
    """A dominant matrix with its rows shuffled, and a zero where the first pivot would be."""
    matrix = dominant(rng, shape, dtype)
    order = rng.random(shape[:-1]).argsort(-1)
    matrix[..., 1:, :1] *= order[..., :1, np.newaxis] != np.arange(1, shape[-2])[:, np.newaxis]
    return np.take_along_axis(_parted(matrix), order[..., np.newaxis], -2)


def _orthonormal(rng: Random, shape: Sizes, dtype: str) -> Array:
    columns: Array = np.linalg.qr(gaussian(rng, shape, dtype))[0]
    return np.asarray(columns * signs(rng, (*shape[:-2], 1, shape[-1])))


def with_spectrum(spectrum: Spectrum) -> Maker:
    def make(rng: Random, shape: Sizes, dtype: str) -> Array:
        count = min(shape[-2:])
        left, right = (_orthonormal(rng, (*shape[:-2], n, count), dtype) for n in shape[-2:])
        values = spectrum(count, float_format(dtype).roundoff)
        return np.asarray(left * values @ adjoint(right))

    return make


separated = with_spectrum(lambda count, u: np.linspace(4, 1, count))
spread = with_spectrum(lambda count, u: np.geomspace(1, 0.03, count))
orthogonal = with_spectrum(lambda count, u: np.ones(count))
paired = with_spectrum(lambda count, u: np.where(np.arange(count) < max(count // 2, 2), 3.0, 1.0))
clustered = with_spectrum(lambda count, u: 1 + 8 * u * np.arange(count)[::-1])
graded = with_spectrum(lambda count, u: np.geomspace(1, u**0.5, count))
one_small = with_spectrum(lambda count, u: np.where(np.arange(count) == count - 1, u**0.5, 1))


def nearly_equal(rng: Random, shape: Sizes, dtype: str) -> Array:
    """Entries that agree in their leading digits, so that products of them cancel."""
    departure = eye(shape) * rng.uniform(1, 4, shape)
    departure = departure + gaussian(rng, shape, dtype) / (8 * max(*shape[-2:], 1))
    return np.asarray(rng.uniform(1, 9) * (1 + float_format(dtype).roundoff ** 0.5 * departure))


def of_rank(rank: Callable[[int], int]) -> Maker:
    """Small integers of exactly this rank, which is a function of the full one."""

    def make(rng: Random, shape: Sizes, dtype: str) -> Array:
        full = min(shape[-2:])
        kept = max(min(rank(full), full - 1), 0)
        core = dominant(rng, (*shape[:-2], kept, kept), dtype)
        # Each further row or column is a multiple of one of the core's.
        rows, cols = (
            np.concatenate([np.eye(kept), np.eye(kept)[rng.integers(kept, size=n - kept)] * 2])
            if kept
            else np.zeros((n, 0))
            for n in shape[-2:]
        )
        return np.asarray(rng.permutation(rows) @ core @ rng.permutation(cols).T)

    return make


def zero_line(rng: Random, shape: Sizes, dtype: str) -> Array:
    """A zero row and a zero column, which give an exactly zero pivot in any elimination."""
    matrix = dominant(rng, shape, dtype)
    if matrix.size:
        line = rng.integers(min(shape[-2:]))
        matrix[..., line, :] = matrix[..., :, line] = 0
    return matrix


def singular_diagonal(rng: Random, shape: Sizes, dtype: str) -> Array:
    return np.asarray(diagonal(rng, shape, dtype) * (np.arange(shape[-1]) % 2))


def lopsided_diagonal(rng: Random, shape: Sizes, dtype: str) -> Array:
    """Ill conditioned, and yet no factorization of it rounds, since it is diagonal."""
    matrix, last = np.array(diagonal(rng, shape, dtype)), min(shape[-2:]) - 1
    if last > 0:
        matrix[..., last, last] *= 2.0**-24
    return matrix


def scaled(maker: Maker, exponent: Callable[[Random, str], float]) -> Maker:
    def make(rng: Random, shape: Sizes, dtype: str) -> Array:
        return np.asarray(maker(rng, shape, dtype) * 2.0 ** exponent(rng, dtype))

    return make


def squares_underflow(rng: Random, dtype: str) -> float:
    return round(0.6 * math.log2(float_format(dtype).smallest_normal))


def a_few_digits_down(rng: Random, dtype: str) -> float:
    return -(float_format(dtype).digits // 2)


def squares_overflow(rng: Random, dtype: str) -> float:
    return -squares_underflow(rng, dtype)


def swallows_one(rng: Random, dtype: str) -> float:
    """Adding 1 to a number of this scale changes nothing."""
    return float_format(dtype).digits + 3


def near_underflow(rng: Random, dtype: str) -> float:
    """The scale of LAPACK's tests: all the digits of an entry still lie above the subnormals."""
    form = float_format(dtype)
    return math.log2(form.smallest_normal) + form.digits + 2


def mixed(*makers: Maker) -> Maker:
    """The matrices of one batch take these makers in turn."""

    def make(rng: Random, shape: Sizes, dtype: str) -> Array:
        count = math.prod(shape[:-2])
        turns = (np.arange(count) + rng.integers(len(makers)) * (count > 1)) % len(makers)
        matrices = zero(rng, (count, *shape[-2:]), dtype)
        for turn in np.unique(turns):
            chosen = turns == turn
            matrices[chosen] = makers[turn](rng, (int(chosen.sum()), *shape[-2:]), dtype)
        return matrices.reshape(shape)

    return make


def _is_plainly_dominant(matrix: Array) -> bool:
    heavy = 2 * abs(np.diagonal(matrix, 0, -2, -1))
    weights = np.maximum(abs(matrix).sum(-1), abs(matrix).sum(-2))
    return bool((matrix == np.rint(matrix)).all() and (heavy >= weights).all())


def as_hermitian(rng: Random, matrix: Array, definite: bool) -> Array:
    """A Hermitian matrix that is conditioned like this one. Small integers stay so."""
    flips = np.ones(matrix.shape[:-1]) if definite else signs(rng, matrix.shape[:-1])
    if _is_plainly_dominant(matrix):
        values = np.rint(abs(np.diagonal(matrix, 0, -2, -1))) * flips
        half = np.tril(matrix, -1) + np.eye(matrix.shape[-1]) * values[..., np.newaxis] / 2
    else:
        vectors, values, _ = np.linalg.svd(matrix)
        half = vectors * (values * flips / 2)[..., np.newaxis, :] @ adjoint(vectors)
    return np.asarray(half + adjoint(half))


def as_symmetric(rng: Random, matrix: Array) -> Array:
    """A matrix that equals its transpose, even if it is complex, and is conditioned like this."""
    if _is_plainly_dominant(matrix):
        return np.asarray(np.tril(matrix) + np.tril(matrix, -1).swapaxes(-1, -2))
    vectors, values, _ = np.linalg.svd(matrix)
    scales = values * signs(rng, values.shape) / 2
    half = vectors * scales[..., np.newaxis, :] @ vectors.swapaxes(-1, -2)
    return np.asarray(half + half.swapaxes(-1, -2))


def as_triangular(matrix: Array, lower: bool) -> Array:
    """A triangular matrix that is conditioned like this one. A random one would be far worse."""
    if _is_plainly_dominant(matrix):
        upper = np.triu(matrix)
    else:
        upper = np.linalg.qr(matrix)[1]
        if np.iscomplexobj(upper):
            # The factor's diagonal is real, which would hide a missing conjugate.
            upper = upper * np.exp(1j * np.arange(1, matrix.shape[-1] + 1))
    return adjoint(upper) if lower else upper
