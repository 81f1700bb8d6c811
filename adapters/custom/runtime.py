"""A user's adapter class inside a worker."""

from __future__ import annotations

import importlib
import sys
from types import ModuleType
from typing import Any

import numpy as np

from ..devices import require_device
from ..workers.wire import Raw, to_raw

adapter: Any = None


def start(device: str, adapter_source: str, folder: str) -> dict[str, Any]:
    global adapter
    require_device(device, ["cpu"], "an adapter of its own")
    sys.path.insert(0, folder)
    names = {"importlib": importlib}
    exec(adapter_source, names)
    adapter = names["adapter"]
    return {"version": str(adapter.version), "devices": ["cpu"], "lazy": True}


def tensor(raw: Raw, device: str) -> Any:
    if raw.dtype == "bfloat16":
        # It teaches NumPy the name.
        importlib.import_module("ml_dtypes")
    return adapter.from_numpy(raw.data.view(raw.dtype))


def type_name(tensor: Any) -> str:
    return raw(tensor).dtype


def wait(results: Any, device: str) -> None:
    """`to_numpy` has to wait anyway."""


def raw(tensor: Any) -> Raw:
    array = np.asarray(adapter.to_numpy(tensor))
    if array.dtype.kind in "OSU":
        raise TypeError(f"to_numpy gives no numbers for a {type(tensor).__name__}")
    return to_raw(array)


def device_of(tensor: Any) -> str | None:
    return None if tensor is None else "cpu"


def compilations(program: ModuleType) -> int:
    return 0


def is_spoilt() -> bool:
    return False


def forget() -> None:
    """Nothing is compiled."""
