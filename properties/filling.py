"""Classes of values. A new shape costs a compile, so each structure is given many value sets."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..reference import dtypes
from ..reference.dtypes import Array
from ..reference.op import Call, Op, Solves
from ..reference.shapes import Shape

Random = np.random.Generator
# Gives `count` real values for one component of the input at `position`.
ValueClass = Callable[[Random, int, str, int], Array]


def counting(rng: Random, count: int, dtype: str, position: int) -> Array:
    """Distinct neighbours, so that a misplaced element shows, and a repro is easy to read."""
    if dtype == "bool":
        return np.resize([True, True, False], count)
    return np.remainder(np.arange(count) + 10 * position, 113) + 1


def small_integers(rng: Random, count: int, dtype: str, position: int) -> Array:
    """Sums of these are exact, so one dropped term shows however long the sum is."""
    return rng.integers(-3 if _is_signed(dtype) else 0, 2 if dtype == "bool" else 4, count)


def nonzero_integers(rng: Random, count: int, dtype: str, position: int) -> Array:
    return rng.integers(1, 5, count) * np.where(rng.random(count) < 0.5, -1, 1)


def general(rng: Random, count: int, dtype: str, position: int) -> Array:
    """Every digit in use."""
    if dtype in dtypes.INEXACT:
        return rng.standard_normal(count)
    return rng.integers(*dtypes.integer_range(dtype), count, np.dtype(dtype), endpoint=True)


def scaled(rng: Random, count: int, dtype: str, position: int) -> Array:
    """All large or all small, which an absolute tolerance or a narrow type would get wrong."""
    values = general(rng, count, dtype, position)
    if dtype not in dtypes.INEXACT:
        return values if dtype == "bool" else values >> int(rng.integers(8 * dtypes.width(dtype)))
    reach = int(math.log2(dtypes.float_format(dtype).largest)) // 4
    return values * 2.0 ** int(rng.integers(-reach, reach + 1))


def spiked(rng: Random, count: int, dtype: str, position: int) -> Array:
    """Ones beside a power of two that swallows each of them in a narrow accumulator."""
    values = np.ones(count)
    if position == 0 and count and dtype in dtypes.INEXACT:
        values[[0, int(rng.integers(count))]] = 2.0 ** dtypes.float_format(dtype).digits
    return values


def _sprinkled(special: Callable[[dtypes.FloatFormat], Sequence[float]]) -> ValueClass:
    def fill(rng: Random, count: int, dtype: str, position: int) -> Array:
        values = small_integers(rng, count, dtype, position)
        if dtype in dtypes.INEXACT:
            options = np.array(special(dtypes.float_format(dtype)))
        else:
            low, high = dtypes.integer_range(dtype)
            options = np.array([low, high, high - 1, min(2**53 + 1, high)], dtype)
        share = max(rng.random() ** 2 / 2, 1 / max(count, 2))
        chosen = rng.random(count) < share
        return np.where(
            chosen, options[rng.integers(len(options), size=count)], values.astype(options.dtype)
        )

    return fill


# Kept apart: infinity times a subnormal depends on whether the processor flushes.
not_finite = _sprinkled(lambda form: (math.nan, math.inf, -math.inf))
near_zero = _sprinkled(lambda form: (-0.0, form.smallest_subnormal, -form.smallest_normal / 2))
extreme = _sprinkled(lambda form: (form.largest, -form.largest, form.smallest_normal))

# The plainest come first, so the first value set that fails is the easiest to read.
VALUE_CLASSES = (counting, small_integers, spiked, general, scaled, extreme, near_zero, not_finite)


def _is_signed(dtype: str) -> bool:
    return dtype in dtypes.INEXACT or dtypes.integer_range(dtype)[0] < 0


def fill_stack(rng: Random, shape: Shape, classes: Sequence[ValueClass], position: int) -> Array:
    """One array of this shape for each class."""
    count = math.prod(shape.sizes)
    stack = np.empty((len(classes), count), dtypes.numpy_type(shape.dtype))
    for row, fill in zip(stack, classes, strict=True):
        if shape.dtype in dtypes.COMPLEX:
            row.real = fill(rng, count, shape.dtype, position)
            row.imag = fill(rng, count, shape.dtype, position + 1)[::-1]
        else:
            row[:] = fill(rng, count, shape.dtype, position)
    return stack.reshape(len(classes), *shape.sizes)


def fill_inputs(rng: Random, op: Op, call: Call, classes: Sequence[ValueClass]) -> list[Array]:
    stacks = [fill_stack(rng, shape, classes, i) for i, shape in enumerate(call.inputs)]
    if isinstance(op.kind, Solves) and call.recipe is not None:
        with np.errstate(all="ignore"):
            return op.kind.build(call.recipe, stacks)
    return stacks
