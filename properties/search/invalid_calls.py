"""Invalid calls, each one edit away from a valid one. The shape rule names what the edit broke."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from ...reference.calls import Call
from ...reference.inputs.sampling import INTEGER_LIMITS
from ...reference.op import Op
from ...reference.rules.constraints import InvalidCall

Sizes = tuple[int, ...]


class Edit(NamedTuple):
    constraint: str
    kind: str
    # The input or the attribute that was edited.
    place: str
    call: Call


def invalid_neighbours(
    op: Op,
    valid: Call,
    further: Callable[[Call], str | None] = lambda call: None,
    only: tuple[str, str] | None = None,
) -> list[Edit]:
    """`further` names the constraint of a stricter api that a call breaks, if there is one.

    `only` limits the edits to one kind and place.
    """
    edits = []
    for kind, place, call, broken in _neighbours(_Centre(op, valid.identity, valid), only):
        if (broken := broken or further(call)) is not None:
            edits.append(Edit(broken, kind, place, call))
    return edits


@dataclass(frozen=True)
class _Centre:
    op: Op
    identity: str
    call: Call = field(compare=False)


# The apis, modes and properties of an op begin with the same valid calls. This holds each op's.
@lru_cache(maxsize=600)
def _neighbours(
    centre: _Centre, only: tuple[str, str] | None
) -> list[tuple[str, str, Call, str | None]]:
    """For each distinct call: its edit's kind and place, itself, and the constraint it breaks."""
    op, valid = centre.op, centre.call
    found: dict[str, tuple[str, str, Call, str | None]] = {}
    spoiled = ((kind, "", call) for kind, call in op.spoil(valid))
    flaws = [flaw.name for flaw in op.values.flaws if flaw.applies(valid)]
    flawed = ((name, "values", replace(valid, recipe=name)) for name in flaws)
    for kind, place, call in (
        *flawed,
        *_edited_inputs(valid),
        *spoiled,
        *_edited_attributes(valid),
    ):
        if only not in (None, (kind, place)):
            continue
        try:
            complete = op.complete(call)
        except InvalidCall:
            # An attribute of the wrong Python type is no call of this op at all.
            continue
        if complete.identity not in found:
            found[complete.identity] = kind, place, complete, _broken(op, complete)
    return list(found.values())


def _broken(op: Op, call: Call) -> str | None:
    try:
        op.result(call)
    except InvalidCall as refusal:
        return refusal.constraint
    return None


def _edited_inputs(valid: Call) -> Iterator[tuple[str, str, Call]]:
    # Inputs of one shape are also edited together, which keeps them in agreement with each other.
    groups: list[Sizes] = [(index,) for index in range(len(valid.inputs))]
    for shape in valid.inputs:
        groups.append(tuple(i for i, other in enumerate(valid.inputs) if other == shape))
    for group in dict.fromkeys(groups):
        shape = valid.inputs[group[0]]
        edited = [(kind, shape.with_dims(*sizes)) for kind, sizes in _edited_sizes(shape.sizes)]
        for kind, dtype in ("other-width", _OTHER_WIDTH.get(shape.dtype)), ("integer", "int32"):
            edited.append((f"{kind}-type", replace(shape, dtype=dtype or "float32")))
        for kind, new in edited:
            inputs = tuple(new if i in group else old for i, old in enumerate(valid.inputs))
            yield kind, f"inputs{list(group)}", replace(valid, inputs=inputs)


_OTHER_WIDTH = {"float32": "float64", "int32": "int64", "complex64": "complex128"}


def _edited_sizes(sizes: Sizes) -> Iterator[tuple[str, Sizes]]:
    for axis, size in reversed(list(enumerate(sizes))):
        before, after = sizes[:axis], sizes[axis + 1 :]
        news = {"size-one": 1, "one-more": size + 1, "one-less": max(size - 1, 0), "size-zero": 0}
        for kind, new in {**news, "doubled": 2 * size}.items():
            yield "size-zero" if new == 0 else kind, (*before, new, *after)
        yield "axis-dropped", (*before, *after)
        if after:
            # These two keep the number of elements.
            yield "axes-swapped", (*before, after[0], size, *after[1:])
            yield "axes-merged", (*before, size * after[0], *after[1:])
    yield "leading-one", (1, *sizes)
    yield "leading-axis", (2, *sizes)
    yield "trailing-one", (*sizes, 1)
    yield "vector", sizes[-1:]
    yield "scalar", ()


def _edited_attributes(valid: Call) -> Iterator[tuple[str, str, Call]]:
    for name, value in valid.attrs.items():
        edited: list[tuple[str, object]] = []
        if type(value) is int:
            edited += _edited_integer(valid, value)
        elif isinstance(value, tuple):
            for i, item in enumerate(value):
                news = _edited_integer(valid, item)
                edited += [(kind, (*value[:i], new, *value[i + 1 :])) for kind, new in news]
            edited += [("item-dropped", value[:-1]), ("item-added", (*value, 0))]
            edited += [("item-repeated", value + value[-1:]), ("items-reversed", value[::-1])]
        # Many edits give the same value, and the first of those names it.
        for new, kind in _first_kinds(edited).items():
            yield kind, name, valid.with_attrs(**{name: new})


def _first_kinds(edited: list[tuple[str, object]]) -> dict[object, str]:
    kinds: dict[object, str] = {}
    for kind, new in edited:
        kinds.setdefault(new, kind)
    return kinds


def _edited_integer(valid: Call, value: int) -> Iterator[tuple[str, int]]:
    others = [n for v in valid.attrs.values() for n in (v if isinstance(v, tuple) else [v])]
    for shape in valid.inputs:
        # An op may count axes in a result that has one more.
        for rank in shape.rank, shape.rank + 1:
            yield "the-rank", rank
            yield "below-minus-rank", -rank - 1
            yield "from-the-other-end", value + (rank if value < 0 else -rank)
            yield from (("alias-of-another", n - rank) for n in others if type(n) is int)
        for size in shape.sizes[-2:]:
            yield from [("a-size", size), ("a-size", -size), ("past-a-size", size + 1)]
    yield from [
        ("one-more", value + 1),
        ("one-less", value - 1),
        ("negative", -1),
        ("negative", -2),
    ]
    yield from (("same-as-another", n) for n in others if type(n) is int)
    yield from (("integer-limit", n) for n in INTEGER_LIMITS)
