"""How a call is staged: what a program does around the call itself."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

# For each input of a vmap, the axis that is mapped, or None for an input that all lanes share.
MappedAxes = tuple[int | None, ...]
# An input's sizes as the framework is told them: None for an unknown size, or an unknown rank.
Told = tuple[int | None, ...] | None
# "A-over-B" differentiates, in mode A, what mode B gives.
Derivative = Literal[
    "reverse", "forward", "reverse-over-reverse", "forward-over-reverse", "forward-over-forward"
]


class View(NamedTuple):
    """Where an input's elements lie in a flat buffer of `length` elements."""

    strides: tuple[int, ...]
    offset: int
    length: int


@dataclass(frozen=True)
class Staging:
    mapped: MappedAxes = ()
    # The positions of the inputs to differentiate in.
    wrt: tuple[int, ...] = ()
    # With views, `run` takes the buffers, and returns them after the result.
    views: tuple[View, ...] = ()
    # What the framework knows of each input while it traces. Empty when it knows everything.
    told: tuple[Told, ...] = ()
    # Whether `run` returns what the framework infers of the result, and not the result.
    inferring: bool = False
    # The kind of derivative, where `wrt` asks for one.
    derivative: Derivative = "reverse"
    # The name of the invariant that is differentiated, or of the result that is inferred.
    through: str = ""


UNSTAGED = Staging()
