"""Gathers finished units of work into the record of a run, and their files into its folder."""

from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

from ..properties.confirming import Defect
from ..properties.registry import PROPERTIES
from ..properties.search import Done
from ..properties.sightings import Group
from ..reports import findings
from ..reports.record import Finding, Fixed, Report, TargetRecord, rank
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


class Recorder:
    def __init__(self, report: Report, baseline: Baseline, folder: Path) -> None:
        self._report, self._baseline, self._folder = report, baseline, folder
        # By key, target and whether they are new.
        self._filed: dict[object, tuple[Finding, Done, Defect]] = {}
        self._groups: dict[object, list[Group]] = defaultdict(list)

    @property
    def filed(self) -> list[tuple[Finding, Done, Defect]]:
        return list(self._filed.values())

    def add(self, done: Done) -> None:
        report, home, tally = self._report, done.unit.subject.target, done.tally
        target = TargetRecord(home.framework, done.version, home.mode, home.device, home.name)
        for group in done.groups:
            self._groups[group.key, target, group.known is None].append(group)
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
        """Complete the findings, and sort all so that no order depends on timing."""
        for place, (finding, _, _) in self._filed.items():
            groups = self._groups[place]
            lines = {findings.traits_line(words) for group in groups for words in group.traits}
            finding.failing_traits = sorted(lines.union(finding.failing_traits))
            finding.depends_on_values = any(group.depends_on_values for group in groups)
        report = self._report
        report.results.sort(key=lambda r: (targets.index(str(r.target)), r.op, r.api, r.property))
        report.findings.sort(key=rank)
        report.fixed.sort(key=lambda fixed: (fixed.key, str(fixed.target), fixed.witness))
        report.lost.sort(key=lambda lost: (lost.op, lost.api, lost.property, str(lost.target)))
