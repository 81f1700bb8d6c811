"""Runs scripts on one framework, and replies for each value set."""

from __future__ import annotations

import contextlib
import os
import re
import sys
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import Any, Protocol

from ..torch import triton_interpreter
from .missing_names import is_missing_name, look_up
from .slow_calls import Allowance
from .wire import Raw, Replies

_NOT_THE_USERS = {"program", "opconform", "torch", "jax", "jaxlib", "tensorflow", "triton", "numpy"}
_MOST_FRAMES = 8


class Runtime(Protocol):
    """What each framework's runtime.py defines."""

    def start(self, device: str) -> dict[str, Any]:
        """Check that `device` is there, and give the "version" and all "devices".

        It may also give the element types that the release "lacks", and that it is "lazy": its
        tensors may be computed only when they are read.
        """

    def describe(self, device: str) -> tuple[str, str]:
        """A GPU's name, and the release of CUDA that the framework was built for."""

    def tensor(self, raw: Raw, device: str) -> Any: ...

    def type_name(self, tensor: Any) -> str: ...

    def wait(self, results: Any, device: str) -> None:
        """Wait for the device, so that an asynchronous error belongs to its own case."""

    def raw(self, tensor: Any) -> Raw: ...

    def device_of(self, tensor: Any) -> str | None:
        """None for anything but a dense tensor."""

    def compilations(self, program: ModuleType) -> int:
        """How many times the framework really compiled `program`."""

    def forget(self) -> None:
        """Drop what was compiled for earlier programs."""

    def is_spoilt(self) -> bool:
        """Whether the call that has just raised would make later calls go wrong."""


class Untrustworthy(Exception):
    """Nothing that this worker computes could be believed."""


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


