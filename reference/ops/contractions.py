"""Products of arrays, summed over pairs of axes."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from string import ascii_letters
from typing import Any

import numpy as np

from .. import dtypes
from ..attributes import Integers, OptionalDType
from ..calls import Call, call
from ..dtypes import Array
from ..inputs.sampling import Draw
from ..kinds import Sums
from ..op import op
from ..rules.constraints import (
    AXES_DISTINCT,
    AXIS_IN_RANGE,
    BATCHES_BROADCAST,
    BATCHES_MATCH,
    TYPES_MATCH,
    Constraint,
)
from ..rules.shapes import (
    Shape,
    Unranked,
    broadcast,
    common_dtype,
    merge,
    merge_dims,
    resolve_axes,
    without,
)
from .einsum import einsum

NOT_SCALAR = Constraint("inputs-are-not-scalars", "each input must have rank 1 or more")
CONTRACTED_MATCH = Constraint("contracted-sizes-match", "axes summed together must be equally long")
COUNTS_MATCH = Constraint("axis-counts-match", "both sides must name the same number of axes")
AXIS_NOT_NEGATIVE = Constraint("axis-not-negative", "axes must be counted from the front")
IS_A_CHAIN = Constraint(
    "inputs-form-a-chain", "there must be two or more matrices, or vectors at the two ends"
)
RESULT_TYPE_HOLDS = Constraint(
    "result-type-holds-inputs",
    "preferred_element_type must not drop an imaginary part, a fraction or integer bits",
)

Axes = tuple[int, ...]


def _matmul_shape(a: Shape, b: Shape) -> Shape:
    common_dtype(a, b)
    NOT_SCALAR.require(a.rank and b.rank, inputs=(a, b))
    merge(CONTRACTED_MATCH, a.dims[-1], b.dims[-2:][0])
    batch = broadcast(BATCHES_BROADCAST, a.dims[:-2], b.dims[:-2])
    return a.with_dims(*batch, *a.dims[-2:-1], *(b.dims[-1:] if b.rank > 1 else ()))


def _require_contraction(a: Shape, b: Shape, a_axes: Axes, b_axes: Axes) -> None:
    for left, right in zip(a_axes, b_axes, strict=True):
        merge(CONTRACTED_MATCH, a.dims[left], b.dims[right])


def _tensordot_shape(a: Shape, b: Shape, *, a_axes: Axes, b_axes: Axes) -> Shape:
    common_dtype(a, b)
    COUNTS_MATCH.require(len(a_axes) == len(b_axes), a_axes=a_axes, b_axes=b_axes)
    a_axes, b_axes = resolve_axes(a_axes, a.rank), resolve_axes(b_axes, b.rank)
    _require_contraction(a, b, a_axes, b_axes)
    return a.with_dims(*without(a.dims, a_axes), *without(b.dims, b_axes))


def _dot_dtype(lhs: Shape, rhs: Shape, preferred: str | None) -> str:
    if lhs.dtype in dtypes.FLOATS and rhs.dtype in dtypes.FLOATS:
        dtype = max(lhs.dtype, rhs.dtype, key=lambda name: dtypes.float_format(name).largest)
    else:
        dtype = common_dtype(lhs, rhs)
    if preferred is None:
        return dtype
    if dtype in dtypes.INEXACT:
        holds = preferred in (dtypes.COMPLEX if dtype in dtypes.COMPLEX else dtypes.INEXACT)
    else:
        holds = dtypes.width(preferred) >= dtypes.width(dtype) and preferred != "bool"
    RESULT_TYPE_HOLDS.require(holds or preferred == dtype, inputs=dtype, preferred=preferred)
    return preferred


def _dot_general_shape(
    lhs: Shape,
    rhs: Shape,
    *,
    lhs_contracting: Axes,
    rhs_contracting: Axes,
    lhs_batch: Axes,
    rhs_batch: Axes,
    preferred_element_type: str | None,
) -> Shape:
    dtype = _dot_dtype(lhs, rhs, preferred_element_type)
    for left, right in (lhs_contracting, rhs_contracting), (lhs_batch, rhs_batch):
        COUNTS_MATCH.require(len(left) == len(right), lhs_axes=left, rhs_axes=right)
    lhs_named, rhs_named = lhs_batch + lhs_contracting, rhs_batch + rhs_contracting
    for shape, named in (lhs, lhs_named), (rhs, rhs_named):
        AXIS_NOT_NEGATIVE.require(min(named, default=0) >= 0, axes=named)
        resolve_axes(named, shape.rank)
    _require_contraction(lhs, rhs, lhs_contracting, rhs_contracting)
    batch = merge_dims(
        BATCHES_MATCH,
        tuple(lhs.dims[axis] for axis in lhs_batch),
        tuple(rhs.dims[axis] for axis in rhs_batch),
    )
    return Shape(dtype, (*batch, *without(lhs.dims, lhs_named), *without(rhs.dims, rhs_named)))


def _matmul_sample(draw: Draw, dtype: str) -> Call:
    vectors = draw.choice("vectors", ("", "", "", "", "b", "b", "a", "ab"))
    inner = draw.size("inner")
    a = (inner,) if "a" in vectors else (draw.size("rows"), inner)
    b = (inner,) if "b" in vectors else (inner, draw.size("cols"))
    batch = () if vectors == "ab" else draw.batch()
    broadcast_sides = draw.choice("broadcasts", ("", "", "a", "b", "ab")) if batch else ""

    def batched(side: str, matrix: tuple[int, ...]) -> tuple[int, ...]:
        if len(matrix) == 1:
            return matrix
        if side not in broadcast_sides:
            return (*batch, *matrix)
        if not draw.flag("stretches"):
            return (*batch[draw.choice("batch-axes-dropped", range(len(batch))) + 1 :], *matrix)
        kept = batch[len(batch) > 1 and draw.flag("batch-axis-dropped", odds=4) :]
        sure = draw.choice("stretched-axis", range(len(kept)))
        sizes = (1 if i == sure or draw.flag("stretched", 3) else n for i, n in enumerate(kept))
        return (*sizes, *matrix)

    return call(dtype, batched("a", a), batched("b", b))


def _arranged(draw: Draw, side: str, *groups: Sequence[int]) -> tuple[list[int], list[Axes]]:
    """The groups of sizes as one shape, perhaps shuffled, and the axes where each group went."""
    members = [(group, index) for group, sizes in enumerate(groups) for index in range(len(sizes))]
    order = draw.shuffled(side, members)
    places = [tuple(order.index(m) for m in members if m[0] == g) for g in range(len(groups))]
    return [groups[group][index] for group, index in order], places


def _contraction_sizes(draw: Draw) -> list[tuple[int, ...]]:
    """The summed sizes, and the free sizes on the left and on the right."""
    roles = ("summed", "left", "right")
    return [draw.sizes(role, draw.choice(f"{role}-axes", (0, 1, 1, 1, 2))) for role in roles]


def _tensordot_sample(draw: Draw, dtype: str) -> Call:
    summed, left, right = _contraction_sizes(draw)
    a, (_, a_axes) = _arranged(draw, "a", left, summed)
    b, (b_axes, _) = _arranged(draw, "b", summed, right)
    a_axes, b_axes = draw.spelled(a_axes, len(a)), draw.spelled(b_axes, len(b))
    return call(dtype, a, b, a_axes=a_axes, b_axes=b_axes)


_WIDER = {
    "float16": "float32",
    "bfloat16": "float32",
    "float32": "float64",
    "int8": "int32",
    "int16": "int32",
    "int32": "int64",
    "complex64": "complex128",
    "uint8": "uint32",
    "uint16": "uint32",
    "uint32": "uint64",
}


def _dot_general_sample(draw: Draw, dtype: str) -> Call:
    summed, left, right = _contraction_sizes(draw)
    batch = draw.batch()
    lhs, (lhs_batch, _, lhs_contracting) = _arranged(draw, "lhs", batch, left, summed)
    rhs, (rhs_batch, rhs_contracting, _) = _arranged(draw, "rhs", batch, summed, right)
    preferred = {"none": None, "same": dtype, "wider": _WIDER.get(dtype, dtype)}
    return call(
        dtype,
        lhs,
        rhs,
        lhs_contracting=lhs_contracting,
        rhs_contracting=rhs_contracting,
        lhs_batch=lhs_batch,
        rhs_batch=rhs_batch,
        preferred_element_type=preferred[draw.choice("preferred", ("none", "none", *preferred))],
    )


def _spoil_tensordot(valid: Call) -> Iterator[tuple[str, Call]]:
    a_axes, b_axes = valid.attrs["a_axes"], valid.attrs["b_axes"]
    yield "pair-repeated", valid.with_attrs(a_axes=a_axes + a_axes[:1], b_axes=b_axes + b_axes[:1])


def _spoil_dot_general(valid: Call) -> Iterator[tuple[str, Call]]:
    for role in "contracting", "batch":
        repeated = {
            f"{side}_{role}": valid.attrs[f"{side}_{role}"] + valid.attrs[f"{side}_contracting"][:1]
            for side in ("lhs", "rhs")
        }
        yield f"pair-repeated-as-{role}", valid.with_attrs(**repeated)
    yield "narrow-result", valid.with_attrs(preferred_element_type="int8")


@op(
    shape=_dot_general_shape,
    constraints=(
        *(TYPES_MATCH, RESULT_TYPE_HOLDS, COUNTS_MATCH, AXIS_NOT_NEGATIVE),
        *(AXIS_IN_RANGE, AXES_DISTINCT, CONTRACTED_MATCH, BATCHES_MATCH),
    ),
    sample=_dot_general_sample,
    spoil=_spoil_dot_general,
    kind=Sums(),
)
def dot_general(
    lhs: Array,
    rhs: Array,
    *,
    lhs_contracting: Integers = (),
    rhs_contracting: Integers = (),
    lhs_batch: Integers = (),
    rhs_batch: Integers = (),
    preferred_element_type: OptionalDType = None,
) -> Array:
    """XLA's general product. The result has the batch axes, then lhs's free axes, then rhs's.

    Floating inputs may differ in precision, and the wider one gives the result's type.

    >>> axes = dict(lhs_batch=[0], rhs_batch=[0], lhs_contracting=[1], rhs_contracting=[1])
    >>> evaluate("dot_general", [[1, 2], [3, 4]], [[1, 10], [1, 100]], **axes).tolist()
    [21, 403]
    """
    left = ascii_letters[: lhs.ndim]
    paired = dict(zip(rhs_batch + rhs_contracting, lhs_batch + lhs_contracting, strict=True))
    unused = iter(ascii_letters[lhs.ndim :])
    right = "".join(left[paired[i]] if i in paired else next(unused) for i in range(rhs.ndim))
    free = [label for label in left + right if (label in left) != (label in right)]
    output = "".join([left[axis] for axis in lhs_batch] + free)
    return einsum(lhs, rhs, equation=f"{left},{right}->{output}")


@op(
    shape=_tensordot_shape,
    constraints=(TYPES_MATCH, COUNTS_MATCH, AXIS_IN_RANGE, AXES_DISTINCT, CONTRACTED_MATCH),
    sample=_tensordot_sample,
    spoil=_spoil_tensordot,
    kind=Sums(),
)
def tensordot(a: Array, b: Array, *, a_axes: Integers, b_axes: Integers) -> Array:
    """The product summed over pairs of axes. The result has a's free axes, then b's.

    >>> evaluate("tensordot", [[1, 2], [3, 4]], [1, 10], a_axes=[0], b_axes=[-1]).tolist()
    [31, 42]
    """
    left, right = resolve_axes(a_axes, a.ndim), resolve_axes(b_axes, b.ndim)
    return dot_general(a, b, lhs_contracting=left, rhs_contracting=right)


@op(
    shape=_matmul_shape,
    constraints=(TYPES_MATCH, NOT_SCALAR, CONTRACTED_MATCH, BATCHES_BROADCAST),
    sample=_matmul_sample,
    kind=Sums(),
)
def matmul(a: Array, b: Array) -> Array:
    """NumPy's matrix product: batches broadcast, and a vector's missing axis stays missing.

    >>> evaluate("matmul", [[1, 2], [3, 4]], [1, 10]).tolist()
    [21, 43]
    """
    row, col = "i" if a.ndim > 1 else "", "k" if b.ndim > 1 else ""
    return einsum(a, b, equation=f"...{row}j,...j{col}->...{row}{col}")


def _chain_shape(*matrices: Shape) -> Shape:
    IS_A_CHAIN.require(len(matrices) > 1, count=len(matrices))
    first, *middle, last = matrices
    common_dtype(*matrices)
    has_ranks = {first.rank, last.rank} <= {1, 2} and all(x.rank == 2 for x in middle)
    IS_A_CHAIN.require(has_ranks, inputs=matrices)
    for left, right in itertools.pairwise(matrices):
        merge(CONTRACTED_MATCH, left.dims[-1], right.dims[0])
    return first.with_dims(*first.dims[:-1], *last.dims[1:])


def _chain_ranks(
    inputs: Sequence[Shape | Unranked], attrs: Mapping[str, Any], highest: int
) -> Iterator[tuple[int, ...]]:
    return itertools.product((1, 2), repeat=sum(isinstance(x, Unranked) for x in inputs))


def _chain_sample(draw: Draw, dtype: str) -> Call:
    """Kernels group the products by their sizes, and have code of their own for three."""
    sizes = [draw.size("side") for _ in range(draw.choice("count", (3, 4, 3, 5)) + 1)]
    shapes: list[tuple[int, ...]] = list(itertools.pairwise(sizes))
    if draw.flag("starts-with-a-vector", 4):
        shapes[0] = shapes[0][1:]
    if draw.flag("ends-with-a-vector", 4):
        shapes[-1] = shapes[-1][:1]
    return call(dtype, *shapes)


@op(
    shape=_chain_shape,
    constraints=(IS_A_CHAIN, TYPES_MATCH, CONTRACTED_MATCH),
    sample=_chain_sample,
    kind=Sums(staged=lambda valid: True),
    rank_trials=_chain_ranks,
)
def multi_dot(*matrices: Array) -> Array:
    """The product of two or more matrices. The first may be a row, and the last a column.

    >>> evaluate("multi_dot", [1, 2], [[0, 1], [1, 0]], [10, 1]).item()
    21
    """
    if any(0 in x.shape for x in matrices):
        # A sum of no terms is zero, even beside a NaN.
        matrices = tuple(map(np.zeros_like, matrices))
    return reduce(matmul, matrices)
