"""Whole quotients, remainders and common divisors. No integer is divided by zero."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..accuracy.leeway import is_near_whole, open_past_range, open_where
from ..attributes import Flag
from ..calls import Call, call
from ..dtypes import INTEGERS, REALS, Array, integer_range
from ..families.elementwise import elementwise
from ..inputs.by_element import ByElement
from ..inputs.sampling import Draw
from .arithmetic import DIVISION_ULPS


def _has_divisor(a: Array, b: Array, **attrs: Any) -> Array:
    return np.not_equal(b, 0) if b.dtype.kind in "iu" else np.ones((), bool)


def _overflow(dtype: str, a: Array, b: Array) -> Array | float:
    """The smallest integer over -1 does not fit. A kernel may give anything, but must not crash."""
    least = integer_range(dtype)[0]
    return open_where((a == least) & (b == -1)) if least else 0


def _rounded_quotient(call: Call, a: Array, b: Array) -> Array | float:
    """A quotient that is rounded first may cross an integer."""
    dtype = call.inputs[0].dtype
    if dtype in INTEGERS:
        return _overflow(dtype, a, b)
    return np.where(is_near_whole(a / b, dtype), 1, 0)


def _floored_quotient(call: Call, a: Array, b: Array) -> Array | float:
    dtype = call.inputs[0].dtype
    if dtype in INTEGERS:
        return _overflow(dtype, a, b)
    # Python makes NaN of an infinite dividend, and the Array API standard prefers infinity.
    infinite = open_where(np.isinf(a) & np.isfinite(b))
    if call.attrs["is_exact"]:
        rest = np.fmod(a, b)
        return infinite + open_past_range(dtype, rest, np.where(b == 0, 1, a - rest))
    return infinite + np.where(is_near_whole(a / b, dtype) | np.isinf(b), 1, 0)


def _exactness(draw: Draw, dtype: str) -> dict[str, Any]:
    return {"is_exact": not draw.flag("rounds-quotient")}


@elementwise(
    DIVISION_ULPS, REALS, defined=_has_divisor, attributes=_exactness, leeway=_floored_quotient
)
def floor_divide(a: Array, b: Array, *, is_exact: Flag = True) -> Array:
    """a over b, rounded down. Unless `is_exact`, a kernel may round the quotient before that."""
    return np.floor_divide(a, b)


@elementwise(DIVISION_ULPS, REALS, defined=_has_divisor, leeway=_rounded_quotient)
def trunc_divide(a: Array, b: Array) -> Array:
    """a over b, rounded towards zero."""
    if a.dtype.kind == "f":
        return np.trunc(a / b)
    return np.floor_divide(a - np.fmod(a, b), b)


@elementwise(
    0.5,
    REALS,
    defined=_has_divisor,
    # A kernel that flushes what fmod leaves cannot see its sign.
    leeway=lambda call, a, b: open_past_range(call.inputs[0].dtype, np.fmod(a, b)),
)
def remainder(a: Array, b: Array) -> Array:
    """What is left of a after a division by b that rounds down. It has the sign of b."""
    return np.remainder(a, b)


@elementwise(0, REALS, defined=_has_divisor)
def fmod(a: Array, b: Array) -> Array:
    """What is left of a after a division by b that rounds towards zero. It has the sign of a."""
    return np.fmod(a, b)


def _size(x: Array) -> Array:
    """In a type that also holds the size of the smallest integer."""
    return np.where(x < 0, -x.astype(np.uint64), x.astype(np.uint64))


def _gcd_fits(a: Array, b: Array) -> Array:
    return np.less_equal(np.gcd(_size(a), _size(b)), np.uint64(np.iinfo(a.dtype).max))


def _lcm_fits(a: Array, b: Array) -> Array:
    first, second, one = _size(a), _size(b), np.uint64(1)
    share = first // np.maximum(np.gcd(first, second), one)
    most = np.uint64(np.iinfo(a.dtype).max)
    return np.logical_and(
        share <= most // np.maximum(second, one), np.maximum(first, second) <= most
    )


class _MinimumByRecipe(ByElement):
    """Euclid's loop may never end at the smallest integer, whose size wraps around.

    A hang costs a whole timeout, so only calls that a baseline can tell apart get that value.
    """

    # A program must not compute its operands, since they could wrap around to that value.
    may_be_edited = False

    def kept_defined(self, call: Call, stacks: list[Array]) -> list[Array]:
        if call.recipe is None:
            signed = (x for x in stacks if x.dtype.kind == "i")
            for x in signed:
                x[x == np.iinfo(x.dtype).min] += 1
        return super().kept_defined(call, stacks)


def _gcd_sample(draw: Draw, dtype: str) -> Call:
    sizes = draw.array()
    plain = call(dtype, sizes, draw.beside("input1", sizes))
    return replace(plain, recipe="integer-minimum") if draw.flag("has-minimum", 3) else plain


@elementwise(
    0, INTEGERS, defined=_gcd_fits, values=_MinimumByRecipe(defined=_gcd_fits), sample=_gcd_sample
)
def gcd(a: Array, b: Array) -> Array:
    """The greatest common divisor of a and b, which is not defined where it does not fit."""
    return np.gcd(_size(a), _size(b)).astype(a.dtype)


@elementwise(0, INTEGERS, defined=_lcm_fits)
def lcm(a: Array, b: Array) -> Array:
    """The least common multiple of a and b, which is defined where it and their sizes fit."""
    return np.lcm(_size(a), _size(b)).astype(a.dtype)
