"""Runs a stored case again, on its own target or on another."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click

from ..adapters.supervision import DEFAULT_TIMEOUT, Supervisor
from ..adapters.targets import Target, parse_target
from ..properties import case_files
from ..properties.bench import Bench, Subject
from ..properties.case_files import StoredCase
from ..properties.cases import Case
from ..properties.search import CONFIRMING_RUNS
from ..reports import findings
from .environments import Environment
from .errors import CLEAN, FINDINGS, Misuse, Untrusted


def replay(path: Path, wanted: str | None, environment: Environment, timeout: float | None) -> int:
    try:
        stored = case_files.load(path)
        own = stored.subject.target
        framework, mode, device = parse_target(wanted or str(own))
    except (case_files.BadCaseFile, ValueError) as error:
        raise Misuse(str(error)) from None
    mode = mode or (own.mode if framework == own.framework else "eager")
    target = environment.target(framework, mode, device)
    spellings = list(_spellings(stored, target))
    if not spellings:
        raise Misuse(
            f"{path} lies outside the domain of every api of {stored.subject.op.name} on {target}"
        )
    environment.require([framework])
    with closing(Supervisor(timeout or stored.timeout or DEFAULT_TIMEOUT)) as supervisor:
        results = [
            _judge(Bench(subject.binding, target, supervisor), stored, case)
            for subject, case in spellings
        ]
    if all(result is None for result in results):
        raise Untrusted("nothing was compared")
    return FINDINGS if False in results else CLEAN


def _spellings(stored: StoredCase, target: Target) -> Iterator[tuple[Subject, Case]]:
    """The case in its own form or, in another framework, in each api that can express it."""
    structure, binding = stored.case.structure, stored.subject.binding
    mapped = structure.staging.mapped or (0,) * len(stored.case.inputs)
    mapped = tuple(axis if axis in (None, *target.backend.mappable_axes) else 0 for axis in mapped)
    structure = structure.staged(mapped=mapped if target.mode == "vmap" else ())
    if (
        structure.staging.told
        and target.mode_spec.inference != stored.subject.target.mode_spec.inference
    ):
        return
    own = target.framework == stored.subject.target.framework
    for other in [binding] if own else target.backend.bindings:
        subject = Subject(other, target)
        if other.op != binding.op or not stored.prop.applies(subject):
            continue
        for form in stored.prop.forms(subject):
            if form.oracle != structure.form.oracle or (own and form != structure.form):
                continue
            spelled = replace(structure, form=form)
            valid = replace(spelled, call=structure.neighbour or structure.call, neighbour=None)
            if not subject.excludes(valid) and not subject.excludes(spelled):
                yield subject, replace(stored.case, structure=spelled)
                break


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
    click.echo(f"FAIL {findings.key(bench, stored.prop, verdict.failure)} {where}")
    click.echo("  call     " + bench.spelled(case.structure).replace("\n", "\n" + " " * 11))
    click.echo(f"  inputs   {findings.describe_inputs(bench, case.structure)}")
    click.echo(f"  expected {expected}\n  observed {observed}")
    return False
