"""Runs an op's reference on arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from . import dtypes
from .constraints import Constraint
from .dtypes import Array
from .op import Call, Moves, Op, find_op
from .shapes import Shape, require_rank_limit

KNOWN_TYPE = Constraint("element-type-is-known", f"the type must be one of {', '.join(dtypes.ALL)}")


def evaluate(op: str, /, *inputs: npt.ArrayLike, **attrs: Any) -> Array:
    """The right answer to a call, as a new array. Arithmetic is computed wide and rounded once.

    Raises `InvalidCall`, which names the broken constraint.
    """
    definition = find_op(op)
    arrays = [np.asarray(x) for x in inputs]
    for x in arrays:
        KNOWN_TYPE.require(x.dtype.name in dtypes.ALL, type=x.dtype.name)
    call = definition.complete(Call(tuple(Shape(x.dtype.name, x.shape) for x in arrays), attrs))
    result = definition.result(call)
    require_rank_limit(*call.inputs, result)
    stacks = [x[np.newaxis] for x in arrays]
    exact = unrounded(definition, call, stacks, 1, result.dtype)[0, ...]
    if isinstance(definition.kind, Moves):
        # A plain copy, since rounding would change the bits of a NaN.
        return exact.astype(result.dtype)
    return dtypes.round_to(exact, result.dtype)


def unrounded(op: Op, call: Call, stacks: Sequence[Array], count: int, dtype: str) -> Array:
    """The result for each value set, before it is rounded to `dtype`."""
    if not isinstance(op.kind, Moves):
        stacks = [dtypes.widen(stack, dtype) for stack in stacks]
    return op.apply(stacks, call.attrs, count)