class Session:
    def __init__(
        self,
        runtime: Runtime,
        device: str,
        facts: dict[str, Any],
        send: Callable[[bytes], object],
        forgets: bool = True,
    ) -> None:
        """In the user's own process, what the framework has compiled is not ours to forget."""
        self._forgets = forgets
        self._lacks, self._is_lazy = facts.get("lacks", []), facts.get("lazy", False)
        self._runtime, self._device, self._replies = runtime, device, Replies(send)
        self._loaded: object = None
        self._program = ModuleType("program")

    def answer(self, request: dict[str, Any], stacks: list[Raw]) -> None:
        """Reply for each value set, and stop at the first that raises."""
        if self._lacks and any(raw.dtype in self._lacks for raw in stacks):
            self._replies.tell({"missing": "this release lacks the element type"})
            return
        program = self._load(request, [(raw.dtype, raw.data.shape[1:]) for raw in stacks])
        if program is None or (request["api"] and look_up(program, request["api"]) is None):
            message = f"this release lacks {request['api']}, or a module or mode that it needs"
            self._replies.tell({"missing": message})
            return
        allowance = Allowance()
        placement = eval(request["placement"] or "nullcontext()", vars(program))
        with triton_interpreter.watching(allowance), placement:
            self._run_sets(request, stacks, program, allowance)

    def _run_sets(
        self, request: dict[str, Any], stacks: list[Raw], program: ModuleType, allowance: Allowance
    ) -> None:
        for index in range(request["sets"]):
            if not allowance.allows_another_set:
                self._replies.tell({"skipped": True})
                return
            inputs = [self._place(stack, index) for stack in stacks]
            refusal: dict[str, Any] | None = None
            try:
                returned = program.run(*inputs)
                self._runtime.wait(returned, self._device)
                header, results = self._read(returned)
            except Untrustworthy:
                raise
            except Exception as error:
                kind = "missing" if _is_lack(error, request, program) else "raised"
                frames = _own_frames(error) if request["own_code"] else ""
                refusal = {kind: describe(error), "traceback": frames}
            if refusal:
                # Only now is the error freed, with all that its frames hold.
                refusal["spoilt"] = self._forgets and self._runtime.is_spoilt()
                self._replies.tell({"skipped": True} if allowance.is_overdrawn else refusal)
                return
            if request["compiled"] and index == 0 and not self._runtime.compilations(program):
                raise Untrustworthy("a compiled mode ran without compiling; is it switched off?")
            if header:
                self._replies.tell(header, results)
            else:
                self._replies.add(results, urgent=index == 0 or request["singly"])
        self._replies.flush()

    def _load(self, request: dict[str, Any], inputs: object) -> ModuleType | None:
        """New shapes get a new program, which keeps each case clear of limits on recompiling."""
        source = request["source"]
        if (source, inputs) != self._loaded:
            if self._forgets:
                self._runtime.forget()
            sys.path[:0] = [folder for folder in request["folders"] if folder not in sys.path]
            self._loaded, self._program = (source, inputs), ModuleType("program")
            sys.modules["program"] = self._program
            vars(self._program)["nullcontext"] = contextlib.nullcontext
            try:
                exec(source, vars(self._program))
            except Exception as error:
                # As torch.compile says on a Python that is too new for it.
                lacks_mode = re.match("RuntimeError: .*not (yet )?supported", describe(error))
                if _is_lack(error, request, self._program) or (
                    lacks_mode and not request["own_code"]
                ):
                    self._loaded = None
                    return None
                raise Untrustworthy(f"a program would not load: {describe(error)}") from None
        return self._program

    def _place(self, stack: Raw, index: int) -> Any:
        raw = Raw(stack.dtype, stack.data[index, ...].copy())
        try:
            tensor = self._runtime.tensor(raw, self._device)
        except Exception as error:
            raise Untrustworthy(f"a {raw.dtype} input was refused: {describe(error)}") from None
        if index:
            return tensor
        try:
            dtype, device = self._runtime.type_name(tensor), self._runtime.device_of(tensor)
        except Exception:
            if not self._is_lazy:
                raise
            # It cannot be read back, which the call's own result will show if it matters.
            return tensor
        if dtype != raw.dtype or device != self._device:
            raise Untrustworthy(
                f"a {raw.dtype} input for {self._device} became {dtype} on {device}"
            )
        return tensor

    def _read(self, returned: Any) -> tuple[dict[str, Any], list[Raw]]:
        """A header if anything but tensors on the device came, and the tensors that did."""
        if isinstance(returned, dict):
            return {"claim": returned}, []
        try:
            results = returned if isinstance(returned, (list, tuple)) else [returned]
            header = {}
            for x in results:
                device = self._runtime.device_of(x)
                if device is None:
                    return {"odd": f"a {type(x).__name__}", "devices": []}, []
                if device != self._device:
                    header = {"odd": f"a tensor on {device}", "devices": [device]}
                if device == "meta":
                    return header, []
            return header, [self._runtime.raw(x) for x in results]
        except Exception as error:
            if self._is_lazy:
                raise
            # The call itself returned, so this must not pass for a refusal by the framework.
            raise Untrustworthy(f"a result could not be read: {describe(error)}") from None


def _is_lack(error: Exception, request: dict[str, Any], program: ModuleType) -> bool:
    return not request["own_code"] and is_missing_name(error, request["source"], program)


def _own_frames(error: BaseException) -> str:
    """The user's part of the traceback, with no folder of this machine in it."""
    frames, seen = [], set()
    cause: BaseException | None = error
    while cause is not None and id(cause) not in seen:
        seen.add(id(cause))
        for frame, line in traceback.walk_tb(cause.__traceback__):
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            if package not in _NOT_THE_USERS and not _is_standard(frame.f_code.co_filename):
                frames.append((frame, line))
        cause = cause.__cause__
    summaries = traceback.StackSummary.extract(iter(dict.fromkeys(frames)))[-_MOST_FRAMES:]
    return "\n".join(
        f"{os.path.basename(x.filename)}, line {x.lineno}, in {x.name}: {x.line}" for x in summaries
    )


def _is_standard(file: str) -> bool:
    is_below = file.startswith(os.path.dirname(contextlib.__file__))
    return file.startswith("<") or (is_below and "-packages" not in file)
