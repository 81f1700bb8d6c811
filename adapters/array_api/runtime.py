"""A namespace of the Array API standard inside a worker."""

from __future__ import annotations

import importlib
import sys
from types import ModuleType
from typing import Any

import numpy as np

from ..devices import require_device
from ..workers.wire import Raw, to_raw

_TYPES = ("uint16", "uint32", "uint64", "float64", "complex64", "complex128")

xp: Any = None


def start(device: str, module: str) -> dict[str, Any]:
    global xp
    require_device(device, ["cpu"], "an adapter of its own")
    xp = importlib.import_module(module)
    if not hasattr(xp, "asarray"):
        raise TypeError(f"{module} is no namespace of the Array API standard: it has no asarray")
    package = sys.modules[module.partition(".")[0]]
    lacks = [name for name in _TYPES if not hasattr(xp, name)]
    version = str(getattr(package, "__version__", "0"))
    return {"version": version, "devices": ["cpu"], "lacks": lacks, "lazy": True}


def tensor(raw: Raw, device: str) -> Any:
    return xp.asarray(raw.data)


def type_name(tensor: Any) -> str:
    return raw(tensor).dtype


def wait(results: Any, device: str) -> None:
    """Reading a result has to wait anyway."""


def raw(tensor: Any) -> Raw:
    # The copy settles what a library may only have noted, such as a conjugate.
    return to_raw(np.asarray(xp.asarray(tensor, copy=True)))


def device_of(tensor: Any) -> str | None:
    return "cpu" if hasattr(tensor, "dtype") else None


def compilations(program: ModuleType) -> int:
    return 0


def is_spoilt() -> bool:
    return False


def forget() -> None:
    """Nothing is compiled."""
