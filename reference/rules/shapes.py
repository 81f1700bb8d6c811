"""Shapes whose sizes may be unknown, and the small algebra that shape rules are written in."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from ..dtypes import XLA_NAMES
from .constraints import (
    AXES_DISTINCT,
    AXIS_IN_RANGE,
    IS_MATRIX,
    TAKES_TYPE,
    TYPES_MATCH,
    Constraint,
)

Dim = int | None
Dims = tuple[Dim, ...]

# The most axes that every supported NumPy can hold.
MAX_RANK = 32

RANK_LIMIT = Constraint("rank-within-limit", f"no shape may have more than {MAX_RANK} axes")
IS_PERMUTATION = Constraint("layout-is-permutation", "a dense layout must list each axis once")


@dataclass(frozen=True)
class Dense:
    """Every element is stored, and the first axis listed varies fastest in memory."""

    minor_to_major: tuple[int, ...]

    def __str__(self) -> str:
        # XLA prints no layout for a scalar.
        return "{" + ",".join(map(str, self.minor_to_major)) + "}" if self.minor_to_major else ""


@dataclass(frozen=True)
class Sparse:
    max_elements: int

    def __str__(self) -> str:
        return f"sparse{{{self.max_elements}}}"


Layout = Dense | Sparse


@dataclass(frozen=True)
class Unranked:
    """A shape whose rank is unknown. It has no dense layout, since one would give the rank."""

    dtype: str
    layout: Sparse | None = None

    @property
    def rank(self) -> None:
        return None

    @property
    def dims(self) -> None:
        return None

    def __str__(self) -> str:
        return f"{XLA_NAMES[self.dtype]}[*]{self.layout or ''}"


@dataclass(frozen=True)
class Shape:
    dtype: str
    dims: Dims
    layout: Layout | None = None

    def __post_init__(self) -> None:
        if isinstance(self.layout, Dense):
            order = self.layout.minor_to_major
            IS_PERMUTATION.require(
                sorted(order) == [*range(self.rank)], layout=order, rank=self.rank
            )

    @property
    def rank(self) -> int:
        return len(self.dims)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The dims of a shape that is fully known."""
        if None in self.dims:
            raise ValueError(f"{self} has an unknown size")
        return self.dims  # type: ignore[return-value]

    def with_dims(self, *dims: Dim) -> "Shape":
        return Shape(self.dtype, dims)

    def __str__(self) -> str:
        dims = ",".join("?" if size is None else str(size) for size in self.dims)
        return f"{XLA_NAMES[self.dtype]}[{dims}]{self.layout or ''}"


@dataclass(frozen=True)
class Several:
    """The shapes of an op with several results, printed as XLA prints a tuple."""

    shapes: tuple[Shape | Unranked, ...]

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.shapes))})"


def several(*shapes: Shape) -> Several:
    return Several(shapes)


def each_shape(answer: Shape | Unranked | Several) -> tuple[Shape | Unranked, ...]:
    return answer.shapes if isinstance(answer, Several) else (answer,)


def require_rank_limit(*shapes: Shape | Unranked) -> None:
    for shape in shapes:
        if isinstance(shape, Shape):
            RANK_LIMIT.require(shape.rank <= MAX_RANK, rank=shape.rank)


def plus(size: Dim, amount: int) -> Dim:
    return None if size is None else size + amount


def minimum(a: Dim, b: Dim) -> Dim:
    if a is None or b is None:
        return 0 if 0 in (a, b) else None
    return min(a, b)


def times(a: Dim, b: Dim) -> Dim:
    if a is None or b is None:
        return 0 if 0 in (a, b) else None
    return a * b


def may_be_at_most(a: Dim, b: Dim) -> bool:
    return a is None or b is None or a <= b


def merge(constraint: Constraint, *sizes: Dim) -> Dim:
    """What is known of sizes that must all be equal."""
    known = set(sizes) - {None}
    constraint.require(len(known) <= 1, sizes=sizes)
    return known.pop() if known else None


def merge_dims(constraint: Constraint, *shapes: Dims) -> Dims:
    agree = len(set(map(len, shapes))) == 1 and all(
        len(set(sizes) - {None}) <= 1 for sizes in zip(*shapes, strict=True)
    )
    constraint.require(agree, sizes=shapes)
    return tuple(merge(constraint, *sizes) for sizes in zip(*shapes, strict=True))


def broadcast(constraint: Constraint, *shapes: Dims) -> Dims:
    result: list[Dim] = []
    for sizes in zip_longest(*map(reversed, shapes), fillvalue=1):
        stretched = set(sizes) - {1, None}
        constraint.require(len(stretched) <= 1, sizes=shapes)
        result.append(stretched.pop() if stretched else None if None in sizes else 1)
    return tuple(reversed(result))


def split_matrix(x: Shape) -> tuple[Dims, Dim, Dim]:
    """The batch sizes, rows and columns."""
    IS_MATRIX.require(x.rank >= 2, input=x)
    return x.dims[:-2], x.dims[-2], x.dims[-1]


def common_dtype(*shapes: Shape) -> str:
    TYPES_MATCH.require(len({shape.dtype for shape in shapes}) == 1, inputs=shapes)
    return shapes[0].dtype


def taken_dtype(types: Sequence[str], *shapes: Shape) -> str:
    """The inputs' one element type, which must be among `types`."""
    TAKES_TYPE.require(all(x.dtype in types for x in shapes), inputs=shapes, types=types)
    return common_dtype(*shapes)


def resolve_axes(axes: Sequence[int], rank: int) -> tuple[int, ...]:
    """Distinct axes, each counted from either end, as positions."""
    AXIS_IN_RANGE.require(all(-rank <= axis < rank for axis in axes), axes=axes, rank=rank)
    positions = tuple(axis % rank for axis in axes)
    AXES_DISTINCT.require(len(set(positions)) == len(axes), axes=axes, rank=rank)
    return positions


def without(dims: Dims, positions: Sequence[int]) -> Dims:
    return tuple(size for axis, size in enumerate(dims) if axis not in positions)
