"""What the ops that join, split, repeat, pad and slice arrays share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..inputs.sampling import WITH_AN_AXIS, Draw
from ..rules.constraints import Constraint
from ..rules.shapes import MAX_RANK, Dim, Dims, Shape, Unranked, resolve_axes, times

PIECE_EXISTS = Constraint("piece-exists", "`piece` must name one of the arrays that the call gives")
ONE_PER_AXIS = Constraint("one-entry-per-axis", "each list must have one entry for each axis")
STRETCHES = Constraint("sizes-stretch", "each size must be 1, or the size that it is stretched to")
STEP_IS_POSITIVE = Constraint("step-is-positive", "each step must be 1 or more")
INDEX_IN_RANGE = Constraint("index-in-range", "an integer index must name a place on its axis")
SLICE_IS_INSIDE = Constraint("slice-is-inside", "the slice must lie inside the input")
RANKS_MATCH = Constraint("ranks-match", "the inputs must have one rank")
SOURCE_FITS = Constraint("source-fits", "the source must have the shape of what it replaces")


def equal_ranks(
    inputs: Sequence[Shape | Unranked], attrs: Mapping[str, Any], highest: int
) -> Iterator[tuple[int, ...]]:
    """One rank for all the inputs. The length of a list may fix it, so none is too high."""
    count = sum(isinstance(x, Unranked) for x in inputs)
    return ((rank,) * count for rank in range(MAX_RANK + 1))


def one_axis(axis: int, rank: int) -> int:
    return resolve_axes([axis], rank)[0]


def with_size(x: Shape, axis: int, size: Dim) -> Shape:
    """`axis` is counted from the front."""
    return x.with_dims(*x.dims[:axis], size, *x.dims[axis + 1 :])


def total(sizes: Sequence[Dim]) -> Dim:
    return None if None in sizes else sum(size or 0 for size in sizes)


def element_count(x: Shape) -> Dim:
    count: Dim = 1
    for size in x.dims:
        count = times(count, size)
    return count


def block(parts: Iterable[slice]) -> tuple[Any, ...]:
    """An index of every axis. Its ellipsis keeps a result of rank 0 an array."""
    return *parts, ...


def require_piece(piece: int, count: Dim) -> None:
    PIECE_EXISTS.require(count is None or -count <= piece < count, piece=piece, count=count)


def require_index(index: int, size: Dim) -> None:
    INDEX_IN_RANGE.require(size is None or -size <= index < size, index=index, size=size)


def require_one_per_axis(x: Shape, **lists: Sequence[int]) -> None:
    ONE_PER_AXIS.require(all(len(own) == x.rank for own in lists.values()), input=x, **lists)


def require_stretches(dims: Dims, target: Dims) -> None:
    """As in broadcasting, but the target stays as it is."""
    pairs = zip(reversed(dims), reversed(target), strict=False)
    fits = all(size in (None, 1, wanted) or wanted is None for size, wanted in pairs)
    STRETCHES.require(fits and len(dims) <= len(target), sizes=dims, target=target)


def slice_length(size: Dim, part: slice) -> Dim:
    if size is None:
        return None
    start, stop, step = part.indices(size)
    # len(range(...)) fails past 2**63.
    return max(-((start - stop) // step), 0)


def along(axis: int, rank: int, item: int | slice) -> tuple[Any, ...]:
    """An index of one axis. Its ellipsis keeps a result of rank 0 an array."""
    return *[slice(None)] * (axis % rank), item, ...


def array_and_filled_axis(draw: Draw) -> tuple[tuple[int, ...], int]:
    """The sizes of a first input, and one of its axes that is not empty."""
    sizes = draw.array(WITH_AN_AXIS)
    if not any(sizes):
        sizes = draw.array(WITH_AN_AXIS, may_be_empty=False)
    filled = [axis for axis, size in enumerate(sizes) if size]
    return sizes, draw.spelled([draw.choice("axis", filled[::-1])], len(sizes))[0]


def array_with_unit_axes(draw: Draw, ranks: Sequence[int]) -> tuple[int, ...]:
    """The sizes of a first input that has axes to stretch."""
    sizes = draw.array(ranks)
    if draw.has_operand:
        return sizes
    return tuple(1 if draw.flag("unit-axis", 3) else size for size in sizes)


def stretchable(draw: Draw, label: str, sizes: tuple[int, ...]) -> tuple[int, ...]:
    """Sizes that broadcast to these."""
    options = {
        "equal": sizes,
        "scalar": (),
        "shorter": sizes[1:],
        "column": (*sizes[:-1], 1)[: len(sizes)],
        "row": (1,) * (len(sizes) - 1) + sizes[-1:],
    }
    return options[draw.choice(f"{label}-broadcasts", ("equal", "equal", *options))]


def place(draw: Draw, label: str, count: int) -> int:
    """One of `count` places, counted from either end."""
    index = draw.choice(label, (0, count - 1, count // 2, min(1, count - 1)))
    return index - count if draw.flag(f"{label}-from-end", 3) else index


def python_slice(draw: Draw, size: int, is_backward: bool = False) -> slice:
    """Its ends may be missing, negative, crossed, or far out of range."""

    def end(label: str, inside: Sequence[int], past: Sequence[int]) -> int | None:
        regions: dict[str, Sequence[int | None]] = {
            "open": (None,),
            "inside": inside,
            "from-end": [n - size for n in inside],
            "past": past,
            "anywhere": (0, -1, size - 1, size, -size, size + 1, -size - 1, 2**31, -(2**31) - 1),
        }
        names = ("open", "inside", "inside", "from-end", "past", "anywhere")
        region = draw.choice(f"{label}-region", names)
        return draw.choice(f"{label}-{region}", regions[region])

    low = end("low", (1, 0, size // 3), (-size - 1, -size - 3, -(2**63) + 1))
    high = end("high", (size - 1, size - size // 3), (size + 1, size + 3, 2**63 - 1))
    step = draw.choice("step", (1, 1, 1, 2, 2, 3, size + 1))
    return slice(high, low, -step) if is_backward else slice(low, high, step)
