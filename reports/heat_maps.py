"""A finding's window as three small heat maps: expected, observed and their difference."""

import cmath
import math
from contextlib import suppress
from typing import NamedTuple

from .record import Window

_SHADES = 4
# Up to this many columns, a float has room for all its digits.
_ROOMY = 2


class Tile(NamedTuple):
    label: str
    exact: str
    # "p1" to "p4" above zero, "n1" to "n4" below, "zero", or "odd" for NaN and infinities.
    shade: str
    wrong: bool


def heat_maps(window: Window) -> dict[str, list[list[Tile]]]:
    difference = [
        [_difference(*pair) for pair in zip(*rows, strict=False)]
        for rows in zip(window.expected, window.observed, strict=False)
    ]
    # On one scale, equal numbers look the same in both maps.
    scale = _largest(window.expected + window.observed)
    return {
        "Expected": _tiles(window.expected, window.wrong, scale),
        "Observed": _tiles(window.observed, window.wrong, scale),
        "Difference": _tiles(difference, window.wrong, _largest(difference), brief=True),
    }


def _number(text: str) -> complex:
    """Integers stay integers, since a float cannot tell neighbours of 64 bits apart."""
    if text in ("True", "False"):
        return int(text == "True")
    for kind in int, float, complex:
        with suppress(ValueError):
            return kind(text)
    return math.nan


def _difference(expected: str, observed: str) -> str:
    # A NaN or an infinity that was expected is no difference.
    return "0" if expected == observed else repr(_number(observed) - _number(expected)).strip("()")


def _size(number: complex) -> float:
    # Not abs(), which overflows on the largest complex numbers.
    return max(abs(number.real), abs(number.imag))


def _largest(rows: list[list[str]]) -> float:
    numbers = [_number(text) for row in rows for text in row]
    return max((_size(number) for number in numbers if cmath.isfinite(number)), default=0)


def _tiles(
    rows: list[list[str]], wrong: list[list[bool]], scale: float, brief: bool = False
) -> list[list[Tile]]:
    return [
        [
            Tile(_label(text, brief or len(row) > _ROOMY), text, _shade(text, scale), mark)
            for text, mark in zip(row, marks, strict=False)
        ]
        for row, marks in zip(rows, wrong, strict=False)
    ]


def _label(text: str, brief: bool) -> str:
    number = _number(text)
    return f"{number:.4g}" if brief and not isinstance(number, int) else text


def _shade(text: str, scale: float) -> str:
    number = _number(text)
    if not cmath.isfinite(number):
        return "odd"
    if number == 0:
        return "zero"
    sign = "n" if not isinstance(number, complex) and number < 0 else "p"
    return f"{sign}{max(math.ceil(_size(number) / scale * _SHADES), 1)}"
