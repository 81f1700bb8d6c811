"""Starts workers, runs scripts in them, and turns their deaths and silences into outcomes."""

import contextlib
import json
import math
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from ..binding import CallSite, compose
from ..devices import is_gpu
from ..script import Script
from ..staging import Staging
from ..targets import Target
from ..variables import without_secrets
from . import wire, worker
from .outcomes import Array, Outcome, read_outcomes

DEFAULT_TIMEOUT = 60
STARTUP_SECONDS = 300
# Growth since start-up, in bytes. TensorFlow frees nothing that it compiles.
RECYCLE_GROWTH = 400 * 2**20
RUNAWAY_GROWTH = 2 * 2**30
RUNAWAY = "was killed for taking more than 2 GB"
# Room for cuBLAS, cuSOLVER and their kernels, which load at their first use.
_GPU_LIBRARIES = 2 * 2**30
# A larger buffer would be mapped and unmapped for each message.
_CHUNK_BYTES = 2**16
_DISK_IS_FULL = "No space left on device"
# People, schedulers and a machine short of memory send these. A faulty kernel raises others.
_OUTSIDE_SIGNALS = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT")
_KILLS_FORGIVEN = 2
_MOST_CALLS_REMEMBERED = 4000
_MOST_BYTES_REMEMBERED = 128 * 2**20

# Threads that spin between tiny calls would take the cores from the other workers.
_IDLE_THREADS_SLEEP = {"OMP_WAIT_POLICY": "PASSIVE", "OPENBLAS_THREAD_TIMEOUT": "4"}

# Loads this one package and no other: PYTHONPATH would also replace the environment's NumPy.
_BOOTSTRAP = """\
import importlib.util, sys
if sys.path[0] == "": del sys.path[0]
spec = importlib.util.spec_from_file_location("opconform", sys.argv[3])
sys.modules["opconform"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["opconform"])
importlib.import_module("opconform.adapters.workers.worker").main()
"""


class WorkerError(Exception):
    """A worker would not start, or cannot be trusted."""


class BrokenPreload(WorkerError):
    pass


class Stopped(Exception):
    """The run was stopped while a worker was wanted."""


class OverCap(Exception):
    """A call needs more than --max-memory allows, and not so much that it is a runaway."""


class TooSlow(Exception):
    """An interpreter would take too long over even one value set of a call."""


class CallLog:
    """The latest calls that one worker has survived, in whatever form the caller keeps them."""

    def __init__(self) -> None:
        self._calls: deque[tuple[Any, int]] = deque()
        self._bytes = 0

    def add(self, call: object, size: int) -> None:
        self._calls.append((call, size))
        self._bytes += size
        while len(self._calls) > _MOST_CALLS_REMEMBERED or self._bytes > _MOST_BYTES_REMEMBERED:
            self._bytes -= self._calls.popleft()[1]

    def calls(self) -> list[Any]:
        return [call for call, _ in self._calls]


