"""Solves of general, symmetric, triangular and banded triangular systems."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from .. import expressions
from ..accuracy.dense import Allowed, Trial, solves
from ..attributes import Flag
from ..calls import Call
from ..dtypes import Array, as_double
from ..families.dense import (
    HERMITIAN_PART,
    OF_MATRIX,
    OF_RHS,
    OF_SQUARE,
    dense_op,
    hermitian,
    matrix_dims,
    on_systems,
    only_when,
    other_triangle,
    sample_system,
    solution,
    solution_shape,
)
from ..inputs import matrices as m
from ..inputs.recipes import (
    NONSINGULAR,
    NOT_A_NUMBER,
    ORDINARY,
    PROPORTIONAL_ROWS,
    REGULAR_POINTS,
    ZERO_PIVOT,
)
from ..inputs.sampling import Draw, Random
from ..kinds import Conditioned
from ..parts import Menu
from ..rules.constraints import Constraint
from ..rules.shapes import Shape, may_be_at_most

BANDS_FIT = Constraint("band-count-fits", "there must be from 1 to M bands of length M")


def applied(matrix: Array, adjoint: bool) -> Array:
    return expressions.adjoint(matrix) if adjoint else matrix


def _judge_solve(trial: Trial) -> Iterator[Allowed]:
    yield solves(applied(trial.inputs[0], trial.attrs["adjoint"]), trial)


def _solve_sample(draw: Draw, dtype: str) -> Call:
    return sample_system(draw, dtype).with_attrs(adjoint=draw.flag("adjoint", 3))


@dense_op(
    Conditioned(
        _judge_solve,
        lambda call: NONSINGULAR,
        lambda call: REGULAR_POINTS,
        flaws=[PROPORTIONAL_ROWS, ZERO_PIVOT, NOT_A_NUMBER],
    ),
    (*OF_SQUARE, *OF_RHS),
    shape=solution_shape,
    sample=_solve_sample,
    on_stacks=on_systems,
)
def solve(a: Array, b: Array, *, adjoint: Flag = False) -> Array:
    """X with A X = B, or with A^H X = B: [..., N, N] and [..., N, K] or [N]. Batches broadcast.

    >>> evaluate("solve", [[0.0, 2], [4, 0]], [6.0, 4]).tolist()
    [1.0, 3.0]
    """
    return solution(applied(a, adjoint), b)


def _mirrored(a: Array, upper: bool, symmetric: bool, definite: bool) -> Array:
    if not symmetric:
        return hermitian(a, upper)
    half = as_double(a.swapaxes(-1, -2) if upper else a)
    return np.asarray(np.tril(half) + np.tril(half, -1).swapaxes(-1, -2))


def _judge_mirrored(trial: Trial) -> Iterator[Allowed]:
    yield solves(_mirrored(trial.inputs[0], **trial.attrs), trial)


def _make_mirrored(rng: Random, call: Call, matrix: Array) -> list[Array]:
    if call.attrs["symmetric"]:
        return [m.as_symmetric(rng, matrix)]
    return [m.as_hermitian(rng, matrix, call.attrs["definite"])]


def _mirrored_sample(draw: Draw, dtype: str) -> Call:
    kind = draw.choice("kind", ("hermitian", "definite", "symmetric"))
    flags = {"symmetric": kind == "symmetric", "definite": kind == "definite"}
    return sample_system(draw, dtype).with_attrs(upper=draw.flag("upper", 3), **flags)


def _mirrored_part(call: Call) -> str:
    return "a = (a + conj(adjoint(a))) / 2" if call.attrs["symmetric"] else HERMITIAN_PART


@dense_op(
    Conditioned(
        _judge_mirrored,
        lambda call: NONSINGULAR,
        lambda call: REGULAR_POINTS,
        assemble=_make_mirrored,
        unread=lambda call: other_triangle(call, call.attrs["upper"]),
        flaws=[ZERO_PIVOT, NOT_A_NUMBER],
        projection=_mirrored_part,
    ),
    (*OF_SQUARE, *OF_RHS),
    shape=solution_shape,
    sample=_mirrored_sample,
    on_stacks=on_systems,
)
def hermitian_solve(
    a: Array, b: Array, *, upper: Flag = False, symmetric: Flag = False, definite: Flag = False
) -> Array:
    """`solve` with the Hermitian matrix that one triangle stands for, as by LDL factors.

    With `symmetric` it is mirrored without conjugates. `definite` promises that it is positive.

    >>> evaluate("hermitian_solve", [[0.0, 99], [2, 0]], [6.0, 4]).tolist()
    [2.0, 3.0]
    """
    return solution(_mirrored(a, upper, symmetric, definite), b)


def _triangle(a: Array, lower: bool, adjoint: bool, unit_diagonal: bool) -> Array:
    part = np.tril(as_double(a)) if lower else np.triu(as_double(a))
    return applied(np.where(np.eye(a.shape[-1], dtype=bool) & unit_diagonal, 1, part), adjoint)


def _judge_triangular(trial: Trial) -> Iterator[Allowed]:
    yield solves(_triangle(trial.inputs[0], **trial.attrs), trial)


def _make_triangular(rng: Random, call: Call, matrix: Array) -> list[Array]:
    triangle = m.as_triangular(matrix, call.attrs["lower"])
    if call.attrs["unit_diagonal"]:
        triangle = triangle / np.diagonal(triangle, 0, -2, -1)[..., np.newaxis]
    return [triangle]


def _unread_triangle(call: Call) -> Array:
    main = np.eye(call.inputs[0].sizes[-1], dtype=bool) & call.attrs["unit_diagonal"]
    return np.asarray(other_triangle(call, not call.attrs["lower"]) | main)


def _triangular_sample(draw: Draw, dtype: str) -> Call:
    return sample_system(draw, dtype).with_attrs(
        lower=not draw.flag("upper"),
        adjoint=draw.flag("adjoint", 3),
        unit_diagonal=draw.flag("unit-diagonal", 4),
    )


_TRIANGULAR_POINTS: Menu = {ORDINARY: (m.dominant, m.separated)}


@dense_op(
    Conditioned(
        _judge_triangular,
        lambda call: NONSINGULAR,
        lambda call: _TRIANGULAR_POINTS,
        assemble=_make_triangular,
        unread=_unread_triangle,
        flaws=[only_when(ZERO_PIVOT, lambda call: not call.attrs["unit_diagonal"])],
    ),
    (*OF_SQUARE, *OF_RHS),
    shape=solution_shape,
    sample=_triangular_sample,
    on_stacks=on_systems,
)
def triangular_solve(
    a: Array, b: Array, *, lower: Flag = True, adjoint: Flag = False, unit_diagonal: Flag = False
) -> Array:
    """`solve` with one triangle of a. The other is not read, and nor is a unit diagonal.

    >>> evaluate("triangular_solve", [[2.0, 99], [1, 1]], [2.0, 4]).tolist()
    [1.0, 3.0]
    """
    return solution(_triangle(a, lower, adjoint, unit_diagonal), b)


def _band_columns(count: int, order: int, lower: bool) -> Array:
    """For each stored entry, its column in the matrix. Its row is its place along the band."""
    offsets = -np.arange(count) if lower else np.arange(count)[::-1]
    return np.asarray(np.arange(order) + offsets[:, np.newaxis])


def _unbanded(bands: Array, lower: bool, adjoint: bool) -> Array:
    count, order = bands.shape[-2:]
    columns = _band_columns(count, order, lower)
    band, row = np.nonzero((columns >= 0) & (columns < order))
    matrix = np.zeros((*bands.shape[:-2], order, order), as_double(bands[..., :0]).dtype)
    matrix[..., row, columns[band, row]] = bands[..., band, row]
    return applied(matrix, adjoint)


def _padding(call: Call) -> Array:
    count, order = call.inputs[0].sizes[-2:]
    columns = _band_columns(count, order, call.attrs["lower"])
    return np.asarray((columns < 0) | (columns >= order))


def _make_bands(rng: Random, call: Call, matrix: Array) -> list[Array]:
    count, order = call.inputs[0].sizes[-2:]
    columns = _band_columns(count, order, call.attrs["lower"]).clip(0, max(order - 1, 0))
    return [np.where(_padding(call), 0, matrix[..., np.arange(order), columns])]


def _full_shape(call: Call) -> tuple[int, ...]:
    *batch, _, order = call.inputs[0].sizes
    return *batch, order, order


def _banded_shape(bands: Shape, b: Shape, **attrs: Mapping[str, Any]) -> Shape:
    batch, count, order = matrix_dims(bands)
    result = solution_shape(bands.with_dims(*batch, order, order), b)
    order = result.dims[-1 - (b.rank > 1)]
    BANDS_FIT.require(count != 0 and may_be_at_most(count or 1, order), bands=bands, rhs=b)
    return result


def _banded_sample(draw: Draw, dtype: str) -> Call:
    system = sample_system(draw, dtype)
    a, b = system.inputs
    order = max(a.sizes[-1], 1)
    count = min(draw.choice("bands", (1, 2, 2, 3, 4, order)), order)
    rhs = [*b.sizes[:-2], order, *(b.sizes[-1:] if b.rank > 1 else ())]
    inputs = (a.with_dims(*a.sizes[:-2], count, order), b.with_dims(*rhs))
    flags = {"lower": not draw.flag("upper"), "adjoint": draw.flag("adjoint", 3)}
    return replace(system, inputs=inputs, attrs=flags)


def _judge_banded(trial: Trial) -> Iterator[Allowed]:
    yield solves(_unbanded(trial.inputs[0], **trial.attrs), trial)


def _blurred(rng: Random, shape: m.Sizes, dtype: str) -> Array:
    return np.asarray((m.dominant(rng, shape, dtype) + m.gaussian(rng, shape, dtype) / 8) / 2)


# Only a dominant matrix stays well conditioned when it is cut to a band.
_BANDS: Menu = {
    ORDINARY: (m.dominant, _blurred, m.scaled(_blurred, lambda rng, dtype: rng.uniform(-9, 0))),
    "tiny": (m.scaled(_blurred, m.squares_underflow),),
    "huge": (m.scaled(_blurred, m.squares_overflow),),
}


@dense_op(
    Conditioned(
        _judge_banded,
        lambda call: _BANDS,
        lambda call: {ORDINARY: _BANDS[ORDINARY][:2]},
        made_shape=_full_shape,
        assemble=_make_bands,
        unread=_padding,
        flaws=[ZERO_PIVOT],
    ),
    (*OF_MATRIX, *OF_RHS, BANDS_FIT),
    shape=_banded_shape,
    sample=_banded_sample,
    on_stacks=on_systems,
)
def banded_triangular_solve(
    bands: Array, b: Array, *, lower: Flag = True, adjoint: Flag = False
) -> Array:
    """`solve` with a triangular band, stored as [..., K, M] with the highest diagonal first.

    Subdiagonals are padded on the left, and superdiagonals on the right. The padding is not read.

    >>> evaluate("banded_triangular_solve", [[2.0, 1], [99, 1]], [2.0, 4]).tolist()
    [1.0, 3.0]
    """
    return solution(_unbanded(bands, lower, adjoint), b)
