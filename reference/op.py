"""What an op is, and the registry that `@op` fills."""

import difflib
import inspect
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, wraps
from typing import Any, TypeVar, get_args

import numpy as np

from . import dtypes
from .attributes import Number, OptionalNumber
from .calls import Call
from .dtypes import Array
from .expressions import value_of
from .inputs.roles import Data, Role
from .inputs.sampling import Draw
from .parts import Accuracy, Derivatives, Flaw, Kind, ValueMaker
from .rules.constraints import Constraint
from .rules.shapes import Several, Shape, Unranked

INPUT_COUNT = Constraint("input-count", "the call must give the op's inputs")
ATTRIBUTE_NAMES = Constraint("attribute-names", "the call must give the op's attributes")
ATTRIBUTE_TYPE = Constraint("attribute-type", "each attribute must have its type")


T = TypeVar("T")
Spoiler = Callable[[Call], Iterable[tuple[str, Call]]]
# From the inputs, the attributes and the highest rank that can matter: ranks to try, each a tuple
# with one rank for each unranked input.
RankTrials = Callable[
    [Sequence[Shape | Unranked], Mapping[str, Any], int], Iterable[tuple[int, ...]]
]


@dataclass(frozen=True, eq=False)
class Op:
    # Computes in the type of its inputs, and may assume that the shape rule accepted the call.
    function: Callable[..., Any]
    shape: Callable[..., Shape | Unranked | Several]
    constraints: tuple[Constraint, ...]
    sample: Callable[[Draw, str], Call]
    # These three have no defaults, since a wrong one would misjudge every call.
    values: ValueMaker
    accuracy: Accuracy
    derivatives: Derivatives | None
    # By name, the role of each input that is not data of `data_types`.
    inputs: Mapping[str, Role] = field(default_factory=dict)
    data_types: tuple[str, ...] = dtypes.ALL
    # For a sum that subtracts or conjugates, the same function without either.
    unsigned_function: Callable[..., Array] | None = None
    # Whether frameworks compute it by many kernels, which makes it dear to compile.
    is_composite: bool = False
    # False where `shape` runs the function. Such an op has no invalid calls and no unknown sizes.
    has_shape_rule: bool = True
    # Whether an axis put in front of every input is just one more batch axis.
    batches: bool = False
    # Named edits that make a call invalid, beyond those that suit every op.
    spoil: Spoiler = lambda call: ()
    # For an op with too many inputs to try every combination of their unknown ranks.
    rank_trials: RankTrials | None = None
    # With several, the function gives a tuple and the shape rule gives `Several`.
    result_names: tuple[str, ...] = ("result",)
    # For an op that does not batch: runs its function on all value sets at once.
    on_stacks: Callable[[Callable[..., Any], Sequence[Array], Mapping[str, Any]], Any] | None = None
    # For a traced reference: from the inputs' types, what runs in place of `function`.
    in_types: Callable[[Sequence[str]], Callable[..., Any]] | None = None

    def formula(self, call: Call) -> Callable[..., Any]:
        """The function of the call's inputs alone."""
        if self.in_types is None:
            return partial(self.function, **call.attrs)
        traced = partial(self.in_types([x.dtype for x in call.inputs]), **call.attrs)
        return wraps(self.function)(lambda *inputs: traced(*inputs))

    def roles(self, count: int) -> list[Role]:
        """Of a call's inputs."""
        names = [p.name for p in self._inputs]
        if self.takes_any_count:
            names = names[:1] * count
        return [self.inputs.get(name) or Data(self.data_types) for name in names]

    def data(self, operands: Sequence[T]) -> list[T]:
        """Of one item for each input, those of the inputs that are data."""
        if not self.inputs or not operands:
            return list(operands)
        pairs = zip(operands, self.roles(len(operands)), strict=True)
        return [operand for operand, role in pairs if isinstance(role, Data)]

    def numbers(self, operands: Sequence[T]) -> list[T]:
        """Of one item for each input, those of the inputs that are no index or mask."""
        pairs = zip(operands, self.roles(len(operands)), strict=True)
        return [operand for operand, role in pairs if role.holds_numbers]

    def with_numbers(self, operands: Sequence[T], numbers: Sequence[T]) -> list[T]:
        """The operands, with these in place of those that `numbers` gives."""
        rest, pairs = iter(numbers), zip(operands, self.roles(len(operands)), strict=True)
        return [next(rest) if role.holds_numbers else operand for operand, role in pairs]

    def element_type(self, call: Call) -> str:
        """That of the first input that is data, or else that which the call asks for."""
        if data := self.data(call.inputs):
            return data[0].dtype
        return call.attrs.get("dtype") or "float32"

    @cached_property
    def element_types(self) -> tuple[str, ...]:
        types = (role.types for role in self.roles(self.least_inputs) if isinstance(role, Data))
        return next(types, self.data_types)

    @property
    def plain_type(self) -> str:
        """The element type in which calls are first drawn."""
        return "float32" if "float32" in self.element_types else self.element_types[0]

    @property
    def is_differentiable(self) -> bool:
        return self.takes_inputs and self.derivatives is not None

    def projection(self, call: Call) -> str:
        return "" if self.derivatives is None else self.derivatives.projection(call)

    def invariants(self, call: Call) -> Mapping[str, str]:
        return {} if self.derivatives is None else self.derivatives.invariants(self, call)

    def invariant_shape(self, call: Call, name: str, result_dtypes: Sequence[str]) -> Shape:
        if not self.has_shape_rule:
            position = self.result_names.index(name)
            return replace(self.results(call)[position], dtype=result_dtypes[position])
        shapes = zip(self.result_names, self.results(call), result_dtypes, strict=True)
        zeros = {own: np.zeros(x.sizes, dtypes.numpy_type(dtype)) for own, x, dtype in shapes}
        value = np.asarray(value_of(self.invariants(call)[name], zeros))
        # NumPy widens a product of bfloat16 matrices, which the frameworks do not.
        narrow = "bfloat16" in result_dtypes
        return Shape("bfloat16" if narrow else value.dtype.name, value.shape)

    @cached_property
    def unsigned(self) -> "Op":
        """The same sum without its signs and conjugates, which gives the size of its terms."""
        plain = self.unsigned_function
        return self if plain is None else replace(self, function=plain)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def is_built_in(self) -> bool:
        return self.function.__module__.startswith(f"{__package__}.")

    @property
    def family(self) -> str:
        return self.function.__module__.rpartition(".")[2]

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
        names = self._input_names
        INPUT_COUNT.require(count == len(names), count=count, needed=names)
        return names

    @cached_property
    def _input_names(self) -> tuple[str, ...]:
        return tuple(p.name for p in self._inputs)

    def complete(self, given: Call) -> Call:
        """The call with every attribute present and in its normal form."""
        self.input_names(len(given.inputs))
        attrs = self.complete_attributes(given.attrs)
        return replace(given, attrs=attrs) if attrs else given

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

    def takes_any_number(self, attribute: str) -> bool:
        return bool(self.attributes[attribute].annotation in (Number, OptionalNumber))

    def seed_of(self, call: Call) -> int:
        """Never to change. A default has no part in it, so a new attribute changes no values."""
        attrs = [
            f"{name}={value!r}"
            for name, value in sorted(call.attrs.items())
            if repr(value) != self._printed_defaults.get(name)
        ]
        inputs = [f"{shape.dtype}{list(shape.sizes)}" for shape in call.inputs]
        return zlib.crc32(" ".join([*inputs, *attrs, call.recipe or ""]).encode())

    @cached_property
    def _printed_defaults(self) -> dict[str, str]:
        return {
            name: repr(self.parse_attribute(name, parameter.default))
            for name, parameter in self.attributes.items()
            if parameter.default is not parameter.empty
        }

    def draw(self, draw: Draw, dtype: str) -> Call:
        return self.complete(self.sample(draw, dtype))

    def results(self, complete: Call) -> tuple[Shape, ...]:
        """The results' shapes. Where sizes are unknown, use `inference.infer_result`."""
        if self.name not in complete.results:
            complete.results[self.name] = self._apply_rule(complete)
        return complete.results[self.name]

    def _apply_rule(self, complete: Call) -> tuple[Shape, ...]:
        answer = self.shape(*complete.inputs, **complete.attrs)
        if isinstance(answer, Unranked):
            raise TypeError(f"{self.name} of {complete.identity} has an unknown rank")
        if flaw := self.flaw(complete):
            raise flaw.constraint.broken(values=complete.recipe)
        return (answer,) if isinstance(answer, Shape) else answer.shapes  # type: ignore[return-value]

    def result(self, complete: Call) -> Shape:
        """The shape of the first result."""
        return self.results(complete)[0]

    def flaw(self, call: Call) -> Flaw | None:
        """What the call's values are built to have, if they are to be invalid."""
        return next((flaw for flaw in self.values.flaws if flaw.name == call.recipe), None)

    def apply(self, stacks: Sequence[Array], attrs: Mapping[str, Any], count: int) -> Array:
        """The first result for each of `count` value sets, which lie along each input's axis 0."""
        return self.apply_all(stacks, attrs, count)[0]

    def apply_all(
        self, stacks: Sequence[Array], attrs: Mapping[str, Any], count: int
    ) -> list[Array]:
        with np.errstate(all="ignore"):
            if self.batches:
                found = self.function(*stacks, **attrs)
            elif self.on_stacks is not None:
                found = self.on_stacks(self.function, stacks, attrs)
            else:
                sets = ([stack[index, ...] for stack in stacks] for index in range(count))
                each = [self.function(*inputs, **attrs) for inputs in sets]
                is_single = len(self.result_names) == 1
                found = np.stack(each) if is_single else map(np.stack, zip(*each, strict=True))
        return list(found) if len(self.result_names) > 1 else [found]


