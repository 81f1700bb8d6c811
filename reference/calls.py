"""What a call of an op is."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from .rules.shapes import Shape


@dataclass(frozen=True)
class Call:
    """The structure of a call: all but the values of its inputs."""

    inputs: tuple[Shape, ...]
    attrs: Mapping[str, Any] = field(default_factory=dict)
    # For ops that need well-posed input, the kind of input that the values are built to be.
    recipe: str | None = None
    # Only error bounds read these: whether a product may first cut its float32 factors to TF32,
    # and whether it may be rounded to the element type before it is added.
    tf32: bool = False
    rounds_products: bool = False
    # Whether every step's result may be rounded to a half type, and not only the last.
    rounds_steps: bool = False

    @cached_property
    def identity(self) -> str:
        # Text, since equality would merge 0.0 with -0.0 and part NaN from itself.
        return f"{' '.join(map(str, self.inputs))} {self.attrs} {self.recipe}"

    @cached_property
    def results(self) -> dict[str, tuple[Shape, ...]]:
        """By op, what its shape rule said. Judging one case asks a dozen times."""
        return {}

    @cached_property
    def elements(self) -> int:
        return sum(math.prod(shape.sizes) for shape in self.inputs)

    def with_attrs(self, **attrs: Any) -> "Call":
        return replace(self, attrs={**self.attrs, **attrs})

    def with_input(self, index: int, shape: Shape) -> "Call":
        return replace(self, inputs=(*self.inputs[:index], shape, *self.inputs[index + 1 :]))


def call(dtype: str, *inputs: Sequence[int], **attrs: Any) -> Call:
    return Call(tuple(Shape(dtype, tuple(sizes)) for sizes in inputs), attrs)
