"""Hands jobs to processes, and gathers what comes back."""

import os
import queue
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, Protocol

import click

from ...adapters.targets import Target
from ...reports.record import Machine
from ..errors import Misuse
from ..planning.plugins import loaded_plugins
from . import serializing
from .news import Listener
from .process import Job, JobProcess, Limits
from .restarting import RestartingProcess


class Performer(Protocol):
    def perform(self, payload: bytes, listener: Listener) -> bytes: ...

    def stop(self) -> None: ...


class Finished(NamedTuple):
    job: Job
    # What `give` was told to keep with the job.
    note: Any
    # What the function returned, or why it failed.
    answer: Any
    seconds: float

    @property
    def fault(self) -> click.ClickException | None:
        return self.answer if isinstance(self.answer, click.ClickException) else None

    def result(self) -> Any:
        if self.fault is not None:
            raise self.fault
        return self.answer


class JobPool:
    """Processes go by their numbers."""

    def __init__(self, processes: Sequence[Performer], machine: Machine | None = None) -> None:
        self._processes = processes
        # Where the jobs run, unless that is here.
        self.machine = machine
        # For each process, the homes that it has started a worker for, the latest last.
        self.homes: list[list[Target]] = [[] for _ in processes]
        self._busy: dict[int, tuple[Job, Any, float]] = {}
        self._replies: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
        self._news: deque[bytes] = deque()
        self._threads = ThreadPoolExecutor(len(processes))

    def __enter__(self) -> "JobPool":
        return self

    def __exit__(self, *error: object) -> None:
        for process in self._processes:
            process.stop()
        self._threads.shutdown()

    def __len__(self) -> int:
        return len(self._processes)

    @property
    def idle(self) -> list[int]:
        return [number for number in range(len(self)) if number not in self._busy]

    @property
    def is_working(self) -> bool:
        return bool(self._busy)

    @property
    def running(self) -> list[tuple[Job, float]]:
        """Each job in hand, with its seconds so far."""
        return [(job, time.monotonic() - began) for job, _, began in self._busy.values()]

    def give(self, number: int, job: Job, note: object = None) -> None:
        home = job.target.home
        self.homes[number] = [*(h for h in self.homes[number] if h != home), home]
        self._busy[number] = job, note, time.monotonic()
        payload = serializing.pack(tuple(job))
        future = self._threads.submit(self._processes[number].perform, payload, self._news.append)
        future.add_done_callback(lambda future: self._replies.put((number, future)))

    def news(self) -> Iterator[Any]:
        """What jobs have told since the last call."""
        while self._news:
            yield serializing.unpack(self._news[0])
            # Only now, or an interrupt while it is being recorded would lose it.
            self._news.popleft()

    def wait(self, seconds: float | None = None) -> Finished | None:
        """The next job to finish, or None when the time is up. Raises if a cluster is lost."""
        try:
            number, future = self._replies.get(timeout=seconds)
        except queue.Empty:
            return None
        job, note, began = self._busy.pop(number)
        return Finished(job, note, serializing.unpack(future.result()), time.monotonic() - began)


def start_pool(jobs: int, scheduler: str | None, limits: Limits) -> JobPool:
    if scheduler is None:
        processes: list[JobProcess] = []
        for _ in range(jobs):
            processes.append(JobProcess.forked(limits, processes))
        spawn = partial(JobProcess.spawned, limits, loaded_plugins(), os.getcwd())
        return JobPool([RestartingProcess(spawn, process) for process in processes])
    try:
        from .cluster import remote_processes
    except ImportError as error:
        raise Misuse(f"--scheduler needs: pip install 'opconform[dask]' ({error})") from None
    return JobPool(*remote_processes(scheduler, limits))