class _Overdue(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Supervisor:
    """Keeps one worker alive, for one framework and device at a time, and for one thread."""

    def __init__(self, timeout: float, memory_cap: int | None = None) -> None:
        """Without a cap in bytes, a worker may grow by RUNAWAY_GROWTH."""
        self.timeout, self._memory_cap = timeout, memory_cap
        # While it is set, the seconds after which a call is taken for a hang that was seen before.
        self.patience = math.inf
        self.facts: dict[str, Any] = {}
        self._stopped = self._is_used = self._was_too_large = False
        self._parent: subprocess.Popen[bytes] | None = None
        self._home: Target | None = None
        self._channel: socket.socket | None = None
        self._warm_modes: set[str] = set()
        self.log = CallLog()

    def run(
        self, target: Target, script: Script, stacks: Sequence[Array], sets: int
    ) -> list[Outcome]:
        """The outcome of each value set, up to the first that does not return."""
        self.prepare(target)
        was_used, seconds = self._is_used, min(self.timeout, self.patience)
        outcomes = self._exchange(target, script, stacks, sets, seconds)
        for _ in range(_KILLS_FORGIVEN):
            if not _was_killed(outcomes[-1]):
                break
            self.prepare(target)
            outcomes = self._exchange(target, script, stacks, sets, seconds)
        died = outcomes[-1].kind in ("crashed", "timed-out")
        # The worker may have held back earlier results, or have owed its size to earlier scripts.
        if died and (1 < len(outcomes) < sets or (self._was_too_large and was_used)):
            blameless = self._was_too_large
            self.prepare(target)
            again = self._exchange(target, script, stacks, sets, seconds, singly=True)
            outcomes = again if blameless or again[-1].kind == outcomes[-1].kind else outcomes
        self._is_used = self._channel is not None
        if self._was_too_large and outcomes[-1].message != RUNAWAY:
            raise OverCap
        if _DISK_IS_FULL in outcomes[-1].message:
            raise WorkerError(f"{target} cannot write its temporary files: {_DISK_IS_FULL}")
        return without_skipped(outcomes)

    def prepare(self, target: Target) -> None:
        """Have a worker that has shown it can run this target, so no case pays for first use."""
        if self._home != target.home:
            self.close()
            self._start_parent(target)
        if self._channel is None:
            self._fork(target)
        if target.mode not in self._warm_modes:
            script = _first_script(target)
            ones = [np.ones((1, 2), np.float32)]
            (outcome,) = self._exchange(target, script, ones, 1, STARTUP_SECONDS)
            # Each case of a mode that the release lacks then counts as unsupported.
            lacks_mode = outcome.kind == "missing" and target.mode != "eager"
            if outcome.kind != "returned" and not lacks_mode:
                raise WorkerError(f"{target} cannot add two numbers: {outcome.message}")
            self._warm_modes.add(target.mode)
            self._resting_size = self._size() + (_GPU_LIBRARIES if is_gpu(target.device) else 0)
            if self._resting_size > self._limit():
                raise WorkerError(
                    f"an idle worker for {target} takes {self._resting_size / 2**20:.0f} MB, "
                    "which is more than --max-memory"
                )

    def refresh(self) -> int | None:
        """End the worker, so that the next script runs in a fresh one. Gives its exit status."""
        if self._channel is None:
            return None
        channel, self._channel, self.log = self._channel, None, CallLog()
        self._warm_modes.clear()
        with channel:
            return int(self._ask_parent(worker.REAP)["status"])

    def recycle(self) -> None:
        """Replace a worker that has grown large."""
        if self._channel is None:
            return
        room = min(RECYCLE_GROWTH, (self._limit() - self._resting_size) / 2)
        if self._size() - self._resting_size > room:
            self.refresh()

    def stop(self) -> None:
        """Kill the processes for good. Another thread may call this."""
        self._stopped = True
        self._kill()

    def close(self) -> None:
        self._kill()
        if self._parent is not None:
            self._parent.wait()
            self._control.close()
            self._output.close()
        if self._channel is not None:
            self._channel.close()
        self._parent = self._home = self._channel = None
        self.log = CallLog()
        self._warm_modes.clear()

    def _kill(self) -> None:
        if parent := self._parent:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(parent.pid, signal.SIGKILL)

    def _start_parent(self, target: Target) -> None:
        backend, runtime = target.backend, target.backend.runtime
        # What only compiled modes need can wait for a third worker. Any failure takes two.
        first, later = [runtime], [*backend.preimports, *target.mode_spec.preimports]
        settings = {
            "runtime": runtime,
            "imports": [first + later] if target.mode_spec.compiled else [first, [], later],
            "device": target.device,
            "options": backend.options,
            "preload": target.preload,
        }
        self._output = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._control, theirs = socket.socketpair()
        self._control.settimeout(STARTUP_SECONDS)
        package = str(Path(__file__).parents[2] / "__init__.py")
        with theirs:
            self._parent = subprocess.Popen(
                [
                    target.python,
                    "-c",
                    _BOOTSTRAP,
                    str(theirs.fileno()),
                    json.dumps(settings),
                    package,
                ],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._output,
                env={
                    **_IDLE_THREADS_SLEEP,
                    **target.backend.environment,
                    **os.environ,
                    **({} if is_gpu(target.device) else backend.without_gpus),
                    **dict(target.variables),
                    **backend.no_caches,
                },
                start_new_session=True,
            )
        self._home = target.home

    def _ask_parent(self, command: bytes, descriptors: Sequence[int] = ()) -> dict[str, Any]:
        if self._stopped:
            raise Stopped
        try:
            socket.send_fds(self._control, [command], descriptors)
            with self._control.makefile("rb") as stream:
                return wire.decode(stream.read)[0]
        except (EOFError, OSError):
            if self._stopped:
                raise Stopped from None
            raise WorkerError(f"a worker would not start: {self._last_words()}") from None

    def _fork(self, target: Target) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._pid = self._ask_parent(worker.FORK, [theirs.fileno()])["pid"]
        self._channel, self._unread, self._resting_size = ours, bytearray(), float("inf")
        self._is_used = False
        try:
            self.facts, _ = self._receive(target, STARTUP_SECONDS)
        except (EOFError, _Overdue):
            cause = self._death().message
            if target.preload is not None:
                raise WorkerError(f"a worker with {target.preload} preloaded {cause}") from None
            raise WorkerError(f"a worker for {target} {cause}") from None

    def _exchange(
        self,
        target: Target,
        script: Script,
        stacks: Sequence[Array],
        sets: int,
        seconds: float,
        singly: bool = False,
    ) -> list[Outcome]:
        assert self._channel is not None
        self._was_too_large = False
        request = request_for(script, sets, singly)
        outcomes: list[Outcome] = []
        header: dict[str, Any] = {}
        # The worker shares this position in the file.
        if self._output.tell():
            self._output.seek(0)
            self._output.truncate()
        try:
            self._channel.settimeout(STARTUP_SECONDS)
            self._channel.sendall(wire.encode(request, [wire.to_raw(x) for x in stacks]))
            while len(outcomes) < sets and (not outcomes or outcomes[-1].kind == "returned"):
                header, raws = self._receive(target, seconds)
                outcomes += read_outcomes(target, header, raws)
        except (EOFError, OSError):
            outcomes.append(self._death())
        except _Overdue as overdue:
            self.refresh()
            outcomes.append(overdue.outcome)
        if outcomes[-1].spoils_device or header.get("spoilt"):
            self.refresh()
        return outcomes

    def _receive(self, target: Target, seconds: float) -> tuple[dict[str, Any], list[wire.Raw]]:
        header, arrays = wire.decode(self._reader(seconds))
        if "broken_preload" in header:
            cause = without_secrets(header["broken_preload"], target.variables)
            raise BrokenPreload(f"--preload {target.preload} failed: {cause}")
        if "untrustworthy" in header:
            raise WorkerError(
                f"{target}: {without_secrets(header['untrustworthy'], target.variables)}"
            )
        return header, arrays

    def _reader(self, seconds: float) -> Callable[[int], bytes]:
        channel, unread, deadline = self._channel, self._unread, time.monotonic() + seconds
        assert channel is not None
        channel.settimeout(min(seconds, 0.1))

        def read(count: int) -> bytes:
            while len(unread) < count:
                try:
                    chunk = channel.recv(_CHUNK_BYTES)
                except TimeoutError:
                    self._check_on_worker(deadline, seconds)
                    continue
                except ConnectionError:
                    break
                if not chunk:
                    break
                unread.extend(chunk)
            data = bytes(unread[:count])
            del unread[:count]
            return data

        return read

    def _check_on_worker(self, deadline: float, seconds: float) -> None:
        if self._stopped:
            raise Stopped
        if time.monotonic() > deadline:
            raise _Overdue(Outcome("timed-out", f"gave no answer in {seconds:g} s"))
        if (size := self._size()) > self._limit():
            self._was_too_large = True
            is_runaway = size - self._resting_size > RUNAWAY_GROWTH
            raise _Overdue(Outcome("crashed", RUNAWAY if is_runaway else "passed --max-memory"))

    def _limit(self) -> float:
        assert self._home is not None
        # A GPU's libraries alone take gigabytes, so there the cap is on growth too.
        on_cpu = not is_gpu(self._home.device)
        if self._memory_cap is not None and on_cpu and self._resting_size < float("inf"):
            return self._memory_cap
        return self._resting_size + (self._memory_cap or RUNAWAY_GROWTH)

    def _size(self) -> float:
        try:
            return float(psutil.Process(self._pid).memory_info().rss)
        except psutil.NoSuchProcess:
            return 0

    def _death(self) -> Outcome:
        status = self.refresh() or 0
        how = f"exited with status {status}" if status >= 0 else f"died of {_signal_name(-status)}"
        return Outcome("crashed", ": ".join(filter(None, [how, self._last_words()])))

    def _last_words(self) -> str:
        """The line that the process wrote last, before Python's own account of a fatal signal."""
        self._output.seek(0)
        text = self._output.read().decode(errors="replace").partition("Fatal Python error")[0]
        lines = [line for line in text.splitlines() if line[:1] not in ("", " ", "*")]
        # A log line's time and thread would make two reports of one run differ.
        line = re.sub(r"^[IWEF]\d{4} [\d:.]+ +\d+ ", "", lines[-1]) if lines else ""
        return without_secrets(line, self._home.variables if self._home else ())


def request_for(script: Script, sets: int, singly: bool = False) -> dict[str, Any]:
    return {
        "source": script.render(),
        "placement": script.placement,
        "api": script.api,
        "compiled": script.compiled,
        "own_code": script.own_code,
        "folders": [plugin.folder for plugin in script.plugins],
        "sets": sets,
        "singly": singly,
    }


def without_skipped(outcomes: list[Outcome]) -> list[Outcome]:
    if outcomes[0].kind == "skipped":
        raise TooSlow
    return [outcome for outcome in outcomes if outcome.kind != "skipped"]


def _was_killed(outcome: Outcome) -> bool:
    starts = tuple(f"died of {name}" for name in _OUTSIDE_SIGNALS)
    return outcome.kind == "crashed" and outcome.message.startswith(starts)


def _first_script(target: Target) -> Script:
    staging = Staging(mapped=(0,) if target.mode == "vmap" else ())
    site = CallSite(
        ("x",), ((2,),), ("float32",), "float32", target.mode, target.device, staging=staging
    )
    binding = compose("add", "x" if target.backend.adapter_source else "x + x")
    return target.backend.script(binding, binding.forms[0], site)


def _signal_name(number: int) -> str:
    return next((known.name for known in signal.Signals if known == number), f"signal {number}")
