"""What became of a call in a worker, read from the worker's reply."""

import importlib
import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy.typing as npt

from ..targets import Target
from ..variables import without_secrets
from .wire import Raw

Array = npt.NDArray[Any]

# These come from the allocator or from inside a solver, so no check of the call raised them.
NO_REFUSAL = re.compile(
    r"(?i)^\w*MemoryError|out of memory|(?<!actually )allocate memory|bad_alloc"
    r"|OOM when|RESOURCE_?EXHAUSTED"
    r"|cuda(_| )error|(cublas|cusolver|cusparse)(_status_| error)|magma error"
    r"|had an illegal value|has illegal value"
)
# What would kill a process on the CPU is only an exception on a GPU, and is no refusal.
_MEMORY_FAULT = re.compile(
    "illegal memory access|illegal instruction|misaligned address|unspecified launch failure"
    "|CUDA_ERROR_(ILLEGAL_|MISALIGNED|LAUNCH_FAILED)"
)
_DEVICE_ERROR = re.compile(
    "(?i)cuda(_| )(error|out of memory)|cublas|cusolver|cusparse|magma|device-side assert"
)


# Not frozen, since that would treble the cost of the one that each value set gets.
@dataclass(slots=True)
class Outcome:
    # "missing" means that the release lacks something that the program names, and "skipped" that
    # an interpreter would take too long.
    kind: Literal["returned", "raised", "no-kernel", "missing", "crashed", "timed-out", "skipped"]
    message: str = ""
    # Where a result is no tensor on the right device, the message says what it is.
    arrays: tuple[Array, ...] = ()
    # Where such a result is instead.
    devices: tuple[str, ...] = ()
    # What the framework inferred, when the program asked for that.
    claim: dict[str, Any] | None = None
    # Where a user's kernel raised, the frames of its own code.
    traceback: str = ""

    @property
    def spoils_device(self) -> bool:
        """Whether every later kernel in the process may fail."""
        is_device_error = self.kind == "raised" and _DEVICE_ERROR.search(self.message)
        return self.kind == "crashed" or bool(is_device_error)


def read_outcomes(target: Target, header: dict[str, Any], raws: list[Raw]) -> list[Outcome]:
    if any(raw.dtype == "bfloat16" for raw in raws):
        # It teaches NumPy the name, and takes seconds to import.
        importlib.import_module("ml_dtypes")
    arrays = tuple(raw.data.view(raw.dtype) for raw in raws)
    if "sets" in header:
        return [
            Outcome("returned", "", tuple([x[index, ...] for x in arrays]))
            for index in range(header["sets"])
        ]
    if "odd" in header:
        return [Outcome("returned", header["odd"], arrays, tuple(header["devices"]))]
    if "claim" in header:
        return [Outcome("returned", claim=header["claim"])]
    if "skipped" in header:
        return [Outcome("skipped")]
    if "missing" in header:
        return [Outcome("missing", header["missing"])]
    message = without_secrets(header["raised"], target.variables)
    if _MEMORY_FAULT.search(message):
        return [Outcome("crashed", message)]
    if target.backend.no_kernel.search(message):
        return [Outcome("no-kernel", message)]
    frames = without_secrets(header["traceback"], target.variables)
    return [Outcome("raised", message, traceback=frames)]
