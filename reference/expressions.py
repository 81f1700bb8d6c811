"""The functions that relations, invariants and projections are written in.

Those are source text, so that a repro script holds the very check that failed. A relation runs in
NumPy. An invariant or a projection also runs in each framework, which spells these functions anew.
"""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from .dtypes import Array


def adjoint(x: Array) -> Array:
    return np.conj(np.swapaxes(x, -1, -2))


def row_order(swaps: Array, rows: int) -> Array:
    """Where each row comes from, once row i is swapped with row swaps[i] for each i in turn."""
    places = np.arange(rows)
    order = np.broadcast_to(places, (*swaps.shape[:-1], rows))
    for i in range(swaps.shape[-1]):
        other = places == swaps[..., i, None]
        moved = (order * other).sum(-1, keepdims=True)
        order = np.where(places == i, moved, np.where(other, order[..., i, None], order))
    return order


def permutation(order: Array) -> Array:
    return np.where(order[..., None, :] == np.arange(order.shape[-1])[:, None], 1.0, 0.0)


def lower(lu: Array) -> Array:
    size = min(lu.shape[-2:])
    return np.tril(lu[..., :size], -1) + np.eye(lu.shape[-2], size)


def upper(lu: Array) -> Array:
    return np.triu(lu[..., : min(lu.shape[-2:]), :])


_OWN: dict[str, Callable[..., Array]] = {
    f.__name__: f for f in (adjoint, row_order, permutation, lower, upper)
}
_NAMES: dict[str, Any] = {
    "np": np,
    "conj": np.conj,
    "real": np.real,
    "tril": np.tril,
    "triu": np.triu,
    "cast": lambda x, like: x.astype(like.dtype),
    **_OWN,
}


def add_functions(*functions: Callable[..., Array]) -> None:
    """For the relations of one family. Each may use NumPy, and nothing else."""
    for function in functions:
        _OWN[function.__name__] = _NAMES[function.__name__] = function


@cache
def _compiled(text: str) -> CodeType:
    return compile(text, "<expression>", "eval")


def value_of(expression: str, arrays: Mapping[str, Array | None]) -> Any:
    """The text comes from an op's definition, and never from a file."""
    with np.errstate(all="ignore"):
        return eval(_compiled(expression), {**_NAMES, **arrays})


def definitions(relation: str) -> list[str]:
    """Source that defines what the relation uses, besides NumPy."""
    used = [function for name, function in _OWN.items() if f"{name}(" in relation]
    return [re.sub(r"(:| ->) (Array|int)", "", inspect.getsource(f)).rstrip() for f in used]
