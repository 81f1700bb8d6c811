"""What the ops on single elements share: the shape rule, the sampler and the three parts."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from .. import dtypes
from ..accuracy.exact import Exact
from ..accuracy.expectation import Expectation
from ..accuracy.leeway import Leeway, WithLeeway
from ..accuracy.ulps import WithinUlps, aligned
from ..by_type import DerivativesByType
from ..calls import Call, call
from ..derivatives.differences import Differences
from ..derivatives.tracked import OnTape
from ..dtypes import Array
from ..inputs.by_element import ByElement
from ..inputs.sampling import Draw, Random
from ..op import F, Op, op
from ..parts import Accuracy, Derivatives
from ..rules.constraints import BROADCASTS, TAKES_TYPE, TYPES_MATCH
from ..rules.shapes import Shape, broadcast, taken_dtype
from ..tracked.array import values_of

# From the element type and the attributes.
ResultType = Callable[..., str]
Attributes = Callable[[Draw, str], Mapping[str, Any]]


def same_type(dtype: str, /, **attrs: Any) -> str:
    return dtype


def boolean(dtype: str, /, **attrs: Any) -> str:
    return "bool"


def real(dtype: str, /, **attrs: Any) -> str:
    return dtypes.real_type(dtype)


def _no_attributes(draw: Draw, dtype: str) -> Mapping[str, Any]:
    return {}


def elementwise(
    ulps: float | None,
    types: tuple[str, ...] = dtypes.INEXACT,
    result: ResultType = same_type,
    *,
    edges: Sequence[float] = (),
    scale: Callable[..., Array] | None = None,
    defined: Callable[..., Array] | None = None,
    attributes: Attributes = _no_attributes,
    has_slope: bool = True,
    leeway: Leeway | None = None,
    signs_zeros: bool = False,
    differentiated_as: Callable[..., Array] | None = None,
    **overrides: Any,
) -> Callable[[F], F]:
    """Registers a function of inputs that broadcast. Without `ulps`, every bit of it is fixed.

    With `ulps` it gets floats in a wide type, and for derivatives it gets tracked arrays.
    `WithinUlps`, `WithLeeway`, `ByElement` and `_AtElements` say what the keywords mean. Any other
    keyword replaces that field of the op.
    """
    values = ByElement(tuple(edges), defined)
    accuracy: Accuracy = Exact() if ulps is None else WithinUlps(ulps, scale, defined)
    if leeway is not None or signs_zeros:
        accuracy = WithLeeway(accuracy, leeway, signs_zeros)
    is_differentiable = has_slope and result is not boolean and types[0] in dtypes.INEXACT
    derivatives = _RealOrComplex(_AtElements(values, differentiated_as), _AtLeastPrecise(ulps or 0))

    def register(function: F) -> F:
        parameters = inspect.signature(function).parameters.values()
        count = sum(p.kind is not p.KEYWORD_ONLY for p in parameters)
        refusals = [TAKES_TYPE] if set(types) != set(dtypes.ALL) else []
        fields: dict[str, Any] = {
            "shape": _shape_rule(types, result),
            "constraints": (*refusals, TYPES_MATCH, BROADCASTS) if count > 1 else tuple(refusals),
            "sample": _sampler(count, attributes),
            "values": values,
            "accuracy": accuracy,
            "derivatives": derivatives if is_differentiable else None,
            "data_types": types,
            "on_stacks": _on_stacks,
        }
        return op(**(fields | overrides))(function)

    return register


@dataclass(frozen=True)
class _AtElements(OnTape):
    points: ByElement
    # The same function, written so that its derivative cancels where a correct kernel's may.
    formula: Callable[..., Array] | None

    def values(self, rng: Random, op: Op, call: Call, directions: Sequence[Shape]) -> list[Array]:
        return self.points.for_derivative(rng, call, directions)

    def expect(self, op: Op, call: Call, *rest: Any, **options: Any) -> list[Expectation]:
        guarded = replace(op, function=partial(_without_slope_outside, self.formula or op.function))
        return super().expect(guarded, call, *rest, **options)


def _without_slope_outside(function: Callable[..., Any], *inputs: Any, **attrs: Any) -> Any:
    """No derivative exists where the value is not finite, though its formula may give a number."""
    result = function(*inputs, **attrs)
    is_finite = np.isfinite(values_of(result))
    return result if is_finite.all() else result * np.where(is_finite, 1, np.nan)


class _AtLeastPrecise(Differences):
    """Differences assume the first input's precision, and another array may have less.

    A derivative may also be made from the result, which errs by up to `ulps`.
    """

    def __init__(self, ulps: float) -> None:
        super().__init__()
        self._ulps = ulps

    def expect(self, op: Op, call: Call, *rest: Any, **options: Any) -> list[Expectation]:
        types = [x.dtype for x in (*call.inputs, op.result(call))]
        digits = [dtypes.float_format(name).digits for name in types if name in dtypes.INEXACT]
        found = super().expect(op, call, *rest, **options)
        growth = 2.0 ** (digits[0] - min(digits)) * max(1, self._ulps / 2)
        return [replace(x, bound=growth * np.asarray(x.bound)) for x in found]


class _RealOrComplex(DerivativesByType):
    """Tracked arrays are real, so any complex input or result needs the other method."""

    def _of(self, op: Op, call: Call) -> Derivatives:
        shapes = (*call.inputs, op.result(call)) if call.inputs else ()
        return self.other if any(x.dtype in dtypes.COMPLEX for x in shapes) else self.real


def _on_stacks(function: Any, stacks: Sequence[Array], attrs: Mapping[str, Any]) -> Any:
    return function(*aligned(stacks), **attrs)


@cache
def _shape_rule(types: tuple[str, ...], result: ResultType) -> Callable[..., Shape]:
    def shape(*inputs: Shape, **attrs: Any) -> Shape:
        dtype = result(taken_dtype(types, *inputs), **attrs)
        return Shape(dtype, broadcast(BROADCASTS, *(x.dims for x in inputs)))

    return shape


@cache
def _sampler(count: int, attributes: Attributes) -> Callable[[Draw, str], Call]:
    def sample(draw: Draw, dtype: str) -> Call:
        first = draw.array()
        others = [draw.beside(f"input{index}", first) for index in range(1, count)]
        return call(dtype, first, *others).with_attrs(**attributes(draw, dtype))

    return sample
