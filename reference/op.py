"""What an op is, what a call of one is, and the registry that `@op` fills."""

import difflib
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol, TypeVar, get_args

import numpy as np

from .constraints import Constraint
from .dtypes import Array
from .sampling import Draw
from .shapes import Shape, Unranked

INPUT_COUNT = Constraint("input-count", "the call must give the op's inputs")
ATTRIBUTE_NAMES = Constraint("attribute-names", "the call must give the op's attributes")
ATTRIBUTE_TYPE = Constraint("attribute-type", "each attribute must have its type")


@dataclass(frozen=True)
class Call:
    """The structure of a call: all but the values of its inputs."""

    inputs: tuple[Shape, ...]
    attrs: Mapping[str, Any] = field(default_factory=dict)
    # For ops that need well-posed input, the kind of input that the values are built to be.
    recipe: str | None = None

    @cached_property
    def identity(self) -> str:
        # Text, since equality would merge 0.0 with -0.0 and part NaN from itself.
        return f"{' '.join(map(str, self.inputs))} {self.attrs} {self.recipe}"

    def with_attrs(self, **attrs: Any) -> "Call":
        return replace(self, attrs={**self.attrs, **attrs})

    def with_input(self, index: int, shape: Shape) -> "Call":
        return replace(self, inputs=(*self.inputs[:index], shape, *self.inputs[index + 1 :]))


def call(dtype: str, *inputs: Sequence[int], **attrs: Any) -> Call:
    return Call(tuple(Shape(dtype, tuple(sizes)) for sizes in inputs), attrs)


class Moves:
    """Each result element is a copy of an input element or of a constant."""


@dataclass(frozen=True)
class Sums:
    """Each result element is a sum of products of input elements, linear in each input.

    `staged` says when a correct kernel may store partial results in the element type.
    """

    staged: Callable[[Call], bool] = lambda call: False


class Recipe(Protocol):
    def __call__(self, name: str, inputs: Sequence[Array]) -> list[Array]: ...


@dataclass(frozen=True)
class Solves:
    """The result X solves `matrix(*inputs) @ X = inputs[-1]`. `build` makes input well-posed."""

    matrix: Callable[..., Array]
    build: Recipe


Spoiler = Callable[[Call], Iterable[tuple[str, Call]]]
# From the inputs, the attributes and the highest rank that can matter: ranks to try, each a tuple
# with one rank for each unranked input.
RankTrials = Callable[
    [Sequence[Shape | Unranked], Mapping[str, Any], int], Iterable[tuple[int, ...]]
]


@dataclass(frozen=True)
class Op:
    # Computes in the type of its inputs, and may assume that the shape rule accepted the call.
    function: Callable[..., Array]
    shape: Callable[..., Shape | Unranked]
    constraints: tuple[Constraint, ...]
    sample: Callable[[Draw, str], Call]
    kind: Moves | Sums | Solves
    # Whether an axis put in front of every input is just one more batch axis.
    batches: bool = False
    # Named edits that make a call invalid, beyond those that suit every op.
    spoil: Spoiler = lambda call: ()
    # For an op with too many inputs to try every combination of their unknown ranks.
    rank_trials: RankTrials | None = None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("\n")[0]

    @cached_property
    def attributes(self) -> dict[str, inspect.Parameter]:
        parameters = inspect.signature(self.function, eval_str=True).parameters
        return {name: p for name, p in parameters.items() if p.kind is p.KEYWORD_ONLY}

    @cached_property
    def _inputs(self) -> list[inspect.Parameter]:
        parameters = inspect.signature(self.function).parameters.values()
        return [p for p in parameters if p.kind is not p.KEYWORD_ONLY]

    @property
    def least_inputs(self) -> int:
        return len(self._inputs)

    @property
    def usage(self) -> str:
        words = [*(p.name for p in self._inputs), *(f"{name}=..." for name in self.attributes)]
        return f"{self.name}({', '.join(words)})"

    @property
    def takes_inputs(self) -> bool:
        return bool(self._inputs)

    @property
    def takes_any_count(self) -> bool:
        return any(p.kind is p.VAR_POSITIONAL for p in self._inputs)

    def input_names(self, count: int) -> tuple[str, ...]:
        if self.takes_any_count:
            INPUT_COUNT.require(count > 0, count=count)
            return tuple(f"x{index}" for index in range(count))
        names = tuple(p.name for p in self._inputs)
        INPUT_COUNT.require(count == len(names), count=count, needed=names)
        return names

    def complete(self, given: Call) -> Call:
        """The call with every attribute present and in its normal form."""
        self.input_names(len(given.inputs))
        return replace(given, attrs=self.complete_attributes(given.attrs))

    def complete_attributes(self, given: Mapping[str, Any]) -> dict[str, Any]:
        for name in given:
            ATTRIBUTE_NAMES.require(name in self.attributes, unknown=name, known=[*self.attributes])
        return {
            name: self.parse_attribute(name, given.get(name, parameter.default))
            for name, parameter in self.attributes.items()
        }

    def parse_attribute(self, name: str, value: Any) -> Any:
        parameter = self.attributes[name]
        ATTRIBUTE_NAMES.require(value is not parameter.empty, missing=name)
        _, parse, description = get_args(parameter.annotation)
        try:
            return parse(value)
        except TypeError:
            raise ATTRIBUTE_TYPE.broken(**{name: value, "needed": description}) from None

    def draw(self, draw: Draw, dtype: str) -> Call:
        return self.complete(self.sample(draw, dtype))

    def result(self, complete: Call) -> Shape:
        """The result's shape. Where sizes are unknown, use `inference.infer_result`."""
        result = self.shape(*complete.inputs, **complete.attrs)
        if isinstance(result, Unranked):
            raise TypeError(f"{self.name} of {complete.identity} has an unknown rank")
        return result

    def apply(self, stacks: Sequence[Array], attrs: Mapping[str, Any], count: int) -> Array:
        """The function on each of `count` value sets, which lie along each input's first axis."""
        with np.errstate(all="ignore"):
            if self.batches:
                return self.function(*stacks, **attrs)
            sets = ([stack[index, ...] for stack in stacks] for index in range(count))
            return np.stack([self.function(*inputs, **attrs) for inputs in sets])


OPS: dict[str, Op] = {}
F = TypeVar("F", bound=Callable[..., Array])


def op(**parts: Any) -> Callable[[F], F]:
    """Register a function as an op. Positional parameters are inputs, and keywords attributes."""

    def register(function: F) -> F:
        definition = Op(function, **parts)
        if definition.name in OPS:
            raise ValueError(f"there is already an op named {definition.name}")
        for name, parameter in definition.attributes.items():
            if len(get_args(parameter.annotation)) != 3:
                raise ValueError(f"{name} must be annotated as Integer, Integers or Flag")
        OPS[definition.name] = definition
        return function

    return register


def find_op(name: str, also_suggest: Iterable[str] = ()) -> Op:
    if name not in OPS:
        nearest = difflib.get_close_matches(str(name), [*OPS, *also_suggest], n=1, cutoff=0)[0]
        raise ValueError(f"unknown op {name!r}; did you mean {nearest!r}?")
    return OPS[name]
