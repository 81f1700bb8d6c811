"""The three independent parts of an op: its values, its accuracy rule and its derivative method.

Code outside `reference/` uses these interfaces, and never asks which one an op has.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from . import dtypes
from .accuracy.expectation import Expectation
from .calls import Call
from .dtypes import Array
from .inputs.sampling import Random
from .inputs.value_classes import ValueClass
from .rules.constraints import Constraint
from .rules.shapes import Shape

if TYPE_CHECKING:
    from .op import Op

# Makes an array of a shape, in double precision, that suits an element type.
Maker = Callable[[Random, tuple[int, ...], str], Array]
# By the name of a recipe, from the plainest: a maker for each of its value sets.
Menu = Mapping[str, Sequence[Maker]]


class Flaw(NamedTuple):
    """A recipe for values that break a constraint."""

    name: str
    constraint: Constraint
    # Edits, in place, the inputs of a plain value set. It is told which matrix of the first.
    spoil: Callable[[list[Array], tuple[int, ...]], None]
    # Whether no rounding can hide it.
    certain: bool = True
    applies: Callable[[Call], bool] = lambda call: True
    # Whether a result that is all finite is wrong, whatever the api documents.
    rules_out_finite: bool = False


class ValueMaker(ABC):
    """How an op's operands are filled. Each method gives a stack of value sets for each input."""

    # Whether the value sets come from named recipes, by which failures are then told apart.
    has_recipes: ClassVar[bool] = False
    # Whether a call stays valid when the shrinker replaces some of its data.
    may_be_edited: ClassVar[bool] = True
    # Whether it is for sums along an axis, which then also get a very long one.
    wants_long_sums: ClassVar[bool] = False
    flaws: Sequence[Flaw] = ()

    @abstractmethod
    def plain(
        self, rng: Random, op: Op, call: Call, classes: Sequence[ValueClass], times: int = 1
    ) -> list[Array]:
        """`times` value sets for each class."""

    def varied(
        self,
        rng: Random,
        op: Op,
        call: Call,
        draws: int = 1,
        finite: bool = False,
        further: int = 0,
    ) -> list[Array]:
        """For an op without recipes, every kind of value that can show a bug, the plainest first.

        Each random kind comes `draws` times, and about `further` more sets come last.
        """
        raise NotImplementedError

    def for_invalid_call(
        self, rng: Random, op: Op, call: Call, classes: Sequence[ValueClass]
    ) -> list[Array]:
        """Values that give no other reason to refuse the call."""
        return self.plain(rng, op, replace(call, recipe=None), classes)

    def recipes(self, call: Call, differentiating: bool) -> Menu:
        return {}

    def from_recipes(
        self, rng: Random, call: Call, sets: Sequence[tuple[str, Maker]]
    ) -> list[Array]:
        """A value set for each pair of a recipe and one of its makers."""
        raise NotImplementedError

    def can_fill(self, call: Call) -> bool:
        """Whether any values keep what the attributes promise. A sampler draws no other call."""
        return True

    def distinct_axes(self, call: Call, position: int) -> int:
        """The number of an input's last axes along which a view must not repeat its elements."""
        return 0

    def features(self, op: Op, call: Call) -> set[str]:
        """Words for what a call's sizes do not show, by which varied calls are chosen."""
        return set()


class Accuracy(ABC):
    """What a correct kernel may return. Value sets lie along the first axis of each stack."""

    # Whether it allows more for a call that `rounds_steps`.
    has_two_levels: ClassVar[bool] = False

    def compute(
        self, op: Op, call: Call, stacks: Sequence[Array], count: int, dtype: str
    ) -> list[Array]:
        """Each result before it is rounded. `dtype` is the first one's type."""
        return op.apply_all(stacks, call.attrs, count)

    @abstractmethod
    def expect(
        self,
        op: Op,
        call: Call,
        stacks: Sequence[Array],
        count: int,
        types: Sequence[str],
        staged: bool = False,
    ) -> list[Expectation]:
        """One for each result, whose element types are `types`, and then any for relations.

        `staged` allows for what steps in a row may do: round, flush, and drop a zero's sign.
        """

    def cost(self, op: Op, call: Call) -> float:
        """Estimated milliseconds to fill and judge a call."""
        return 4 + call.elements / 200


class WantedDerivative(NamedTuple):
    """One derivative of a call, as it is asked for."""

    # Such as "reverse" or "forward-over-reverse".
    kind: str
    # The positions of the inputs that vary.
    wrt: Sequence[int]
    # The shape of what is differentiated: the op's result, or its invariant named `through`.
    result: Shape
    through: str = ""

    @property
    def order(self) -> int:
        return 1 + self.kind.count("over")


class Derivatives(ABC):
    # The most elements that a call may have, for a first and for a second derivative.
    most_elements: ClassVar[tuple[float, float]]

    def cancels_paths(self, call: Call) -> bool:
        """Whether a framework may reach a derivative of zero as a difference of equal terms."""
        return False

    @abstractmethod
    def expect(
        self,
        op: Op,
        call: Call,
        wanted: WantedDerivative,
        stacks: Sequence[Array],
        directions: Sequence[Array],
    ) -> list[Expectation]:
        """One expectation for each array that the derivative gives. Value sets lie along axis 0.

        The directions are the inner step's and then the outer step's: a tangent for each array that
        a forward step varies, and a cotangent for each that a reverse step pulls back. The outer
        step varies the inputs in `wrt`, and then the inner step's directions.
        """

    def cost(self, op: Op, call: Call) -> float:
        """Estimated milliseconds for each order of a derivative."""
        return 5 + call.elements / 5

    def values(
        self, rng: Random, op: Op, call: Call, directions: Sequence[Shape]
    ) -> list[Array] | None:
        """Stacks for the inputs and then the directions, if it can afford a new point in each."""
        return None

    def projection(self, call: Call) -> str:
        """A statement that projects the inputs onto the domain, where a derivative is unique."""
        return ""

    def invariants(self, op: Op, call: Call) -> Mapping[str, str]:
        """Expressions in the results that no free choice changes, which are differentiated."""
        return {}


@dataclass
class Kind:
    """Fields of an op that go together, which `@op(kind=...)` sets at once."""

    values: ValueMaker
    accuracy: Accuracy
    derivatives: Derivatives | None
    data_types: tuple[str, ...] = dtypes.ALL
    unsigned_function: Callable[..., Array] | None = None
    is_composite: bool = False


def curving(derivative: str, count: int) -> range:
    """The positions, among the directions, of the one that a second derivative is taken along."""
    if "over" not in derivative:
        return range(0)
    return range(count) if derivative.endswith("forward") else range(1, count + 1)
