"""The arithmetic that a correct kernel may use, and the run that assumes it."""

import math
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass

from ..accuracy.rounding import DOUBLE_ROUNDOFF, TF32_DIGITS, TF32_ERROR, accumulator, underflow
from ..dtypes import float_format

# Squares of smaller errors would vanish in the double precision that holds them.
_LEAST_ERROR = 1e-100
# What Python spends on one step, counted in elements.
_STEP_OVERHEAD = 2500


@dataclass(frozen=True)
class Precision:
    # Of one rounding in the type that the kernel computes in, plus one of the reference's own.
    roundoff: float
    # Of storing each step's result in a half type, or zero if the kernel keeps float32. It is two
    # roundings, since a kernel may take two steps for one, as a sum and a division for a mean.
    storing: float
    # What a matrix product may lose of each term before it adds them up.
    product_loss: float
    underflow: float
    largest: float
    # Integers below this are never rounded.
    largest_whole: float
    # The narrowest type that a constant may be cut to.
    dtype: str

    @classmethod
    def of(cls, types: Sequence[str], rounds_steps: bool, tf32: bool = False) -> "Precision":
        """`types` are those of the floating inputs, of which the narrowest counts."""
        narrowest = min(types, key=lambda name: float_format(name).digits)
        dtype = narrowest if rounds_steps else accumulator(narrowest)
        form, is_half = float_format(dtype), dtype != accumulator(dtype)
        storing = 2 * form.roundoff if is_half else 0
        is_cut = tf32 and dtype == "float32"
        return cls(
            roundoff=float_format(accumulator(dtype)).roundoff + DOUBLE_ROUNDOFF,
            storing=storing,
            product_loss=2 * TF32_ERROR if is_cut else storing / 2,
            underflow=max(underflow(dtype), _LEAST_ERROR),
            largest=form.largest if is_half else float_format("float64").largest,
            largest_whole=2.0 ** (TF32_DIGITS if is_cut else form.digits),
            dtype=dtype,
        )

    @property
    def ulp(self) -> float:
        """What a basic operation may lose. Fast division and truncation err twice as much."""
        return 2 * self.roundoff


class TooMuchWork(Exception):
    pass


class Untracked(Exception):
    """The reference does something that would lose the radius."""


@dataclass
class Run:
    """One run of a reference. Without a precision it finds only values, shapes and its work."""

    precision: Precision | None
    most_work: float = math.inf
    work: float = 0
    # Whether a step has left the range of the type that holds it.
    has_overflowed: bool = False
    # Whether each path of a gradient is a step of its own, as in a framework's autograd.
    adds_paths_in_turn: bool = False

    def spend(self, elements: float) -> None:
        self.work += elements + _STEP_OVERHEAD
        if self.work > self.most_work:
            raise TooMuchWork


RUN: ContextVar[Run] = ContextVar("run")
