"""Element types, by their NumPy names, and the facts about them that rules and bounds need."""

import importlib
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
Scalar = bool | int | float | complex

XLA_NAMES = {
    "float32": "f32",
    "float64": "f64",
    "float16": "f16",
    "bfloat16": "bf16",
    "complex64": "c64",
    "complex128": "c128",
    "int32": "s32",
    "int64": "s64",
    "int8": "s8",
    "int16": "s16",
    "uint8": "u8",
    "uint16": "u16",
    "uint32": "u32",
    "uint64": "u64",
    "bool": "pred",
}
ALL = tuple(XLA_NAMES)
FLOATS = ("float32", "float64", "float16", "bfloat16")
HALVES = ("float16", "bfloat16")
COMPLEX = ("complex64", "complex128")
INEXACT = FLOATS + COMPLEX
INTEGERS = tuple(name for name in ALL if "int" in name)
REALS = FLOATS + INTEGERS
NUMBERS = INEXACT + INTEGERS


class FloatFormat(NamedTuple):
    digits: int
    smallest_normal: float
    largest: float

    @property
    def roundoff(self) -> float:
        return 2.0**-self.digits

    @property
    def smallest_subnormal(self) -> float:
        return self.smallest_normal * 2.0 ** (1 - self.digits)


@cache
def float_format(dtype: str) -> FloatFormat:
    """The format of a floating type, or of one component of a complex type."""
    if dtype == "bfloat16":
        return FloatFormat(8, 2.0**-126, (2 - 2.0**-7) * 2.0**127)
    info = np.finfo(dtype)
    return FloatFormat(int(info.nmant) + 1, float(info.smallest_normal), float(info.max))


@cache
def integer_range(dtype: str) -> tuple[int, int]:
    if dtype == "bool":
        return 0, 1
    info = np.iinfo(dtype)
    return info.min, info.max


def width(dtype: str) -> int:
    return 2 if dtype == "bfloat16" else np.dtype(dtype).itemsize


def numpy_type(dtype: str) -> np.dtype[Any]:
    if dtype == "bfloat16":
        # It teaches NumPy the name. Shape rules can do without the second that this may take.
        importlib.import_module("ml_dtypes")
    return np.dtype(dtype)


def real_type(dtype: str) -> str:
    return {"complex64": "float32", "complex128": "float64"}.get(dtype, dtype)


def widen(x: Array, result: str) -> Array:
    """x in a type that computes `result` with digits to spare, or exactly modulo 2**64."""
    if result not in INEXACT:
        return x.astype(np.uint64 if result == "uint64" else np.int64)
    double = result in ("float64", "complex128")
    if result in COMPLEX:
        return x.astype(np.clongdouble if double else np.complex128)
    return x.astype(np.longdouble if double else np.float64)


def round_to(x: Array, dtype: str) -> Array:
    """x rounded once to `dtype`. Integers wrap around."""
    with np.errstate(all="ignore"):
        if dtype == "bfloat16":
            # A plain cast passes through float32, and so rounds twice.
            x = x.astype(np.float64)
            quantum = np.maximum(np.frexp(x)[1], -125) - 8
            x = np.ldexp(np.rint(np.ldexp(x, -quantum)), quantum)
        return np.asarray(x).astype(numpy_type(dtype))


def holds(dtype: str, value: Scalar) -> bool:
    """Whether `value` converts to `dtype` with nothing worse than rounding."""
    if dtype not in COMPLEX and isinstance(value, complex):
        return False
    if dtype in INEXACT:
        largest = float_format(dtype).largest
        return not any(largest < abs(part) < np.inf for part in (value.real, value.imag))
    low, high = integer_range(dtype)
    return low <= value.real <= high and value.real == int(value.real)


def as_array(x: Any) -> Array:
    """A scalar as an array of rank 0. Unlike np.asarray, it lets a tracked array through."""
    array: Array = x if hasattr(x, "__array_function__") else np.asarray(x)
    return array


def as_double(x: Array) -> Array:
    return x.astype(np.complex128 if x.dtype.kind == "c" else np.float64)
