"""Messages between the harness and a worker: a JSON header, then the raw bytes of its arrays.

Pickles do not cross from NumPy 2 to NumPy 1, and .npy has no bfloat16.
"""

from __future__ import annotations

import json
import math
import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

_LENGTH = struct.Struct("<Q")


class Raw(NamedTuple):
    """An array and its type's name. `data` holds bfloat16 as int16, which every NumPy has."""

    dtype: str
    data: np.ndarray[Any, Any]


def _storage(dtype: str) -> str:
    return "int16" if dtype == "bfloat16" else dtype


def to_raw(array: np.ndarray[Any, Any]) -> Raw:
    name = array.dtype.name
    return Raw(name, array.view(_storage(name)))


def encode(header: dict[str, Any], arrays: Sequence[Raw] = ()) -> bytes:
    layout = [(raw.dtype, raw.data.shape) for raw in arrays]
    text = json.dumps({**header, "arrays": layout}).encode()
    return b"".join([_LENGTH.pack(len(text)), text, *(raw.data.tobytes() for raw in arrays)])


def decode(read: Callable[[int], bytes]) -> tuple[dict[str, Any], list[Raw]]:
    """Read one message. Raises EOFError if the other side has gone."""

    def exactly(count: int) -> bytes:
        data = read(count)
        if len(data) < count:
            raise EOFError
        return data

    header = json.loads(exactly(_LENGTH.unpack(exactly(_LENGTH.size))[0]))
    arrays = []
    for name, shape in header.pop("arrays"):
        dtype = np.dtype(_storage(name))
        data = exactly(math.prod(shape) * dtype.itemsize)
        arrays.append(Raw(name, np.frombuffer(data, dtype).reshape(shape)))
    return header, arrays
