"""The scripts that run a call in a namespace of the Array API standard."""

import re
from dataclasses import replace
from typing import Any

from ..backend import EAGER, Backend, Mode, array_source
from ..binding import Binding, CallSite
from ..script import EntryPoint, Script
from .bindings import BINDINGS

PREFIX = "array-api"


class ArrayApi(Backend):
    modes = {"eager": Mode(stages=(EAGER,))}
    quick_mode = "eager"
    runtime = f"{__package__}.runtime"
    bindings = BINDINGS
    primitives = ()
    no_kernel = re.compile(r"^NotImplementedError")

    def __init__(self, module: str) -> None:
        self.name, self.options = f"{PREFIX}:{module}", {"module": module}
        self.imports = {"xp": f"import {module} as xp", "np": "import numpy as np"}

    def script(self, binding: Binding, *rest: Any) -> Script:
        """The standard names no class for its arrays, so an operator cannot be looked up."""
        script = super().script(binding, *rest)
        return replace(script, api=None) if binding.api.startswith("xp.Array.") else script

    def forward(self, site: CallSite) -> EntryPoint:
        return EntryPoint("call")

    def differentiate(self, site: CallSite) -> EntryPoint:
        raise NotImplementedError("the standard has no derivatives")

    def setup(self, site: CallSite, body: str) -> list[str]:
        return []

    def type_source(self, dtype: str) -> str:
        return f"xp.{dtype}"

    def tensor_source(self, elements: str, shape: tuple[int, ...], dtype: str, device: str) -> str:
        return f"""xp.asarray({array_source(elements, shape, f'"{dtype}"')})"""

    def numpy_source(self, tensor: str, dtype: str) -> str:
        return f"np.asarray(xp.asarray({tensor}, copy=True))"

    def on_device_source(self, tensor: str, device: str) -> str:
        return "True"
