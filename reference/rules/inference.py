"""Runs an op's shape rule on shapes that are known in part.

The rules handle unknown sizes. An unknown rank is handled here, by trying the ranks that can
matter and keeping what all the answers share.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from ..op import ATTRIBUTE_NAMES, INPUT_COUNT, Op, find_op
from .constraints import InvalidCall
from .layouts import SIZES_KNOWN, reshape_is_bitcast
from .named_sizes import infer_named, with_sizes
from .shape_text import read_shapes
from .shapes import MAX_RANK, Several, Shape, Sparse, Unranked, each_shape, require_rank_limit

Answer = Shape | Unranked | Several
BITCAST = reshape_is_bitcast.__name__


@dataclass(frozen=True)
class Predicate:
    """The answer of a rule that says yes or no, printed as XLA prints it."""

    holds: bool

    def __bool__(self) -> bool:
        return self.holds

    def __str__(self) -> str:
        return "true" if self.holds else "false"


def infer(op: str, /, *shapes: object, **attrs: Any) -> Answer | Predicate:
    """What is certain about a call's result, from its inputs' shapes or their text.

    The answer prints as XLA's shape text. Raises `InvalidCall`, which names the broken constraint,
    when no choice of the unknown sizes and ranks makes the call valid.
    """
    inputs = [shape for given in shapes for shape in read_shapes(given)]
    if op == BITCAST:
        return _infer_bitcast(with_sizes(inputs, {}), attrs)
    definition = find_op(op, also_suggest=[BITCAST])
    definition.input_names(len(inputs))
    complete = definition.complete_attributes(attrs)
    return infer_named(lambda known: infer_result(definition, known, complete), inputs, complete)


def _infer_bitcast(inputs: Sequence[Shape | Unranked], attrs: Mapping[str, Any]) -> Predicate:
    INPUT_COUNT.require(len(inputs) == 2, count=len(inputs), needed=("a", "b"))
    ATTRIBUTE_NAMES.require(not attrs, unknown=[*attrs], known=[])
    a, b = inputs
    if isinstance(a, Unranked) or isinstance(b, Unranked):
        raise SIZES_KNOWN.broken(shapes=(a, b))
    return Predicate(reshape_is_bitcast(a, b))


def infer_result(op: Op, inputs: Sequence[Shape | Unranked], attrs: Mapping[str, Any]) -> Answer:
    """What the results of all valid fillings of `inputs` share. `attrs` must be complete."""
    require_rank_limit(*inputs)
    if all(isinstance(x, Shape) for x in inputs):
        result = op.shape(*inputs, **attrs)
    else:
        result = _join_over_ranks(op, inputs, attrs)
    require_rank_limit(*each_shape(result))
    return result


def _join_over_ranks(
    op: Op, inputs: Sequence[Shape | Unranked], attrs: Mapping[str, Any]
) -> Answer:
    highest = _highest_rank(inputs, attrs)
    joined: Answer | None = None
    refusals = []
    for ranks in (op.rank_trials or _every_combination)(inputs, attrs, highest):
        try:
            result = op.shape(*_with_ranks(inputs, ranks), **attrs)
        except InvalidCall as refusal:
            refusals.append((ranks, refusal))
            continue
        shapes = tuple(map(_join, each_shape(joined or result), each_shape(result)))
        joined = Several(shapes) if isinstance(result, Several) else shapes[0]
        if all(isinstance(shape, Unranked) for shape in shapes):
            break
    if joined is None:
        raise _most_telling(op, inputs, refusals)
    return joined


def _highest_rank(inputs: Sequence[Shape | Unranked], attrs: Mapping[str, Any]) -> int:
    """A rank past which, and just below which, one more axis is only one more batch axis."""
    values = (n for v in attrs.values() for n in (v if isinstance(v, tuple) else [v]))
    # Any small integer may be an axis. Those counted from the front must clear those from the end.
    axes = [n for n in values if type(n) is int and -MAX_RANK <= n < MAX_RANK]
    named = max([-1, *axes]) + 1 - min([0, *axes])
    return max(named, 2, *(x.rank for x in inputs if isinstance(x, Shape))) + 2


def _every_combination(
    inputs: Sequence[Shape | Unranked], attrs: Mapping[str, Any], highest: int
) -> Iterable[tuple[int, ...]]:
    return product(range(highest + 1), repeat=sum(isinstance(x, Unranked) for x in inputs))


def _with_ranks(inputs: Sequence[Shape | Unranked], ranks: Sequence[int]) -> list[Shape]:
    remaining = iter(ranks)
    return [
        x if isinstance(x, Shape) else Shape(x.dtype, (None,) * next(remaining), x.layout)
        for x in inputs
    ]


def _join(a: Shape | Unranked, b: Shape | Unranked) -> Shape | Unranked:
    """What is true of both. No rule lets a result's element type depend on a rank."""
    layout = a.layout if a.layout == b.layout else None
    if isinstance(a, Unranked) or isinstance(b, Unranked) or a.rank != b.rank:
        return Unranked(a.dtype, layout if isinstance(layout, Sparse) else None)
    dims = tuple(m if m == n else None for m, n in zip(a.dims, b.dims, strict=True))
    return Shape(a.dtype, dims, layout)


def _most_telling(
    op: Op,
    inputs: Sequence[Shape | Unranked],
    refusals: Sequence[tuple[tuple[int, ...], InvalidCall]],
) -> InvalidCall:
    """The refusal that is least likely to be about a badly guessed rank."""
    order = [*(c.name for c in op.constraints), *(refusal.constraint for _, refusal in refusals)]
    known = max((x.rank for x in inputs if isinstance(x, Shape)), default=0)

    def progress(trial: tuple[tuple[int, ...], InvalidCall]) -> tuple[int, int]:
        ranks, refusal = trial
        return order.index(refusal.constraint), -sum(abs(rank - known) for rank in ranks)

    ignores_rank = len({refusal.args for _, refusal in refusals[-2:]}) == 1
    constraint, explanation = (refusals[-1] if ignores_rank else max(refusals, key=progress))[
        1
    ].args
    return InvalidCall(constraint, f"{explanation}; no rank in place of * makes the call valid")