OPS: dict[str, Op] = {}
F = TypeVar("F", bound=Callable[..., Any])


def op(kind: Kind | None = None, **parts: Any) -> Callable[[F], F]:
    """Register a function as an op. Positional parameters are inputs, and keywords attributes."""

    def register(function: F) -> F:
        definition = Op(function, **(vars(kind) if kind else {}), **parts)
        for name, parameter in definition.attributes.items():
            if len(get_args(parameter.annotation)) != 3:
                raise ValueError(f"{name} must be annotated as Integer, Integers or Flag")
        if unknown := definition.inputs.keys() - inspect.signature(function).parameters.keys():
            raise ValueError(f"{definition.name} has no input named {min(unknown)}")
        add_op(definition)
        return function

    return register


def add_op(definition: Op) -> None:
    """A user's op takes the place of a built-in one, which a later release may have added."""
    if definition.name in OPS and not OPS[definition.name].is_built_in:
        raise ValueError(f"there is already an op named {definition.name}")
    OPS[definition.name] = definition


def find_op(name: str, also_suggest: Iterable[str] = ()) -> Op:
    if name not in OPS:
        nearest = difflib.get_close_matches(str(name), [*OPS, *also_suggest], n=1, cutoff=0)[0]
        raise ValueError(f"unknown op {name!r}; did you mean {nearest!r}?")
    return OPS[name]
