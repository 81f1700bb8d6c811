"""Takes up the findings that a stopped hunt had not yet shrunk, confirmed or triaged."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...adapters.workers.supervision import Supervisor
from ...properties import any_case
from ...properties.case_files import StoredCase
from ...properties.cases.subject import Subject
from ...properties.cases.verdicts import Failure
from ...properties.judging.executor import Executor
from ...properties.programs.blocks import PROGRAMS
from ...properties.programs.files import StoredProgram
from ...properties.programs.judging import Judge
from ...properties.search.failures import FailureGroup, key
from ...properties.search.shrinking import FailingCase
from ...properties.search.units import Unit
from ...properties.stored_files import BadFile
from ...reports.loading import file_beside
from ..jobs.process import Job
from .state_files import SavedFinding


def with_units(
    all_saved: Sequence[SavedFinding], units: Sequence[Unit]
) -> Iterator[tuple[SavedFinding, Unit]]:
    """Each with a unit of its api and target."""
    by_place = {
        (binding.op, binding.api, str(unit.subject.target)): (binding, unit)
        for unit in units
        for binding in (unit.subject.binding, *unit.bindings)
    }
    for saved in all_saved:
        finding = saved.finding
        api = PROGRAMS.api if finding.apis else finding.api
        if found := by_place.get((finding.op, api, str(finding.target))):
            binding, unit = found
            unit = replace(unit, subject=Subject(binding, unit.subject.target))
            yield saved, unit


def replays(
    all_saved: Sequence[SavedFinding], units: Sequence[Unit], out: Path, say: Callable[[str], None]
) -> Iterator[tuple[SavedFinding, Job, Unit]]:
    """For each, a job that gives its failing case, or None if the case no longer fails so."""
    for saved, unit in with_units(all_saved, units):
        finding = saved.finding
        try:
            stored = any_case.load(file_beside(out, finding.case))
        except BadFile as error:
            say(f"Leaving {finding.key} as it is: {error}")
            continue
        function = _program_again if isinstance(stored, StoredProgram) else _judge_again
        yield saved, Job(unit.subject.target, function, (unit.subject, stored, saved)), unit


def _program_again(
    supervisor: Supervisor, subject: Subject, stored: StoredProgram, saved: SavedFinding
) -> Failure | None:
    judge = Judge(subject.target, supervisor)
    return judge.alone(stored.evaluated(subject.target), judge.whole).failure


def _judge_again(
    supervisor: Supervisor, subject: Subject, stored: StoredCase, saved: SavedFinding
) -> FailingCase | None:
    case = stored.case
    verdict = stored.prop.judge(Executor(subject.binding, subject.target, supervisor), case)
    alike = (f for f in verdict.failures if key(subject, stored.prop, f) == saved.finding.key)
    if (failure := next(alike, None)) is None:
        return None
    origin = None if saved.origin is None else saved.origin.in_form(case.structure.form)
    return FailingCase(stored.prop, origin, case, failure)


def as_group(saved: SavedFinding, failing: FailingCase) -> FailureGroup:
    seen = [(failing.case.structure, failing.failure.message)]
    return FailureGroup(saved.finding.key, failing, None, seen)
