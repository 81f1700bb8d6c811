"""Gathers finished units of work into the record of a run, and their files into its folder."""

from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Literal, NamedTuple

from ...adapters.targets import Target
from ...adapters.variables import without_secrets
from ...properties.cases.subject import Subject
from ...properties.judging.registry import PROPERTIES
from ...properties.programs.failures import ProgramFailure
from ...properties.search.confirming import ConfirmedFailure
from ...properties.search.units import NewFailure, Unit, UnitResult
from ...reports import findings, program_findings
from ...reports.defects import name_defects, worst_defect_first
from ...reports.outcomes import Place, place_of
from ...reports.record import Finding, Fixed, Gpu, Met, Report, Selected, TargetRecord, Unreached
from ..baselines.baseline import Baseline
from ..planning.settings import Settings
from . import writing
from .machine import describe_machine, processor_name


def empty_report(settings: Settings, command: list[str], selection: Selected) -> Report:
    return Report(
        complete=False,
        opconform=version("opconform"),
        profile=settings.profile,
        seed=settings.seed,
        preload=settings.preload_path,
        seconds=0,
        results=[],
        findings=[],
        command=list(map(without_secrets, command)),
        machine=describe_machine(),
        baseline=settings.baseline,
        strict=settings.is_strict,
        fixed=[],
        lost=[],
        shard=None,
        selection=selection,
    )


def target_record(target: Target, version: str, gpu: dict[str, str] | None) -> TargetRecord:
    card = Gpu(**gpu, precision="tf32" if target.tf32 else "full") if gpu else None
    return TargetRecord(target.framework, version, target.mode, target.device, target.name, card)


def fixed_witnesses(done: UnitResult, target: TargetRecord, report: Report) -> list[Fixed]:
    processor = processor_name(report.machine)
    is_users = done.unit.subject.binding.is_users
    found = []
    for known, name in done.fixed:
        if known.processor is None:
            is_certain = is_users or known.symptom != "imprecise"
        else:
            is_certain = known.processor == processor
        found.append(
            Fixed(
                key=known.key,
                target=target,
                reason=known.reason,
                witness=name,
                is_certain=is_certain,
                defect=known.defect,
            )
        )
    return found


def judged_culprits(
    done: UnitResult, baseline: Baseline
) -> list[tuple[Subject, TargetRecord, ConfirmedFailure]]:
    """A unit knows only of its own api, so the baseline is asked about its culprits here."""
    found = []
    for subject, confirmed in done.culprits:
        group = confirmed.group
        group.known = baseline.known_for(subject, done.version, group.key, min(group.traits))
        found.append((subject, target_record(subject.target, done.version, done.gpu), confirmed))
    return found


def unreached(unit: Unit, cause: Literal["budget", "domain"]) -> Unreached:
    subject = unit.subject
    return Unreached(
        subject.op.name, subject.binding.api, unit.prop.name, str(subject.target), cause
    )


Found = ConfirmedFailure | ProgramFailure


def filed(
    subject: Subject, target: TargetRecord, found: Found, folder: Path, stem: str
) -> findings.Filed:
    if isinstance(found, ProgramFailure):
        return program_findings.file(subject.target, target, found, folder, stem)
    return findings.file(subject, target, found, folder, stem)


class Filed(NamedTuple):
    finding: Finding
    subject: Subject
    confirmed: Found
    # The property whose unit of work found it.
    found_by: str


# A finding's key, its target, and the baseline's id for it if it is known.
_Place = tuple[str, TargetRecord, str | None]


