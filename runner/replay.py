"""Runs a stored case again, on its own target or on another."""

from contextlib import closing
from pathlib import Path

import click

from ..adapters.supervision import Supervisor
from ..adapters.targets import parse_target
from ..properties import case_files
from ..properties.bench import Bench
from ..properties.case_files import StoredCase
from ..properties.cases import Case
from ..properties.confirming import CONFIRMING_RUNS
from ..properties.respelling import spellings
from ..properties.sightings import key
from ..reports import findings
from .environments import environment_for
from .errors import CLEAN, FINDINGS, Misuse, Untrusted
from .settings import Settings


def replay(path: Path, wanted: str | None, settings: Settings, timeout: float | None) -> int:
    environment = environment_for(settings, wanted or "")
    try:
        stored = case_files.load(path)
        own = stored.subject.target
        framework, mode, device = parse_target(settings.spelled_out(wanted or str(own)))
    except (case_files.BadCaseFile, ValueError) as error:
        raise Misuse(str(error)) from None
    mode = mode or (own.mode if framework == own.framework else "eager")
    target = environment.target(framework, mode, device)
    spelled = list(spellings(stored.subject, stored.prop, stored.case, target))
    if not spelled:
        raise Misuse(
            f"{path} lies outside the domain of every api of {stored.subject.op.name} on {target}"
        )
    environment.require([framework])
    with closing(Supervisor(timeout or stored.timeout or settings.timeout)) as supervisor:
        results = [
            _judge(Bench(subject.binding, target, supervisor), stored, case)
            for subject, case in spelled
        ]
    if all(result is None for result in results):
        raise Untrusted("nothing was compared")
    return FINDINGS if False in results else CLEAN


def _judge(bench: Bench, stored: StoredCase, case: Case) -> bool | None:
    """Whether the case passes, or None when it cannot be judged."""
    for _ in range(CONFIRMING_RUNS if stored.flaky else 1):
        bench.supervisor.refresh()
        verdict = stored.prop.judge(bench, case)
        if verdict.failure is not None:
            break
    where = f"on {bench.target} {bench.supervisor.facts['version']}"
    if verdict.failure is None:
        state = (
            "PASS" if verdict.compared else "UNSUPPORTED" if verdict.unsupported else "UNDECIDED"
        )
        click.echo(f"{state} {bench.op.name}/{bench.binding.api}/{stored.prop.name} {where}")
        return True if verdict.compared else None
    expected, observed = findings.answers(bench, case.structure, verdict.failure)
    click.echo(f"FAIL {key(bench, stored.prop, verdict.failure)} {where}")
    click.echo("  call     " + bench.spelled(case.structure).replace("\n", "\n" + " " * 11))
    click.echo(f"  inputs   {findings.describe_inputs(bench, case.structure)}")
    click.echo(f"  expected {expected}\n  observed {observed}")
    return False
