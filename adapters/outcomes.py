"""What became of a call in a worker, read from the worker's reply."""

import importlib
import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy.typing as npt

from .backend import Program
from .targets import Target
from .wire import Raw

Array = npt.NDArray[Any]

_OTHER_RELEASE = re.compile(
    r"^AttributeError: module '[\w.]+' has no attribute|^TypeError: .*unexpected keyword argument"
)
# What would kill a process on the CPU is only an exception on a GPU, and is no refusal.
_MEMORY_FAULT = re.compile(
    "illegal memory access|illegal instruction|misaligned address|unspecified launch failure"
    "|CUDA_ERROR_(ILLEGAL_|MISALIGNED|LAUNCH_FAILED)"
)
_DEVICE_ERROR = re.compile(
    "(?i)cuda(_| )(error|out of memory)|cublas|cusolver|cusparse|magma|device-side assert"
)


@dataclass(frozen=True)
class Outcome:
    # "missing" means that the release lacks something that the program names.
    kind: Literal["returned", "raised", "no-kernel", "missing", "crashed", "timed-out"]
    message: str = ""
    # Empty when a result is no tensor on the right device. The message then says what it is.
    arrays: tuple[Array, ...] = ()
    # Where such a result is instead.
    devices: tuple[str, ...] = ()
    # What the framework inferred, when the program asked for that.
    claim: dict[str, Any] | None = None

    @property
    def spoils_device(self) -> bool:
        """Whether every later kernel in the process may fail."""
        is_device_error = self.kind == "raised" and _DEVICE_ERROR.search(self.message)
        return self.kind == "crashed" or bool(is_device_error)


def read_outcomes(
    target: Target, program: Program, header: dict[str, Any], raws: list[Raw]
) -> list[Outcome]:
    if "sets" not in header:
        return [_without_arrays(target, program, header)]
    if any(raw.dtype == "bfloat16" for raw in raws):
        # It teaches NumPy the name, and takes seconds to import.
        importlib.import_module("ml_dtypes")
    stacks = [raw.data.view(raw.dtype) for raw in raws]
    return [
        Outcome("returned", "", tuple(x[index, ...] for x in stacks))
        for index in range(header["sets"])
    ]


def _without_arrays(target: Target, program: Program, header: dict[str, Any]) -> Outcome:
    if "missing" in header:
        return Outcome("missing", header["missing"])
    if "odd" in header:
        return Outcome("returned", header["odd"], devices=tuple(header["devices"]))
    if "claim" in header:
        return Outcome("returned", claim=header["claim"])
    message = header["raised"]
    if _MEMORY_FAULT.search(message):
        return Outcome("crashed", message)
    if _OTHER_RELEASE.search(message) and not program.own_code:
        return Outcome("missing", message)
    return Outcome("no-kernel" if target.backend.no_kernel.search(message) else "raised", message)
