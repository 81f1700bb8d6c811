"""Processes on a Dask cluster: one for each thread of each of its workers.

A task passes a job to a process that lives on between tasks, so a framework is imported only once.
"""

import contextlib
import logging
import os
import threading
import time
import uuid
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
import distributed

from ...reports.plain_text import counted
from ...reports.record import Machine
from ..errors import Misuse, Untrusted
from ..output.machine import describe_machine
from ..planning.plugins import loaded_plugins
from .build import build_name
from .news import Listener
from .process import JobProcess, Limits
from .restarting import RestartingProcess

CONNECT_SECONDS = 5
# How long a cluster may be without any worker.
NO_WORKER_SECONDS = 30
# A run that is killed outright cannot stop its processes.
_IDLE_SECONDS = 600
_STEADY_SECONDS = 1


class _Run(NamedTuple):
    name: str
    opconform: str
    limits: Limits
    plugins: list[tuple[str, Path]]
    cwd: str


# In a Dask worker: by run and number, each process and the timer that will stop it.
_processes: dict[tuple[str, int], tuple[RestartingProcess, threading.Timer | None]] = {}


def _perform(run: _Run, number: int, payload: bytes) -> bytes:
    if (own := build_name()) != run.opconform:
        raise Untrusted(f"a Dask worker has opconform {own}, and this is {run.opconform}")
    place = run.name, number
    spawn = partial(JobProcess.spawned, run.limits, run.plugins, run.cwd)
    process, timer = _processes.get(place) or (RestartingProcess(spawn), None)
    if timer is not None:
        timer.cancel()
    _processes[place] = process, None
    reply = process.perform(payload, partial(distributed.get_worker().log_event, run.name))
    timer = threading.Timer(_IDLE_SECONDS, _stop_processes, place)
    timer.daemon = True
    _processes[place] = process, timer
    timer.start()
    return reply


def _stop_processes(name: str, number: int | None = None) -> None:
    for place in [p for p in list(_processes) if p[0] == name and number in (None, p[1])]:
        process, timer = _processes.pop(place)
        if timer is not None:
            timer.cancel()
        process.stop()


class _Cluster:
    def __init__(self, address: str, limits: Limits) -> None:
        # Its warnings of lost connections would bury the one line that says what happened.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self.address, self.is_closed = address, False
        self.run = _Run(uuid.uuid4().hex, build_name(), limits, loaded_plugins(), os.getcwd())
        try:
            self.client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (ValueError, TypeError) as error:
            raise Misuse(f"--scheduler {address} is not a Dask address: {error}") from None
        except Exception as error:
            raise Untrusted(f"cannot reach the Dask scheduler at {address}: {error}") from None
        self.listener: Listener | None = None
        # The workers that the run has given a job.
        self.used: set[str] = set()
        self.client.subscribe_topic(self.run.name, self._pass_on)

    def _pass_on(self, event: tuple[float, bytes]) -> None:
        if self.listener is not None:
            self.listener(event[1])

    def threads(self) -> dict[str, int]:
        """Of each worker. Waits a while if there is none."""
        deadline = time.monotonic() + NO_WORKER_SECONDS
        while not self.is_closed and time.monotonic() < deadline:
            # A busy scheduler may be slow to answer.
            with contextlib.suppress(TimeoutError):
                if found := self.client.nthreads(callback_timeout=CONNECT_SECONDS):
                    return dict(found)
            time.sleep(0.2)
        raise Untrusted(f"the Dask scheduler at {self.address} has no worker")

    def steady_threads(self) -> dict[str, int]:
        """The workers of a new cluster come one by one."""
        before, deadline = self.threads(), time.monotonic() + NO_WORKER_SECONDS
        while True:
            time.sleep(_STEADY_SECONDS)
            if (now := self.threads()) == before or time.monotonic() > deadline:
                return now
            before = now

    def machine(self, worker: str) -> Machine:
        """Dask sets variables of its own there, such as OMP_NUM_THREADS."""
        try:
            found: dict[str, Machine] = self.client.run(describe_machine, workers=[worker])
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            raise Untrusted(f"the Dask worker {worker} cannot run opconform: {problem}") from None
        return found[worker]

    def close(self) -> None:
        if not self.is_closed:
            self.is_closed = True
            # What a lost cluster keeps is stopped by its timer.
            with contextlib.suppress(Exception):
                self.client.run(_stop_processes, self.run.name, callback_timeout=CONNECT_SECONDS)
            with contextlib.suppress(Exception):
                self.client.close(CONNECT_SECONDS)


class RemoteProcess:
    def __init__(self, cluster: _Cluster, worker: str, number: int) -> None:
        self._cluster, self._worker, self._number = cluster, worker, number

    def perform(self, payload: bytes, listener: Listener) -> bytes:
        cluster = self._cluster
        cluster.listener = listener
        try:
            # If the worker dies, Dask runs the task again on another.
            future = cluster.client.submit(
                _perform,
                cluster.run,
                self._number,
                payload,
                pure=False,
                workers=[self._worker],
                allow_other_workers=True,
            )
            while True:
                with contextlib.suppress(TimeoutError):
                    return bytes(future.result(timeout=2))
                self._stay_or_move()
        except Untrusted:
            raise
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            raise Untrusted(f"the Dask cluster at {cluster.address} failed: {problem}") from None

    def _stay_or_move(self) -> None:
        workers = list(self._cluster.threads())
        if self._worker not in workers:
            # One that is new may have come to replace it.
            unused = [worker for worker in workers if worker not in self._cluster.used]
            self._worker = (unused or workers)[0]
            self._cluster.used.add(self._worker)

    def stop(self) -> None:
        self._cluster.close()


def remote_processes(address: str, limits: Limits) -> tuple[list[RemoteProcess], Machine]:
    """With the machine of the first worker."""
    cluster = _Cluster(address, limits)
    try:
        threads = cluster.steady_threads()
        cluster.used.update(threads)
        machine = cluster.machine(min(threads))
    except BaseException:
        cluster.close()
        raise
    workers = [worker for worker, count in threads.items() for _ in range(count)]
    size = f"{counted(len(workers), 'thread')} of {counted(len(threads), 'Dask worker')}"
    click.echo(f"Running on {size}.", err=True)
    return [
        RemoteProcess(cluster, worker, number) for number, worker in enumerate(workers)
    ], machine
