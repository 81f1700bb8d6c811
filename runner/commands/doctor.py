"""Shows which frameworks and devices workers can use, by starting one for each."""

import shutil
from contextlib import closing
from importlib.metadata import version
from typing import Any

import click

from ...adapters.targets import BACKENDS, Target
from ...adapters.workers.supervision import DEFAULT_TIMEOUT, BrokenPreload, Supervisor, WorkerError
from ...properties.cases.verdicts import one_line
from ..errors import CLEAN, UNTRUSTED
from ..planning.environments import Environment


def doctor(environment: Environment) -> int:
    click.echo(f"{'opconform':<11} {version('opconform')}")
    click.echo(f"{'python':<11} {environment.python_version}  {environment.python}")
    status = CLEAN if environment.frameworks else UNTRUSTED
    for name, backend in BACKENDS.items():
        if name not in environment.frameworks:
            click.echo(
                f"{name:<11} not installed; get it with: {environment.install_command(name)}"
            )
            continue
        try:
            facts = _facts(environment.target(name))
        except BrokenPreload:
            raise
        except WorkerError as error:
            click.echo(f"{name:<11} broken: {one_line(str(error))}")
            status = UNTRUSTED
            continue
        # A worker on the CPU is kept from seeing a GPU.
        if backend.without_gpus and shutil.which("nvidia-smi"):
            try:
                facts = _facts(environment.target(name, device="gpu"))
            except WorkerError as error:
                click.echo(f"{name:<11} no GPU: {one_line(str(error))}")
        devices, modes = ", ".join(facts["devices"]), ", ".join(backend.modes)
        click.echo(f"{name:<11} {facts['version']}  devices: {devices}  modes: {modes}")
    return status


def _facts(target: Target) -> dict[str, Any]:
    with closing(Supervisor(DEFAULT_TIMEOUT)) as supervisor:
        supervisor.prepare(target)
        return supervisor.facts
