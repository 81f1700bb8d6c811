"""Everything that a binding can name: the ops, and the rule on layouts that computes no values."""

import math
from collections import ChainMap

from .layouts import BITCAST_CONSTRAINTS, reshape_is_bitcast
from .op import OPS, Call, Moves, Op, call
from .sampling import Draw
from .shapes import Shape


def _reshape_sample(draw: Draw, dtype: str) -> Call:
    """Two ways of grouping the same factors into axes."""
    factors = draw.sizes("factor", draw.choice("factors", (0, 1, 2, 3, 3, 4, 4)))

    def grouped(side: str) -> list[int]:
        groups: list[list[int]] = []
        for factor in draw.shuffled(side, factors) if side == "b" else factors:
            if not groups or draw.flag(f"{side}-splits"):
                groups.append([])
            groups[-1].append(factor)
        return [math.prod(group) for group in groups]

    return call(dtype, grouped("a"), grouped("b"))


_BITCAST = Op(
    reshape_is_bitcast,  # type: ignore[arg-type]
    shape=lambda a, b: Shape("bool", ()),
    constraints=BITCAST_CONSTRAINTS,
    sample=_reshape_sample,
    kind=Moves(),
)

CATALOGUE = ChainMap(OPS, {_BITCAST.name: _BITCAST})
