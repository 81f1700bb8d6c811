"""Sizes that have names, as in `f32[b,m,4]`. One name has one size throughout a call.

The shape rules know only numbers and unknown sizes, so each name is tried as a number while the
others stay unknown. Which numbers the rule then takes, and what it answers, tell what the name is.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

from .constraints import Constraint, InvalidCall
from .shapes import Several, Shape, Unranked, each_shape

Answer = Shape | Unranked | Several
Inputs = Sequence[Shape | Unranked]

ONE_SIZE = Constraint("name-has-one-size", "some size must fit every place where a name stands")
_SMALL_SIZES = range(9)


@dataclass(frozen=True)
class Named(Shape):
    """A shape in which a size may be a string. No shape rule is given one."""

    dims: tuple[Any, ...]


def with_sizes(inputs: Inputs, sizes: Mapping[str, int]) -> list[Shape | Unranked]:
    """A name that `sizes` lacks becomes an unknown size."""
    return [
        Shape(x.dtype, tuple(sizes.get(n) if isinstance(n, str) else n for n in x.dims), x.layout)
        if isinstance(x, Named)
        else x
        for x in inputs
    ]


def infer_named(
    rule: Callable[[Inputs], Answer], inputs: Inputs, attrs: Mapping[str, Any]
) -> Answer:
    places = [n for x in inputs if isinstance(x, Named) for n in x.dims if isinstance(n, str)]
    fixed: dict[str, int] = {}
    while True:
        known = with_sizes(inputs, fixed)
        answer, count = rule(known), len(fixed)
        numbers = _numbers(known, attrs)
        free: dict[str, dict[int, Answer]] = {}
        for name in dict.fromkeys(name for name in places if name not in fixed):
            valid = _valid_sizes(rule, inputs, fixed, name, numbers, places.count(name))
            if len(valid) == 1:
                fixed[name] = next(iter(valid))
            elif valid:
                free[name] = valid
            elif places.count(name) > 1:
                raise ONE_SIZE.broken(name=name, inputs=inputs)
        # A name that has become a number may fix another.
        if len(fixed) == count:
            shapes = [_with_names(x, index, free) for index, x in enumerate(each_shape(answer))]
            return Several(tuple(shapes)) if isinstance(answer, Several) else shapes[0]


def _numbers(inputs: Inputs, attrs: Mapping[str, Any]) -> set[int]:
    """The sizes and integer attributes of a call, and the product and sum of each list of them."""
    lists = [x.dims for x in inputs if isinstance(x, Shape)]
    lists += [value if isinstance(value, tuple) else (value,) for value in attrs.values()]
    numbers = {1}
    for items in lists:
        own = [abs(n) for n in items if type(n) is int]
        numbers |= {*own, math.prod(own), sum(own)}
    return numbers


def _valid_sizes(
    rule: Callable[[Inputs], Answer],
    inputs: Inputs,
    fixed: Mapping[str, int],
    name: str,
    numbers: set[int],
    uses: int,
) -> dict[int, Answer]:
    """The answer for each size that was tried for the name, and that the rule takes."""
    valid: dict[int, Answer] = {}
    for sizes in _sizes_to_try(numbers, uses):
        for size in sorted(size for size in sizes if size >= 0):
            with suppress(InvalidCall):
                valid[size] = rule(with_sizes(inputs, {**fixed, name: size}))
        if len(valid) > 2:
            break
    return valid


def _sizes_to_try(numbers: set[int], uses: int) -> Iterator[set[int]]:
    """Those near the call's numbers, and then those that an equation in the numbers may give."""
    near = {size for n in numbers for size in (n - 1, n, n + 1, 2 * n)}
    large = math.lcm(*(n for n in numbers if n))
    yield {*_SMALL_SIZES, *near, large, 2 * large, 2 * large + 1}
    pairs = list(product(numbers, repeat=2))
    solved = {a + b + step for a, b in pairs for step in (-1, 0, 1)}
    solved |= {a - b + step for a, b in pairs for step in (-1, 0, 1)}
    solved |= {a * b for a, b in pairs} | {a // b for a, b in pairs if b}
    shares = {size // count for size in solved for count in range(2, uses + 1)}
    roots = {_root(size, n) for size in solved if size > 0 for n in range(2, uses + 1)}
    yield solved | shares | roots


def _root(number: int, degree: int) -> int:
    return math.isqrt(number) if degree == 2 else round(math.exp(math.log(number) / degree))


def _with_names(
    shape: Shape | Unranked, index: int, free: Mapping[str, Mapping[int, Answer]]
) -> Shape | Unranked:
    """An unknown size takes the first name whose number it had in every trial."""
    if isinstance(shape, Unranked):
        return shape

    def size_at(axis: int) -> int | str | None:
        for name, valid in free.items():
            results = [(size, each_shape(answer)[index]) for size, answer in valid.items()]
            if all(isinstance(x, Shape) and x.dims[axis] == size for size, x in results):
                return name
        return None

    dims = tuple(size_at(axis) if size is None else size for axis, size in enumerate(shape.dims))
    return shape if dims == shape.dims else Named(shape.dtype, dims, shape.layout)
