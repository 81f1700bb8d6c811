"""Reads XLA's shape text, such as `f32[n,?]`, `s8[2,3]{0,1}`, `f32[9]sparse{4}` and `pred[*]`."""

import re
from collections.abc import Iterable
from typing import Any

from ..dtypes import XLA_NAMES
from .constraints import Constraint
from .named_sizes import Named
from .shapes import (
    IS_PERMUTATION,
    Dense,
    Layout,
    Several,
    Shape,
    Sparse,
    Unranked,
    each_shape,
    require_rank_limit,
)

# Under the 4,300 digits that Python converts between text and integers.
MAX_TEXT_LENGTH = 4000

SHORT_TEXT = Constraint("shape-text-is-short", f"a shape has at most {MAX_TEXT_LENGTH} characters")
WELL_FORMED = Constraint(
    "shape-text-is-well-formed",
    "a shape must read like f32[3,?], f32[b,n], f32[*], f32[3,2]{1,0} or f32[3,2]sparse{10}",
)
KNOWN_TYPE_NAME = Constraint(
    "element-type-is-known", f"the type must be one of {', '.join(XLA_NAMES.values())}"
)

_SHAPE = re.compile(
    r"""(?P<type>\w+) \[ (?P<dims> \* | (?:\d+|\?|[a-z_]\w*) (?:,(?:\d+|\?|[a-z_]\w*))* | ) \]
    (?: \{ (?P<dense> -?\d+ (?:,-?\d+)* | ) \} | sparse \{ (?P<sparse>\d+) \} )?""",
    re.VERBOSE | re.ASCII | re.IGNORECASE,
)
# A space between two digits stays, so "3 4" is refused and not read as 34.
_PADDED_MARK = re.compile(r" ?([][{},]) ?")
_DTYPES = {short: name for name, short in XLA_NAMES.items()}


def parse_shape(text: str) -> Shape | Unranked:
    """The shape that `str` prints as this text. Case matters only in the name of a size."""
    SHORT_TEXT.require(len(text) <= MAX_TEXT_LENGTH, characters=len(text))
    parts = _SHAPE.fullmatch(_PADDED_MARK.sub(r"\1", " ".join(text.split())))
    if parts is None:
        raise WELL_FORMED.broken(text=text)
    KNOWN_TYPE_NAME.require(parts["type"].lower() in _DTYPES, type=parts["type"])
    dtype = _DTYPES[parts["type"].lower()]
    sparse = None if parts["sparse"] is None else Sparse(int(parts["sparse"]))
    if parts["dims"] == "*":
        IS_PERMUTATION.require(parts["dense"] is None, layout=parts["dense"], rank=None)
        return Unranked(dtype, sparse)
    dims = tuple(map(_size, _items(parts["dims"])))
    layout: Layout | None = sparse
    if parts["dense"] is not None and (dims or parts["dense"]):
        layout = Dense(tuple(map(int, _items(parts["dense"]))))
    kind = Named if any(isinstance(size, str) for size in dims) else Shape
    shape = kind(dtype, dims, layout)
    require_rank_limit(shape)
    return shape


def read_shapes(given: object) -> list[Shape | Unranked]:
    """From text, an answer of `infer`, an array of any framework, or sizes alone for float32."""
    if isinstance(given, (Shape, Unranked, Several)):
        return list(each_shape(given))
    if isinstance(given, (tuple, list)):
        return [parse_shape(_text("float32", given))]
    if hasattr(given, "shape") and hasattr(given, "dtype"):
        dtype = getattr(given.dtype, "name", str(given.dtype)).removeprefix("torch.")
        return [parse_shape(_text(dtype, given.shape))]
    if not isinstance(given, str):
        raise WELL_FORMED.broken(text=given)
    return [parse_shape(given)]


def _text(dtype: str, sizes: Iterable[object]) -> str:
    words = ("?" if size is None else str(size) for size in sizes)
    return f"{XLA_NAMES.get(dtype, dtype)}[{','.join(words)}]"


def _size(text: str) -> Any:
    if text == "?":
        return None
    return int(text) if text.isdigit() else text


def _items(text: str) -> list[str]:
    return text.split(",") if text else []
