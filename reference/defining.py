"""What a user needs to define an op. docs/extending.md shows how."""

from .attributes import Flag, Integer, Integers
from .constraints import Constraint
from .op import Call, Moves, Sums, call, op
from .sampling import Draw
from .shapes import Shape

__all__ = [
    "Call",
    "Constraint",
    "Draw",
    "Flag",
    "Integer",
    "Integers",
    "Moves",
    "Shape",
    "Sums",
    "call",
    "op",
]
