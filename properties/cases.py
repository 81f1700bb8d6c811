"""A case: the structure of a call, how it is spelled, and explicit values for its inputs."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..adapters.binding import Form
from ..adapters.staging import Staging
from ..reference.calls import Call
from ..reference.dtypes import Array


@dataclass(frozen=True)
class Structure:
    call: Call
    form: Form
    # Under vmap, the value sets are the lanes.
    staging: Staging = field(default_factory=Staging)
    # For an invalid call, the valid one that it was made from.
    neighbour: Call | None = None

    @property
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
        return sum(math.prod(shape.sizes) for shape in self.call.inputs)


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

    @property
    def arrays(self) -> tuple[Array, ...]:
        return self.inputs + self.directions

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


def make_case(
    structure: Structure, stacks: Sequence[Array], directions: Sequence[Array] = ()
) -> Case:
    """An input that vmap does not map has the first set's values in every set."""
    shared = {index for index, axis in enumerate(structure.staging.mapped) if axis is None}
    inputs = [x[:1].repeat(len(x), 0) if i in shared else x for i, x in enumerate(stacks)]
    return Case(structure, len(inputs[0]) if inputs else 1, tuple(inputs), tuple(directions))