class Recorder:
    def __init__(self, report: Report, baseline: Baseline, folder: Path) -> None:
        self._report, self._baseline, self._folder = report, baseline, folder
        self._filed: dict[_Place, Filed] = {}
        # What units that are still at work have seen, in case they do not finish.
        self._unconfirmed: dict[_Place, Filed] = {}
        # Those whose unit has finished since. Their files go once the report no longer names them.
        self._settled: list[Finding] = []
        self._met: list[Met] = []
        self._seconds: dict[Place, float] = {}
        self._unwritten, self._saver = writing.Unwritten(folder), writing.Saver()

    @property
    def filed(self) -> list[Filed]:
        return list(self._filed.values())

    def note_new(self, seen: NewFailure) -> None:
        subject, found = seen.unit.subject, seen.confirmed
        target = target_record(subject.target, seen.version, seen.gpu)
        place = found.key, target, found.known_id
        if place not in self._filed and place not in self._unconfirmed:
            stem = f"{findings.file_stem(found, target)}-unconfirmed"
            finding = self._write(subject, target, seen.confirmed, stem)
            self._unconfirmed[place] = Filed(finding, subject, seen.confirmed, seen.unit.prop.name)
            self._list_findings()

    def add(self, done: UnitResult) -> None:
        report, tally, subject = self._report, done.tally, done.unit.subject
        target = target_record(subject.target, done.version, done.gpu)
        others = judged_culprits(done, self._baseline)
        groups = [(target, group) for group in done.groups]
        groups += [(its_target, confirmed.group) for _, its_target, confirmed in others]
        self._met += [
            Met(
                key=group.key,
                target=its_target,
                status="known" if group.known else "new",
                failing_traits=sorted(map(findings.traits_line, group.traits)),
                depends_on_values=group.depends_on_values,
                defect=group.known_id,
            )
            for its_target, group in groups
        ]
        own: list[Found] = [*done.confirmed_failures, *done.programs]
        for its_subject, its_target, confirmed in *((subject, target, x) for x in own), *others:
            self._file(its_subject, its_target, confirmed, done.unit.prop.name)
        for place, seen in list(self._unconfirmed.items()):
            is_of_this_unit = seen.subject == subject and seen.found_by == done.unit.prop.name
            if is_of_this_unit or place in self._filed:
                self._settled.append(self._unconfirmed.pop(place).finding)
        report.fixed += fixed_witnesses(done, target, report)
        if done.unit.budget and not done.turns:
            report.unreached.append(unreached(done.unit, "domain"))
        # An api may have no invalid call in its domain.
        if tally.compared or tally.unsupported or tally.undecided:
            result = findings.result(done, target)
            report.results.append(result)
            self._seconds[place_of(result)] = done.seconds
            report.lost += self._baseline.lost(result, report)
        self._list_findings()

    def _file(self, subject: Subject, target: TargetRecord, confirmed: Found, prop: str) -> None:
        # Several properties may meet one failure of the plain call. The first of them keeps it.
        place, order = (confirmed.key, target, confirmed.known_id), list(PROPERTIES)
        earlier = self._filed.get(place)
        if earlier is None or order.index(prop) < order.index(earlier.found_by):
            stem = writing.free_stem(findings.file_stem(confirmed, target), self._is_a_hunts)
            finding = self._write(subject, target, confirmed, stem)
            self._filed[place] = Filed(finding, subject, confirmed, prop)

    def _is_a_hunts(self, stem: str) -> bool:
        states = self._folder.glob("hunt-state*")
        return any((state / "findings" / f"{stem}.json").exists() for state in states)

    def _write(
        self, subject: Subject, target: TargetRecord, confirmed: Found, stem: str
    ) -> Finding:
        finding, files = filed(subject, target, confirmed, self._folder, stem)
        self._unwritten.files |= files
        self._saver.has_news |= finding.status == "new"
        return finding

    def _list_findings(self) -> None:
        self._report.findings = [x.finding for x in (self._unconfirmed | self._filed).values()]
        self._unwritten.flush()

    def keep_current(self) -> None:
        """So that a run that is killed outright leaves what it has found."""
        if self._saver.is_due:
            with self._saver.saving():
                name_defects(self._report.findings)
                writing.write_report(self._folder, self._report, self._seconds)

    def finish(self, targets: list[str], has_run_to_its_end: bool) -> None:
        """Writes the report."""
        if has_run_to_its_end:
            # News from a cluster may come after its unit's end.
            self._settled += [seen.finding for seen in self._unconfirmed.values()]
            self._unconfirmed.clear()
        self._list_findings()
        complete_findings(self._report.findings, self._met)
        put_in_order(self._report, targets)
        if shard := self._report.shard:
            shard.met = sorted(self._met, key=str)
            shard.found_by = dict(sorted((f.finding.case, f.found_by) for f in self.filed))
        writing.write_report(self._folder, self._report, self._seconds)
        for finding in self._settled:
            if all(finding.case != seen.finding.case for seen in self._unconfirmed.values()):
                (self._folder / finding.case).unlink(missing_ok=True)
                (self._folder / finding.repro).unlink(missing_ok=True)


def complete_findings(listed: Sequence[Finding], met: Sequence[Met]) -> None:
    """Gives each finding the traits of all the failures of its key."""
    by_place: dict[object, list[Finding]] = defaultdict(list)
    for finding in listed:
        by_place[finding.key, finding.target, finding.status].append(finding)
    for failures in met:
        for finding in by_place[failures.key, failures.target, failures.status]:
            if failures.defect in (None, finding.defect):
                finding.failing_traits = sorted({*finding.failing_traits, *failures.failing_traits})
                finding.depends_on_values |= failures.depends_on_values


def put_in_order(report: Report, targets: list[str]) -> None:
    """So that no order depends on timing."""
    ranks = {target: position for position, target in enumerate(targets)}
    report.results.sort(key=lambda r: (ranks.get(str(r.target), -1), r.op, r.api, r.property))
    name_defects(report.findings)
    report.findings = worst_defect_first(report.findings)
    report.unreached = sorted(set(report.unreached))
    report.fixed.sort(key=lambda fixed: (fixed.key, str(fixed.target), fixed.witness))
    report.lost.sort(key=lambda lost: (lost.op, lost.api, lost.property, str(lost.target)))
