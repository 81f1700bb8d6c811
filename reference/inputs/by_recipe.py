"""Values for dense ops, which need well-posed matrices and so build them from recipes."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .. import dtypes
from ..calls import Call
from ..dtypes import Array
from ..op import Op
from ..parts import Flaw, Maker, Menu, ValueMaker
from . import matrices as m
from .recipes import BOOLEANS, BYTES, CONVERTED, INTEGERS, JUNK, ORDINARY
from .sampling import Random
from .value_classes import ValueClass

# Whether rounding hides a flaw depends on the values, so there are a few tries.
_FLAWED_SETS = 3


@dataclass(frozen=True)
class ByRecipe(ValueMaker):
    menu: Callable[[Call], Menu]
    # Where to differentiate. None for an op that has no derivative.
    points: Callable[[Call], Menu] | None
    # The matrix that a recipe makes, if that is not shaped like the first input.
    made_shape: Callable[[Call], tuple[int, ...]]
    # From that matrix, the leading inputs. Those that are left are right-hand sides.
    assemble: Callable[[Random, Call, Array], list[Array]]
    # The entries of the first input's last two axes that are not read, if any.
    unread: Callable[[Call], Array | None]
    flaws: Sequence[Flaw] = ()
    has_recipes = True
    may_be_edited = False

    def plain(
        self, rng: Random, op: Op, call: Call, classes: Sequence[ValueClass], times: int = 1
    ) -> list[Array]:
        """Ordinary matrices, so only the number of classes counts."""
        makers = itertools.cycle(self.recipes(call, False)[ORDINARY])
        sets = [(ORDINARY, maker) for maker in itertools.islice(makers, len(classes) * times)]
        return self.from_recipes(rng, call, sets)

    def for_invalid_call(
        self, rng: Random, op: Op, call: Call, classes: Sequence[ValueClass]
    ) -> list[Array]:
        if op.flaw(call) is None:
            return _harmless(call, len(classes))
        return self.from_recipes(rng, call, [(str(call.recipe), m.dominant)] * _FLAWED_SETS)

    def recipes(self, call: Call, differentiating: bool) -> Menu:
        if call.recipe in CONVERTED:
            whole = self.menu(call)[ORDINARY][0]
            makers = {INTEGERS: whole, BYTES: m.filling_a_byte(whole), BOOLEANS: m.zeros_and_ones}
            return {call.recipe: [makers[call.recipe]] * 3}
        offered = dict((self.points if differentiating and self.points else self.menu)(call))
        if dtypes.width(call.inputs[0].dtype) == 2:
            # Half precision has too few digits, or too little range, to hold the others.
            kept = [ORDINARY, "singular"] if differentiating else [ORDINARY, "singular", "huge"]
            offered = {name: offered[name] for name in kept if name in offered}
        unread = self.unread(call)
        if unread is not None and unread.any():
            offered[JUNK] = [offered[ORDINARY][0]] * (1 if differentiating else 2)
        if m.dominant in offered[ORDINARY]:
            # A kernel may test for these and take a shortcut. They suit the ops that whole ones do.
            offered["triangular"] = (m.upper, m.lower)
        return offered

    def from_recipes(
        self, rng: Random, call: Call, sets: Sequence[tuple[str, Maker]]
    ) -> list[Array]:
        # The first junk is finite, and any more is NaN.
        built, junk = [], iter((7.0, *[math.nan] * len(sets)))
        for recipe, maker in sets:
            inputs = self._value_set(rng, call, maker)
            if recipe == BOOLEANS:
                inputs = [1.0 * (x != 0) for x in inputs]
            if recipe == JUNK:
                inputs[0][..., self.unread(call)] = next(junk)
            for flaw in self.flaws:
                if flaw.name == recipe:
                    flaw.spoil(inputs, tuple(int(rng.integers(n)) for n in inputs[0].shape[:-2]))
            built.append(inputs)
        return [
            dtypes.round_to(np.stack(arrays), shape.dtype)
            for shape, arrays in zip(call.inputs, zip(*built, strict=True), strict=True)
        ]

    def distinct_axes(self, call: Call, position: int) -> int:
        """Only whole matrices may repeat."""
        return min(call.inputs[position].rank, 2)

    def _value_set(self, rng: Random, call: Call, maker: Maker) -> list[Array]:
        dtype = call.inputs[0].dtype
        matrix = maker(rng, self.made_shape(call), dtype)
        inputs = [np.array(x) for x in self.assemble(rng, call, matrix)]
        for shape in call.inputs[len(inputs) :]:
            whole = (matrix == np.rint(matrix)).all() and abs(matrix).max(initial=0) < 2**12
            inputs.append((m.nonzero_integers if whole else m.gaussian)(rng, shape.sizes, dtype))
        return inputs


def _harmless(call: Call, count: int) -> list[Array]:
    """Values for a call with wrong shapes or types, that give no other reason to refuse it."""
    stacks = []
    for position, shape in enumerate(call.inputs):
        sizes = (count, *shape.sizes)
        if position == 0 and shape.rank >= 2:
            values = 1 + 4 * m.eye(sizes)
        else:
            # These are also pivots that swap nothing.
            values = np.arange(sizes[-1]) if shape.rank else np.ones(())
        stacks.append(dtypes.round_to(np.broadcast_to(values, sizes), shape.dtype))
    return stacks
