"""The recipes that dense ops share. See docs/linear-algebra.md."""

import math

from ..dtypes import Array
from ..parts import Flaw, Menu
from ..rules.constraints import DEFINITE, FINITE, INVERTIBLE
from . import matrices as m

ORDINARY, JUNK = "ordinary", "junk"
# These are for the forms that convert their inputs to such a type, and no other gets them.
INTEGERS, BYTES, BOOLEANS = CONVERTED = "integers", "bytes", "booleans"

_swept = m.scaled(m.separated, lambda rng, dtype: rng.uniform(-6, 0))
_enlarged = m.scaled(m.spread, lambda rng, dtype: rng.uniform(2, 8))
_small = m.scaled(m.separated, m.squares_underflow)
_large = m.scaled(m.separated, m.squares_overflow)

MODERATE: Menu = {
    ORDINARY: (m.dominant, m.needs_pivoting, m.separated, _swept, _enlarged, m.diagonal),
    "repeated": (m.mixed(m.paired, m.separated), m.identity, m.orthogonal, m.clustered),
    "ill-conditioned": (m.mixed(m.graded, m.dominant), m.nearly_equal, m.one_small),
}
SINGULAR: Menu = {
    "singular": (
        m.mixed(m.of_rank(lambda full: full - 1), m.dominant),
        m.of_rank(lambda full: full - 2),
        m.of_rank(lambda full: 1),
        m.zero_line,
        m.singular_diagonal,
        m.mixed(m.zero, m.separated),
    )
}
EXTREME: Menu = {
    "tiny": (m.mixed(_small, m.separated), m.scaled(m.separated, m.near_underflow)),
    "huge": (
        m.mixed(_large, m.separated),
        m.scaled(m.separated, lambda rng, dtype: -m.near_underflow(rng, dtype)),
    ),
}
NONSINGULAR: Menu = {**MODERATE, **EXTREME}
ANY_MATRIX: Menu = {**MODERATE, **SINGULAR, **EXTREME}

# Points to differentiate at, with no singular value under 1.
REGULAR_POINTS: Menu = {ORDINARY: (m.needs_pivoting, m.separated), "repeated": (m.orthogonal,)}
# Small enough to meet an absolute guard against dividing by zero, and far from underflow.
SMALL_POINT: Menu = {"tiny": (m.scaled(m.separated, m.a_few_digits_down),)}
BIG_POINT: Menu = {"big": (m.scaled(m.separated, m.swallows_one),)}
# Not for a norm, whose plain formula may overflow, nor for an invariant that squares a result.
HUGE_POINT: Menu = {"huge": (_large,)}
LOPSIDED_POINT: Menu = {"ill-conditioned": (m.lopsided_diagonal,)}
DISTINCT_POINTS: Menu = {ORDINARY: (m.separated, m.separated), **SMALL_POINT, **BIG_POINT}
SPECTRAL_POINTS: Menu = {**DISTINCT_POINTS, **HUGE_POINT}
# For an op whose derivative is made of the inverse.
INVERTIBLE_POINTS: Menu = {**SMALL_POINT, **BIG_POINT, **HUGE_POINT, **LOPSIDED_POINT}


def _zero_line(inputs: list[Array], where: tuple[int, ...]) -> None:
    matrix = inputs[0][where]
    line = min(matrix.shape) // 2
    matrix[line, :] = matrix[:, line] = 0


def _proportional_rows(inputs: list[Array], where: tuple[int, ...]) -> None:
    matrix = inputs[0][where]
    matrix[0] = 2 * matrix[-1]


def _negative_pivot(inputs: list[Array], where: tuple[int, ...]) -> None:
    inputs[0][where][-1, -1] *= -1


def _not_a_number(inputs: list[Array], where: tuple[int, ...]) -> None:
    inputs[0][where][0, 0] = math.nan


def _infinite_entry(inputs: list[Array], where: tuple[int, ...]) -> None:
    inputs[0][where][0, 0] = math.inf


ZERO_PIVOT = Flaw("zero-pivot", INVERTIBLE, _zero_line)
PROPORTIONAL_ROWS = Flaw(
    "proportional-rows",
    INVERTIBLE,
    _proportional_rows,
    certain=False,
    applies=lambda call: call.inputs[0].sizes[-1] > 1,
)
INDEFINITE = Flaw("indefinite", DEFINITE, _negative_pivot)
NOT_A_NUMBER = Flaw("not-a-number", FINITE, _not_a_number, certain=False)
# No singular value or eigenvalue can be the largest and be less than an entry.
INFINITE_ENTRY = Flaw("infinite-entry", FINITE, _infinite_entry, rules_out_finite=True)
