"""Ops that look up rows of a table."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..accuracy.exact import Exact
from ..accuracy.expectation import Expectation
from ..attributes import Flag, OptionalInteger
from ..calls import Call
from ..derivatives.affine import Affine
from ..dtypes import FLOATS, Array
from ..families.indexing import (
    ARE_INTEGERS,
    INDEX_IN_RANGE,
    BagReduction,
    ranks_tried,
    require_integers,
    resolved,
)
from ..inputs import indices as drawn
from ..inputs.roles import Index
from ..inputs.sampling import Draw
from ..kinds import Formula
from ..op import Op, op
from ..parts import WantedDerivative
from ..rules.constraints import TAKES_TYPE, TYPES_MATCH, Constraint
from ..rules.shapes import Shape, merge_dims, taken_dtype
from ..tracked.array import Tracked
from ..tracked.node import Node

IS_TABLE = Constraint("table-is-matrix", "the table must have rank 2")
PADDING_IN_RANGE = Constraint("padding-in-range", "padding_idx must name a row of the table")
BAGS_ARE_ROWS = Constraint("bags-are-rows", "the indices must have rank 2")
WEIGHTS_MATCH = Constraint("one-weight-per-index", "the weights must have the indices' sizes")

_OF_TABLES = (ARE_INTEGERS, IS_TABLE, PADDING_IN_RANGE)


def _rows(call: Call) -> int:
    return call.inputs[0].sizes[0]


def _lookup_shape(table: Shape, indices: Shape, *, padding_idx: int | None) -> Shape:
    require_integers(indices)
    IS_TABLE.require(table.rank == 2, table=table)
    rows, width = table.dims
    if padding_idx is not None and rows is not None:
        PADDING_IN_RANGE.require(-rows <= padding_idx < rows, padding_idx=padding_idx, rows=rows)
    return table.with_dims(*indices.dims, width)


def _draw_padding(draw: Draw, rows: int) -> int | None:
    if rows == 0 or not draw.flag("pads"):
        return None
    return draw.choice("padding", (0, rows - 1, -1, -rows, rows // 2))


def _lookup_sample(draw: Draw, dtype: str) -> Call:
    sizes = draw.array([2])
    indices = drawn.draw_indices(draw, drawn.draw_counts(draw, (1, 1, 2, 2, 0, 3), sizes[0]))
    return Call((Shape(dtype, sizes), indices), {"padding_idx": _draw_padding(draw, sizes[0])})


def _is_kept(positions: Array, rows: int, padding_idx: int | None) -> Array:
    """With a last axis of length 1, which stands for the table's columns."""
    padding = -1 if padding_idx is None else padding_idx % rows
    return np.asarray(positions != padding)[..., np.newaxis]


def _without_padding(table: Array, indices: Array, *, padding_idx: int | None) -> Array:
    positions = resolved(indices, len(table), "raise", from_end=False)
    return np.where(_is_kept(positions, len(table), padding_idx), table[positions], 0)


class _PaddingIsConstant(Affine):
    """A step in the padding row moves the result, though its gradient is defined as zero."""

    def expect(
        self,
        op: Op,
        call: Call,
        wanted: WantedDerivative,
        stacks: Sequence[Array],
        directions: Sequence[Array],
    ) -> list[Expectation]:
        varying = replace(op, function=_without_padding)
        found = super().expect(varying, call, wanted, stacks, directions)
        if "reverse" in wanted.kind:
            return found
        # Only the backward pass is documented to skip the row, so a tangent may follow the lookup.
        (tangent,), rows = found, _rows(call)
        is_kept = _is_kept(stacks[1].astype(np.int64), rows, call.attrs["padding_idx"])
        return [replace(tangent, bound=np.where(is_kept, np.asarray(tangent.bound), np.inf))]


@op(
    values=drawn.IndexedCopies(),
    accuracy=Exact(),
    derivatives=_PaddingIsConstant(copies=True),
    inputs={"indices": drawn.along(_rows)},
    shape=_lookup_shape,
    constraints=(*_OF_TABLES, INDEX_IN_RANGE),
    sample=_lookup_sample,
)
def embedding(table: Array, indices: Array, *, padding_idx: OptionalInteger = None) -> Array:
    """The row of the table for each index. The row `padding_idx` is read, but has no gradient.

    >>> evaluate("embedding", [[1, 2], [3, 4]], [1, 1, 0]).tolist()
    [[3, 4], [3, 4], [1, 2]]
    """
    positions = resolved(indices, len(table), "raise", from_end=False)
    rows: Any = table[positions]
    if not isinstance(rows, Tracked):
        return np.asarray(rows)
    constant = Node(rows.node.value, [rows.node])
    constant.error = rows.node.error
    return np.where(_is_kept(positions, len(table), padding_idx), rows, Tracked(constant))


def _bag_shape(
    table: Shape, indices: Shape, weights: Shape, *, padding_idx: int | None, **attrs: Any
) -> Shape:
    taken_dtype(FLOATS, table, *[weights] * attrs["is_weighted"])
    rows = _lookup_shape(table, indices, padding_idx=padding_idx)
    BAGS_ARE_ROWS.require(indices.rank == 2, indices=indices)
    if attrs["is_weighted"]:
        merge_dims(WEIGHTS_MATCH, indices.dims, weights.dims)
    return table.with_dims(rows.dims[0], rows.dims[2])


def _bag_sample(draw: Draw, dtype: str) -> Call:
    sizes = draw.array([2])
    counts = (draw.size("bags"), draw.size("bag")) if sizes[0] else (0, 1)
    reduce = draw.choice("reduce", ("sum", "sum", "mean", "max"))
    attrs = {
        "reduce": reduce,
        "is_weighted": reduce == "sum" and draw.flag("weighted"),
        "padding_idx": _draw_padding(draw, sizes[0]),
    }
    return Call(
        (Shape(dtype, sizes), drawn.draw_indices(draw, counts), Shape(dtype, counts)), attrs
    )


@op(
    Formula(specials=()),
    inputs={"indices": Index(_rows)},
    shape=_bag_shape,
    constraints=(TAKES_TYPE, TYPES_MATCH, *_OF_TABLES, BAGS_ARE_ROWS, WEIGHTS_MATCH),
    sample=_bag_sample,
    rank_trials=ranks_tried(2, 2, 2),
)
def embedding_bag(
    table: Array,
    indices: Array,
    weights: Array,
    *,
    reduce: BagReduction = "mean",
    is_weighted: Flag = False,
    padding_idx: OptionalInteger = None,
) -> Array:
    """For each row of the indices, the sum, mean or maximum of the table's rows that it names.

    An index equal to `padding_idx` is left out, and a bag with nothing in it gives zeros.

    >>> table, weights = [[1.0, 2.0], [3.0, 6.0]], [[1.0, 1.0]]
    >>> evaluate("embedding_bag", table, [[0, 1]], weights).tolist()
    [[2.0, 4.0]]
    """
    positions = resolved(indices, len(table), "raise", from_end=False)
    rows, is_kept = table[positions], _is_kept(positions, len(table), padding_idx)
    if is_weighted:
        rows = rows * weights[..., np.newaxis]
    if reduce == "max" and rows.size:
        return np.where(is_kept.any(1), np.where(is_kept, rows, -math.inf).max(1), 0)
    total = np.where(is_kept, rows, 0).sum(1)
    return total / np.maximum(is_kept.sum(1), 1) if reduce == "mean" else total
