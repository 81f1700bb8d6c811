"""Runs a stored case again, on its own target or on another."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click

from ..adapters.supervision import Supervisor
from ..adapters.targets import parse_target
from ..properties import case_files
from ..properties.bench import Bench
from ..properties.cases import Case
from ..properties.confirming import CONFIRMING_RUNS
from ..properties.respelling import spellings
from ..properties.sightings import key
from ..properties.verdicts import Verdict
from ..reports import findings
from .environments import environment_for
from .errors import CLEAN, FINDINGS, Misuse, Untrusted
from .settings import Settings


class Replay:
    """A case file, spelled for the target that it is to run on."""

    def __init__(
        self, path: Path, wanted: str | None, settings: Settings, timeout: float | None
    ) -> None:
        environment = environment_for(settings, wanted or "")
        self.stored = stored = case_files.load(path)
        own = stored.subject.target
        try:
            framework, mode, device = parse_target(settings.spelled_out(wanted or str(own)))
        except ValueError as error:
            raise Misuse(str(error)) from None
        mode = mode or (own.mode if framework == own.framework else "eager")
        self.environment = replace(environment, tf32=own.tf32)
        self.target = self.environment.target(framework, mode, device)
        self.timeout = timeout or stored.timeout or settings.timeout
        self.spelled = list(spellings(stored.subject, stored.prop, stored.case, self.target))
        if not self.spelled:
            raise Misuse(
                f"{path} lies outside the domain of every api of {stored.subject.op.name} "
                f"on {self.target}"
            )

    def judge(self, bench: Bench, case: Case) -> Verdict:
        for _ in range(CONFIRMING_RUNS if self.stored.flaky else 1):
            bench.supervisor.refresh()
            verdict = self.stored.prop.judge(bench, case)
            if verdict.failure is not None:
                break
        return verdict

    def run(self) -> int:
        self.environment.require([self.target.framework])
        with closing(Supervisor(self.timeout)) as supervisor:
            results = [
                self._show(Bench(subject.binding, self.target, supervisor), case)
                for subject, case in self.spelled
            ]
        if all(result is None for result in results):
            raise Untrusted("nothing was compared")
        return FINDINGS if False in results else CLEAN

    def _show(self, bench: Bench, case: Case) -> bool | None:
        """Whether the case passes, or None when it cannot be judged."""
        verdict, prop = self.judge(bench, case), self.stored.prop
        where = f"on {bench.target} {bench.supervisor.facts['version']}"
        if verdict.failure is None:
            unjudged = "UNSUPPORTED" if verdict.unsupported else "UNDECIDED"
            state = "PASS" if verdict.compared else unjudged
            click.echo(f"{state} {bench.op.name}/{bench.binding.api}/{prop.name} {where}")
            return True if verdict.compared else None
        expected, observed = findings.answers(bench, case.structure, verdict.failure)
        click.echo(f"FAIL {key(bench, prop, verdict.failure)} {where}")
        click.echo("  call     " + bench.spelled(case.structure).replace("\n", "\n" + " " * 11))
        click.echo(f"  inputs   {findings.describe_inputs(bench, case.structure)}")
        click.echo(f"  expected {expected}\n  observed {observed}")
        return False
