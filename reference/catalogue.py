"""Everything that a binding can name: the ops, a rule on layouts, and the name of programs."""

from collections import ChainMap
from dataclasses import replace

from .calls import Call, call
from .inputs.sampling import Draw
from .kinds import Moves
from .op import OPS, Op
from .rules.layouts import BITCAST_CONSTRAINTS, reshape_is_bitcast
from .rules.shapes import Shape


def _reshape_sample(draw: Draw, dtype: str) -> Call:
    factors = draw.sizes("factor", draw.choice("factors", (0, 1, 2, 3, 3, 4, 4)))
    return call(dtype, *draw.regrouping(factors))


_BITCAST = Op(
    reshape_is_bitcast,
    shape=lambda a, b: Shape("bool", ()),
    constraints=BITCAST_CONSTRAINTS,
    sample=_reshape_sample,
    **vars(Moves()),
)


def program() -> None:
    """Several calls that use each other's results."""


# Results and baselines name it as they name an op. Nothing calls it.
_PROGRAM = replace(_BITCAST, function=program)

# A user's op may later take the place of one of these.
BUILT_IN = dict(OPS)
CATALOGUE = ChainMap(OPS, {op.name: op for op in (_BITCAST, _PROGRAM)})
