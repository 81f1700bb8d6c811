"""Kinds of op. Each is only a name for a value maker, an accuracy rule and a derivative method."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

from .accuracy.dense import Allowed, BackwardStable, Trial
from .accuracy.exact import Exact
from .accuracy.solves import SmallResidual
from .accuracy.sums import Summed
from .accuracy.ties import UpToTies
from .accuracy.tracked import KeepingNans
from .by_type import AccuracyByType, DerivativesByType, ValuesByType
from .calls import Call
from .derivatives.affine import Affine
from .derivatives.differences import Differences
from .derivatives.solves import WideSteps
from .derivatives.tracked import UnlessOverflowing
from .dtypes import FLOATS, INEXACT, INTEGERS, Array
from .inputs.by_recipe import ByRecipe
from .inputs.elements import Compared, Copied, Systems, Terms
from .inputs.formula_values import FormulaValues
from .inputs.sampling import Random
from .parts import Flaw, Kind, Menu


class Moves(Kind):
    """Each result element is a copy of an input element or of a constant."""

    def __init__(self) -> None:
        super().__init__(Copied(), Exact(), Affine(copies=True))


class Orders(Kind):
    """The results are elements of the first input in order, and their last-axis indices."""

    def __init__(self) -> None:
        super().__init__(Compared(), UpToTies(), None, data_types=(*INTEGERS, *FLOATS))


class Sums(Kind):
    """Each result element is a sum of products of input elements, linear in each input.

    `staged` says when a correct kernel may store partial results in the element type. An op that
    subtracts or conjugates gives `unsigned`, the same function without either.
    """

    def __init__(
        self,
        staged: Callable[[Call], bool] = lambda call: False,
        unsigned: Callable[..., Array] | None = None,
    ) -> None:
        derivatives = Affine(copies=False) if unsigned is None else Differences()
        super().__init__(Terms(), Summed(staged), derivatives, unsigned_function=unsigned)


class Formula(Kind):
    """Any arithmetic on real floats that tracked arrays follow, and so bound and differentiate.

    Each of `specials`, a position and a NaN or an infinity, gets a value set in which one element
    of that input has it. Where a NaN then reaches the reference's result, a kernel's must be NaN.
    """

    def __init__(self, specials: Sequence[tuple[int, float]] = ((0, math.nan),)) -> None:
        super().__init__(FormulaValues(tuple(specials)), KeepingNans(), UnlessOverflowing(), FLOATS)


class FormulaOr(Kind):
    """A formula for real floats, and another kind for the rest of `types`."""

    def __init__(self, formula: Formula, other: Kind, types: tuple[str, ...]) -> None:
        assert formula.derivatives is not None
        super().__init__(
            ValuesByType(formula.values, other.values),
            AccuracyByType(formula.accuracy, other.accuracy),
            DerivativesByType(formula.derivatives, other.derivatives or Differences()),
            types,
            other.unsigned_function,
        )


class Solves(Kind):
    """The result X solves `matrix(*inputs) @ X = inputs[-1]`. `build` makes input well-posed."""

    def __init__(
        self, matrix: Callable[..., Array], build: Callable[[str, Sequence[Array]], list[Array]]
    ) -> None:
        super().__init__(Systems(matrix, build), SmallResidual(matrix), WideSteps(matrix))


class Conditioned(Kind):
    """Dense linear algebra. `BackwardStable`, `ByRecipe` and `Derivatives` describe the fields."""

    def __init__(
        self,
        judge: Callable[[Trial], Iterable[Allowed]],
        values: Callable[[Call], Menu],
        points: Callable[[Call], Menu] | None,
        made_shape: Callable[[Call], tuple[int, ...]] = lambda call: call.inputs[0].sizes,
        assemble: Callable[[Random, Call, Array], list[Array]] = lambda rng, call, matrix: [matrix],
        unread: Callable[[Call], Array | None] = lambda call: None,
        flaws: Sequence[Flaw] = (),
        projection: Callable[[Call], str] = lambda call: "",
        invariants: Callable[[Call], Mapping[str, str]] = lambda call: {},
    ) -> None:
        super().__init__(
            ByRecipe(values, points, made_shape, assemble, unread, flaws),
            BackwardStable(judge, unread),
            Differences(projection, invariants) if points else None,
            data_types=INEXACT,
            is_composite=True,
        )
