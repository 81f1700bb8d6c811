"""A case: the structure of a call, how it is spelled, and explicit values for its inputs."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...adapters.binding import Binding, Form
from ...adapters.staging import UNSTAGED, Staging
from ...reference import dtypes
from ...reference.calls import Call
from ...reference.dtypes import Array, as_double

_LARGEST_PLAIN = 200
# A number past the first is extreme, and so is a matrix or vector wholly under the second.
_LARGEST_ORDINARY, _SMALLEST_ORDINARY = 2.0**31 - 2, 2.0**-28
PLAIN, ORDINARY_NUMBERS, EXTREME_NUMBERS, NOT_FINITE = range(4)


@dataclass(frozen=True)
class Structure:
    call: Call
    form: Form
    # Under vmap, the value sets are the lanes.
    staging: Staging = UNSTAGED
    # For an invalid call, the valid one that it was made from.
    neighbour: Call | None = None

    @cached_property
    def identity(self) -> str:
        return f"{self.call.identity} {self.form.name} {self.staging}"

    def staged(self, **changes: Any) -> "Structure":
        return replace(self, staging=replace(self.staging, **changes))

    def with_recipe(self, name: str) -> "Structure":
        return replace(self, call=replace(self.call, recipe=name))

    @property
    def is_empty(self) -> bool:
        return any(0 in shape.dims for shape in self.call.inputs)

    @property
    def elements(self) -> int:
        return self.call.elements


@dataclass(frozen=True)
class Case:
    structure: Structure
    sets: int
    # Each array has the value sets along its first axis.
    inputs: tuple[Array, ...]
    # A derivative's tangents and cotangents.
    directions: tuple[Array, ...] = ()
    # Where the value sets come from several recipes, each one's.
    recipes: tuple[str, ...] = ()
    # For a call that damages its process: the calls that follow it, the last of which dies.
    later: tuple["Step", ...] = ()

    @property
    def arrays(self) -> tuple[Array, ...]:
        return self.inputs + self.directions

    def value_class(self, index: int) -> int:
        """How special one value set is. PLAIN is for small integers."""
        arrays = [as_double(x[index, ...]) for x in self.arrays]
        parts = np.concatenate([[], *(part.ravel() for x in arrays for part in (x.real, x.imag))])
        negative_zero = (parts == 0) & np.signbit(parts)
        if ((parts == np.rint(parts)) & (abs(parts) < _LARGEST_PLAIN) & ~negative_zero).all():
            return PLAIN
        if not np.isfinite(parts).all():
            return NOT_FINITE
        is_extreme = negative_zero.any() or any(_is_extreme(x[index, ...]) for x in self.arrays)
        return EXTREME_NUMBERS if is_extreme else ORDINARY_NUMBERS

    def value_classes(self) -> list[int]:
        return [self.value_class(index) for index in range(self.sets)]

    def with_arrays(self, arrays: list[Array]) -> "Case":
        count = len(self.inputs)
        return replace(self, inputs=tuple(arrays[:count]), directions=tuple(arrays[count:]))

    def keeping(self, sets: list[int]) -> "Case":
        recipes = tuple(self.recipes[index] for index in sets if self.recipes)
        kept = self.with_arrays([x[sets] for x in self.arrays])
        return replace(kept, sets=len(sets), recipes=recipes)

    def without(self, recipes: Collection[str]) -> "Case":
        kept = [i for i, recipe in enumerate(self.recipes) if recipe not in recipes]
        return self if len(kept) == len(self.recipes) else self.keeping(kept)

    def by_recipe(self) -> Iterator["Case"]:
        for name in dict.fromkeys(self.recipes):
            sets = [i for i, recipe in enumerate(self.recipes) if recipe == name]
            # The number of lanes may be what a failure needs.
            part = self.keeping(
                (sets * self.sets)[: self.sets] if self.structure.staging.mapped else sets
            )
            yield replace(part, structure=self.structure.with_recipe(name), recipes=())


@np.errstate(over="ignore")
def _is_extreme(x: Array) -> bool:
    sizes = abs(as_double(x))
    if x.dtype.name not in dtypes.INEXACT:
        return bool((sizes > _LARGEST_ORDINARY).any())
    form = dtypes.float_format(x.dtype.name)
    scales = np.atleast_2d(sizes).max((-2, -1), initial=0)
    too_large = scales > min(_LARGEST_ORDINARY, form.largest / 2)
    too_small = (scales > 0) & (scales < _SMALLEST_ORDINARY)
    is_subnormal = (sizes > 0) & (sizes <= form.smallest_normal)
    return bool(too_large.any() or too_small.any() or is_subnormal.any())


class Step(NamedTuple):
    """One of several cases that run in one worker."""

    binding: Binding
    mode: str
    case: Case


def make_case(
    structure: Structure, stacks: Sequence[Array], directions: Sequence[Array] = ()
) -> Case:
    """An input that vmap does not map has the first set's values in every set."""
    shared = {index for index, axis in enumerate(structure.staging.mapped) if axis is None}
    inputs = [x[:1].repeat(len(x), 0) if i in shared else x for i, x in enumerate(stacks)]
    return Case(structure, len(inputs[0]) if inputs else 1, tuple(inputs), tuple(directions))
