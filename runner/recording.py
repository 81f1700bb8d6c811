"""Gathers finished units of work into the record of a run, and their files into its folder."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ..properties.confirming import Defect
from ..properties.registry import PROPERTIES
from ..properties.search import Done
from ..reports import findings
from ..reports.record import Finding, Fixed, Gpu, Met, Report, TargetRecord, rank
from . import output
from .baseline import Baseline
from .machine import describe_machine
from .settings import Settings


def empty_report(settings: Settings, command: list[str]) -> Report:
    return Report(
        complete=False,
        opconform=version("opconform"),
        profile=settings.profile,
        seed=settings.seed,
        preload=settings.preload_path,
        seconds=0,
        results=[],
        findings=[],
        command=command,
        machine=describe_machine(),
        baseline=settings.baseline,
        strict=settings.strict,
    )


def target_record(done: Done) -> TargetRecord:
    target = done.unit.subject.target
    gpu = Gpu(**done.gpu, precision="tf32" if target.tf32 else "full") if done.gpu else None
    return TargetRecord(
        target.framework, done.version, target.mode, target.device, target.name, gpu
    )


class Recorder:
    def __init__(self, report: Report, baseline: Baseline, folder: Path) -> None:
        self._report, self._baseline, self._folder = report, baseline, folder
        # By key, target and whether they are new.
        self._filed: dict[object, tuple[Finding, Done, Defect]] = {}
        self._met: list[Met] = []

    @property
    def filed(self) -> list[tuple[Finding, Done, Defect]]:
        return list(self._filed.values())

    def add(self, done: Done) -> None:
        report, target, tally = self._report, target_record(done), done.tally
        self._met += [
            Met(
                key=group.key,
                target=target,
                status="known" if group.known else "new",
                failing_traits=sorted(map(findings.traits_line, group.traits)),
                depends_on_values=group.depends_on_values,
            )
            for group in done.groups
        ]
        for defect in done.defects:
            self._file(done, target, defect)
        report.findings = [finding for finding, _, _ in self._filed.values()]
        report.fixed += [
            Fixed(key=entry.key, target=target, reason=entry.reason, witness=name)
            for entry, name in done.fixed
        ]
        # An api may have no invalid call in its domain.
        if tally.compared or tally.unsupported or tally.undecided:
            result = findings.result(done, target)
            report.results.append(result)
            report.lost += self._baseline.lost(result, report.profile)

    def _file(self, done: Done, target: TargetRecord, defect: Defect) -> None:
        # Several properties may meet one failure of the plain call. The first of them keeps it.
        place, order = (
            (defect.group.key, target, defect.group.known is None),
            [*PROPERTIES.values()],
        )
        earlier = self._filed.get(place)
        if earlier is None or order.index(done.unit.prop) < order.index(earlier[1].unit.prop):
            finding, files = findings.file(done.unit.subject, target, defect)
            for name, contents in files.items():
                output.write(self._folder / name, contents)
            self._filed[place] = finding, done, defect

    def finish(self, targets: list[str]) -> None:
        complete_findings(self._report.findings, self._met)
        put_in_order(self._report, targets)
        if shard := self._report.shard:
            shard.met = sorted(self._met, key=str)
            shard.found_by = dict(sorted((f.case, d.unit.prop.name) for f, d, _ in self.filed))


def complete_findings(filed: Sequence[Finding], met: Sequence[Met]) -> None:
    """Gives each finding the traits of all the failures of its key."""
    by_place = {(finding.key, finding.target, finding.status): finding for finding in filed}
    for failures in met:
        if finding := by_place.get((failures.key, failures.target, failures.status)):
            finding.failing_traits = sorted({*finding.failing_traits, *failures.failing_traits})
            finding.depends_on_values |= failures.depends_on_values


def put_in_order(report: Report, targets: list[str]) -> None:
    """So that no order depends on timing."""
    ranks = {target: position for position, target in enumerate(targets)}
    report.results.sort(key=lambda r: (ranks.get(str(r.target), -1), r.op, r.api, r.property))
    report.findings.sort(key=rank)
    report.fixed.sort(key=lambda fixed: (fixed.key, str(fixed.target), fixed.witness))
    report.lost.sort(key=lambda lost: (lost.op, lost.api, lost.property, str(lost.target)))
