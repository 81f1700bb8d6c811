"""A process that does one job at a time, with a worker for each framework that it meets.

Threads would take turns at the interpreter's lock, and in eager modes most of the work is Python's.
"""

import contextlib
import os
import pickle
import queue
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from ...adapters.targets import Target
from ...adapters.workers.supervision import Supervisor
from .. import tuning
from ..cache import cache_folder
from ..errors import Untrusted
from ..faults import explained
from ..planning.plugins import load_plugin
from . import news, serializing

_GONE = "a process of opconform itself died; is the machine out of memory?"


class Job(NamedTuple):
    """`function` takes a supervisor for the target, and then the arguments."""

    target: Target
    function: Callable[..., Any]
    arguments: tuple[Any, ...]


class Limits(NamedTuple):
    timeout: float
    memory_cap: int | None = None


class JobProcess:
    """The command's end of a channel. Once it closes, the process ends with its workers."""

    def __init__(self, channel: socket.socket, reap: Callable[[], object]) -> None:
        self._channel, self._reap, self._replies = channel, reap, channel.makefile("rb")

    @classmethod
    def forked(cls, limits: Limits, earlier: Sequence["JobProcess"]) -> "JobProcess":
        """Costs no import, but must come before any thread starts."""
        ours, theirs = socket.socketpair()
        if not (pid := os.fork()):
            for channel in ours, *(process._channel for process in earlier):
                os.close(channel.detach())
            _serve(theirs, limits)
        theirs.close()
        return cls(ours, lambda: os.waitpid(pid, 0))

    @classmethod
    def spawned(cls, limits: Limits, plugins: Sequence[tuple[str, Path]], cwd: str) -> "JobProcess":
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                cwd=cwd if os.path.isdir(cwd) else None,
            )
        assert process.stdin is not None
        with process.stdin as stream:
            pickle.dump((tuple(limits), plugins), stream)
        return cls(ours, process.wait)

    def perform(self, payload: bytes, listener: news.Listener) -> bytes:
        try:
            self._channel.sendall(pickle.dumps(payload))
            while True:
                is_reply, message = pickle.load(self._replies)
                if is_reply:
                    return bytes(message)
                listener(message)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise Untrusted(_GONE) from None

    def stop(self) -> None:
        """Another thread may call this, to end a job."""
        with contextlib.suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)
        self._reap()
        self._replies.close()
        self._channel.close()


def _serve(
    channel: socket.socket, limits: Limits, plugins: Sequence[tuple[str, Path]] = ()
) -> NoReturn:
    supervisors: dict[Target, Supervisor] = {}
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    tuning.collect_garbage_seldom()
    tuning.keep_freed_memory()
    tuning.use_one_core()
    # Hypothesis would otherwise leave a cache in the user's working folder.
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", str(cache_folder() / "hypothesis"))

    def leave() -> NoReturn:
        try:
            for supervisor in list(supervisors.values()):
                supervisor.stop()
        finally:
            os._exit(0)

    def listen() -> None:
        try:
            with channel.makefile("rb") as stream:
                while True:
                    requests.put(pickle.load(stream))
        finally:
            leave()

    try:
        # Ctrl-C is for the main process, which then closes the channel.
        os.setsid()
        news.listeners.append(lambda payload: channel.sendall(pickle.dumps((False, payload))))
        threading.Thread(target=listen, daemon=True).start()
        while True:
            reply = _perform(requests.get(), supervisors, limits, plugins)
            channel.sendall(pickle.dumps((True, reply)))
    finally:
        leave()


def _perform(
    payload: bytes,
    supervisors: dict[Target, Supervisor],
    limits: Limits,
    plugins: Sequence[tuple[str, Path]],
) -> bytes:
    try:
        for module, folder in plugins:
            load_plugin(module, folder)
        target, function, arguments = serializing.unpack(payload)
        supervisor = supervisors.setdefault(target.home, Supervisor(*limits))
        try:
            return serializing.pack(function(supervisor, *arguments))
        except Exception:
            # Its answers to this job would reach the next one.
            supervisor.close()
            raise
    except Exception as error:
        return serializing.pack(explained(error))


if __name__ == "__main__":
    given_limits, given_plugins = pickle.load(sys.stdin.buffer)
    _serve(socket.socket(fileno=int(sys.argv[1])), Limits(*given_limits), given_plugins)
