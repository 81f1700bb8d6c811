"""Conformance tests for the tensor ops of TensorFlow, PyTorch and JAX."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .adapters.declarations import backend, kernel
    from .runner.pytest_plugin import conformance_tests

__all__ = ["backend", "conformance_tests", "kernel"]

_HOMES = {"backend": ".adapters.declarations", "kernel": ".adapters.declarations"}
_HOMES["conformance_tests"] = ".runner.pytest_plugin"


def __getattr__(name: str) -> Any:
    # Workers load this file in environments that lack the harness's dependencies.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name], __name__), name)
