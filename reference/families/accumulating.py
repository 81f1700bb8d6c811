"""The kinds of reduction, which the ops over axes, the scans and the segment ops share."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from .. import dtypes
from ..accuracy import accumulations as rules
from ..accuracy.accumulations import Accumulated, Chosen
from ..accuracy.exact import Exact
from ..by_type import DerivativesByType
from ..calls import Call, call
from ..derivatives.affine import Affine
from ..derivatives.at_classes import AtClasses, SharedByTies
from ..derivatives.differences import Differences
from ..dtypes import FLOATS, INEXACT, REALS
from ..inputs import reduced as r
from ..inputs.sampling import Draw
from ..inputs.value_classes import ValueClass, general, nonzero_integers, small_integers
from ..op import F, op
from ..parts import Derivatives, Kind
from ..rules.constraints import TAKES_TYPE
from ..rules.shapes import Shape, taken_dtype
from .reductions import OF_AXES, REDUCES_ENTRIES, Axes, draw_reduction, on_stacks, reduced_dims

_WIDER = {"float16": "float32", "bfloat16": "float32", "float32": "float64"}
_WIDER |= {"complex64": "complex128"}


def _at(*points: ValueClass, **options: Any) -> Derivatives:
    return DerivativesByType(AtClasses(points, **options), Differences())


_ORDINARY = nonzero_integers, general
_WITH_NANS = *_ORDINARY, r.once(math.nan), r.often(math.nan)
_WITH_TIES = general, small_integers, r.ties, r.negative, r.equal
_WITH_ZEROS = _at(
    r.few_factors,
    r.near_one,
    r.once(0, r.few_factors),
    r.once(0, r.once(0, r.near_one)),
    r.often(0, r.near_one),
    along=(r.near_one,),
    divides_result=True,
)
_AT_SCALES = _at(*_ORDINARY, r.offset, r.large)

SUM = Kind(r.ADDENDS, Accumulated(rules.of_sum), Affine(copies=False))
SUM_WITH_GAPS = Kind(
    r.ADDENDS_WITH_GAPS, Accumulated(rules.of_sum), _at(*_WITH_NANS, is_open_at_nan=True)
)
MEAN = Kind(r.ADDENDS, Accumulated(rules.of_mean), _at(*_ORDINARY, scales_terms=True), INEXACT)
MEAN_WITH_GAPS = Kind(
    r.ADDENDS_WITH_GAPS,
    Accumulated(rules.of_mean),
    _at(*_WITH_NANS, is_open_at_nan=True, scales_terms=True),
    INEXACT,
)
PRODUCT = Kind(r.FACTORS, Accumulated(rules.of_product), _WITH_ZEROS)
VARIANCE = Kind(r.SAMPLES, Accumulated(rules.of_variance), _AT_SCALES, INEXACT)
DEVIATION = Kind(r.SAMPLES, Accumulated(rules.of_deviation), _AT_SCALES, INEXACT)
EXTREME = Kind(r.RIVALS, Chosen(), SharedByTies(_WITH_TIES), (*REALS, "bool"))
EXTREME_OF_SEGMENT = Kind(r.RIVALS, Chosen(), AtClasses(_WITH_TIES), (*REALS, "bool"))
RANGE = Kind(r.RIVALS, Accumulated(rules.of_range), AtClasses(_WITH_TIES), REALS)
TRUTH = Kind(r.TRUTHS, Exact(), None)
LOG_OF_SUM = Kind(
    r.EXPONENTS,
    Accumulated(rules.of_log_of_sum),
    AtClasses((general, small_integers, r.large, r.negative, r.equal), subtracts_result=True),
    FLOATS,
)


def asked_dtype(types: Sequence[str], x: Shape, dtype: str | None) -> str:
    """The result's type. The elements are converted to `dtype`, which must keep them complex."""
    taken_dtype(types, x)
    if dtype is None:
        return x.dtype
    allowed = dtypes.COMPLEX if x.dtype in dtypes.COMPLEX else types
    TAKES_TYPE.require(dtype in allowed, dtype=dtype, types=allowed)
    return dtype


def draw_dtype(draw: Draw, given: str) -> str | None:
    """Floats are never narrowed, since a compiler may keep the digits that this would drop."""
    which = draw.choice("dtype", (None, None, None, "wider", "wider", "same", "narrow", "float"))
    if which is None:
        return None
    if given in INEXACT:
        return given if which == "same" else _WIDER.get(given, given)
    same = "int16" if given == "bool" else given
    return {"wider": "int64", "same": same, "narrow": "int8", "float": "float32"}[which]


def reduction(
    kind: Kind,
    result: Callable[[str], str] = lambda dtype: dtype,
    *,
    needs_entries: bool = False,
    takes_dtype: bool = False,
    attributes: Callable[[Draw], dict[str, float]] = lambda draw: {},
) -> Callable[[F], F]:
    """Registers a function of one input, with `axes` and `keepdims`."""

    def shape(
        x: Shape, *, axes: Axes, keepdims: bool, dtype: str | None = None, **attrs: float
    ) -> Shape:
        own = result(asked_dtype(kind.data_types, x, dtype))
        return Shape(own, reduced_dims(x, axes, keepdims, needs_entries))

    def sample(draw: Draw, dtype: str) -> Call:
        sizes, attrs = draw_reduction(draw, needs_entries)
        drawn = call(dtype, sizes, **attrs, **attributes(draw))
        return drawn.with_attrs(dtype=draw_dtype(draw, dtype)) if takes_dtype else drawn

    constraints = (TAKES_TYPE, *OF_AXES, *([REDUCES_ENTRIES] if needs_entries else []))
    return op(kind, shape=shape, constraints=constraints, sample=sample, on_stacks=on_stacks)
