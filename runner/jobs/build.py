"""Tells two builds of one release apart, since jobs are pickles of this build's classes."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

_PACKAGES = ("adapters", "properties", "reference", "reports", "runner")


@cache
def build_name() -> str:
    root, digest = Path(__file__).parents[2], hashlib.sha256()
    for path in sorted(path for name in _PACKAGES for path in (root / name).rglob("*.py")):
        digest.update(path.read_bytes())
    return f"{version('opconform')} (source {digest.hexdigest()[:8]})"
