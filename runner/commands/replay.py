"""Runs a stored case again, on its own target or on another."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click

from ...adapters.targets import Target, is_namespace, parse_target
from ...adapters.workers.supervision import Supervisor
from ...properties import any_case, case_files
from ...properties.case_files import StoredCase
from ...properties.cases.case import Case
from ...properties.cases.verdicts import Verdict
from ...properties.judging.executor import Executor
from ...properties.judging.retargeting import spellings
from ...properties.judging.values import VALUES
from ...properties.programs.files import StoredProgram
from ...properties.programs.judging import Failing, Judge
from ...properties.programs.program import PROGRAM
from ...properties.programs.source import Source
from ...properties.search.confirming import CONFIRMING_RUNS
from ...properties.search.failures import key
from ...reports import findings, program_findings
from ...reports.plain_text import printable_line
from ..errors import CLEAN, FINDINGS, Misuse, Untrusted
from ..planning.environments import environment_for
from ..planning.settings import Settings


class Replayed(NamedTuple):
    """What became of a case in one api."""

    # As op/api/property.
    name: str
    verdict: Verdict
    # For a failure, its key and what to say of it.
    key: str = ""
    lines: dict[str, str] = {}


class Replay:
    """A case file, spelled for the target that it is to run on."""

    def __init__(
        self, path: Path, wanted: str | None, settings: Settings, timeout: float | None
    ) -> None:
        self.stored = stored = any_case.load(path)
        own = stored.target
        if wanted is None and own.name is not None and own.name not in settings.named:
            raise Misuse(
                printable_line(
                    f"{path} was found on the target {own.name}, which the configuration does not "
                    "name. Choose one with --target"
                )
            )
        if wanted is None and is_namespace(own.framework) and str(own) not in settings.targets:
            # A case may come from elsewhere, so it never chooses a module to import.
            raise Misuse(f"{path} was found on {own}. To run it there, pass --target {own}")
        environment = environment_for(settings, wanted := wanted or str(own))
        try:
            framework, mode, device = parse_target(settings.spelled_out(wanted))
        except ValueError as error:
            raise Misuse(str(error)) from None
        mode = mode or (own.mode if framework == own.framework else "eager")
        self.environment = replace(environment, tf32=own.tf32)
        self.target = self.environment.target(framework, mode, device)
        if framework != own.framework and own.name is not None and wanted == str(own):
            raise Misuse(f"{path} is about {own.framework}, and {own.name} is now {framework}")
        self.timeout = timeout or stored.timeout or settings.timeout
        if isinstance(stored, StoredProgram):
            self._require_program(path, stored)
        elif not list(spellings(stored.subject, stored.prop, stored.case, self.target)):
            raise Misuse(
                f"{path} lies outside the domain of every api of {stored.subject.op.name} "
                f"on {self.target}"
            )

    def _require_program(self, path: Path, stored: StoredProgram) -> None:
        if self.target.framework != stored.target.framework or not self.target.mode_spec.stages:
            raise Misuse(
                f"{path} is a program for {stored.target}, and cannot run on {self.target}"
            )
        try:
            stored.evaluated(self.target)
        except ValueError as error:
            raise Misuse(printable_line(f"{path}: {error}")) from None

    def judge(self, target: Target, supervisor: Supervisor) -> list[Replayed]:
        """`target` is its own, perhaps in another environment."""
        if isinstance(stored := self.stored, StoredProgram):
            return [self._program(stored, Judge(target, supervisor))]
        return [
            self._call(stored, Executor(subject.binding, target, supervisor), case)
            for subject, case in spellings(stored.subject, stored.prop, stored.case, target)
        ]

    def _verdict(self, supervisor: Supervisor, judge: Callable[[], Verdict]) -> Verdict:
        """Of several failures, the one with the case's own symptom comes first."""
        for _ in range(CONFIRMING_RUNS if self.stored.flaky else 1):
            supervisor.refresh()
            if (verdict := judge()).all_failures:
                break
        failures = sorted(verdict.failures, key=lambda f: f.symptom != self.stored.symptom)
        return replace(verdict, failures=tuple(failures))

    def _call(self, stored: StoredCase, executor: Executor, case: Case) -> Replayed:
        verdict = self._verdict(executor.supervisor, lambda: stored.prop.judge(executor, case))
        name, prop = f"{executor.op.name}/{executor.binding.api}/{stored.prop.name}", stored.prop
        failure, shown = verdict.failure, case
        if failure is None and verdict.plain:
            prop, (shown, failure) = VALUES, verdict.plain[0]
        if failure is None:
            return Replayed(name, verdict)
        expected, observed = findings.answers(executor, shown.structure, failure)
        lines = {
            "call": executor.spelled(shown.structure),
            "inputs": findings.describe_inputs(executor, shown.structure),
            "expected": expected,
            "observed": observed,
        }
        return Replayed(name, verdict, key(executor, prop, failure), lines)

    def _program(self, stored: StoredProgram, judge: Judge) -> Replayed:
        evaluated = stored.evaluated(judge.target)
        verdict = self._verdict(judge.supervisor, lambda: judge.alone(evaluated, judge.whole))
        name = f"{PROGRAM}/{stored.program.name}/{stored.prop}"
        if verdict.failure is None:
            return Replayed(name, verdict)
        failing = Failing(evaluated, verdict.failure)
        lines = {
            "program": str(Source(judge.target, [evaluated]).call),
            "inputs": program_findings.describe_inputs(evaluated),
            "problem": verdict.failure.message,
        }
        return Replayed(name, verdict, failing.key, lines)

    def _other_conditions(self, version: str) -> str:
        """How this run differs from the one that found the case."""
        stored, own, found = self.stored, self.stored.target, []
        if stored.version is None:
            return " (the case does not say which release or preload found it)"
        if (str(own), stored.version) != (str(self.target), version):
            found.append(f"on {own} {stored.version}")
        preload = case_files.preload_digest(self.target.preload)
        if stored.preload is None and preload is not None:
            found.append("without a preload")
        elif stored.preload != preload:
            found.append("with another preload" if preload else "with a preload, and now has none")
        return printable_line(f" (it was found {' '.join(found)})") if found else ""

    def run(self) -> int:
        self.environment.require([self.target.framework])
        with closing(Supervisor(self.timeout)) as supervisor:
            results = self.judge(self.target, supervisor)
            version = supervisor.facts["version"]
        where = f"on {self.target} {version}{self._other_conditions(version)}"
        for name, verdict, failing_key, lines in results:
            unjudged = "UNSUPPORTED" if verdict.unsupported else "UNDECIDED"
            state = "FAIL" if failing_key else "PASS" if verdict.compared else unjudged
            click.echo(f"{state} {failing_key or name} {where}")
            for label, text in lines.items():
                click.echo(f"  {label:<9}" + text.replace("\n", "\n" + " " * 11))
        if any(result.key for result in results):
            return FINDINGS
        if not any(result.verdict.compared for result in results):
            raise Untrusted("nothing was compared")
        return CLEAN
