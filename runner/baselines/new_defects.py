"""Defects for the failures that the baseline does not cover yet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from packaging.version import Version

from ...adapters.devices import split_device
from ...adapters.targets import BACKENDS, Target, release, require_known
from ...properties.cases.severity import worst
from ...properties.cases.subject import Subject
from ...properties.cases.traits import (
    ERROR_WORDS,
    EXTREME_WORD,
    FAILURE_WORDS,
    VALUE_WORDS,
    Traits,
    about,
)
from ...properties.cases.verdicts import OF_A_LATER_CALL
from ...properties.programs.blocks import PROGRAMS
from ...properties.search.known import holds
from ...reports.defects import free_id, split_key
from ...reports.record import Finding, Report
from ..output.machine import processor_name
from . import scopes
from .baseline import Baseline
from .cells import Cell, rules_of
from .format2 import Defect, Witness
from .retiring import WitnessOf

_ENOUGH_WITNESSES = 6


class _Place(NamedTuple):
    key: str
    mode: str
    device: str


@dataclass
class _Evidence:
    """What the reports hold on some places."""

    places: set[_Place] = field(default_factory=set)
    failing: set[Traits] = field(default_factory=set)
    passing: list[Traits] = field(default_factory=list)
    # Whether a pass proves little, since the failure comes and goes.
    is_chancy: bool = False

    def __add__(self, other: "_Evidence") -> "_Evidence":
        return _Evidence(
            self.places | other.places,
            self.failing | other.failing,
            self.passing + other.passing,
            self.is_chancy or other.is_chancy,
        )

    def scope(self) -> tuple[list[scopes.Box], int]:
        """The boxes, and how many passing cases they hold."""
        passing = scopes.Cases(self.passing)
        structures = {_structure(case) for case in self.failing}
        boxes = (scopes.chancy_scope if self.is_chancy else scopes.steady_scope)(
            structures, passing
        )
        return [self._with_values(box) for box in boxes], passing.inside(*boxes)

    def _with_values(self, box: scopes.Box) -> scopes.Box:
        """A defect that plain values show is also there when, by luck, only others do."""
        inside = [c for c in self.failing if holds(tuple(box.values()), _structure(c))]
        plainest = min(next((i for i, w in enumerate(VALUE_WORDS) if w in c), 0) for c in inside)
        if plainest:
            box = {**box, "values:": frozenset(VALUE_WORDS[plainest:])}
        if plainest < 2 and all(EXTREME_WORD in case for case in inside):
            box = {**box, "scale:": frozenset([EXTREME_WORD])}
        if all("error:tiny" in case for case in inside):
            # Other values may make the error somewhat larger.
            box = {**box, "error:": frozenset(ERROR_WORDS)}
        return box


def _structure(case: Traits) -> Traits:
    """The constraint or derivative that a case is about is in its key, and no part of a scope."""
    return case.difference(FAILURE_WORDS, about(case))


def new_defects(
    reports: Sequence[Report], baseline: Baseline, witness_of: WitnessOf
) -> Iterator[Defect]:
    by_cause: dict[tuple[str, str, str], list[tuple[Finding, Report]]] = defaultdict(list)
    passed: dict[object, set[str]] = defaultdict(set)
    for report in reports:
        for finding in report.findings:
            if _uncovered(finding, baseline):
                cause = finding.defect, finding.target.framework, finding.target.name or ""
                by_cause[cause].append((finding, report))
        for result in report.results:
            passed[result.op, result.api, result.property, result.target].update(
                result.passing_traits
            )
    taken = {defect.id for defect in baseline.defects}
    for _, own in sorted(by_cause.items()):
        findings = [finding for finding, _ in own]
        evidence = [
            _evidence(f, baseline, passed[f.op, f.api, f.property, f.target]) for f in findings
        ]
        first, processor = findings[0], processor_name(own[0][1].machine)
        taken.add(name := free_id(first.defect, taken))
        yield Defect(
            id=name,
            reason=first.reason
            or f"Not triaged. With {first.inputs or first.call}: {first.message}",
            link=first.link,
            severity=worst(finding.severity for finding in findings),
            framework=first.target.framework,
            name=first.target.name,
            rules=rules_of(
                {cell for x in _joined(evidence) for cell in _cells(x, findings, processor)}
            ),
            witnesses=_witnesses(findings, witness_of),
        )


def _subject(finding: Finding) -> Subject:
    target = finding.target
    require_known(target.framework, BACKENDS, "framework")
    bindings = {f"{x.op}/{x.api}": x for x in BACKENDS[target.framework].bindings}
    api = split_key(finding.key)[0]
    if finding.apis:
        bindings[api] = PROGRAMS
    require_known(api, bindings, "op/api")
    return Subject(
        bindings[api], Target(target.framework, target.mode, target.device, name=target.name)
    )


def _uncovered(finding: Finding, baseline: Baseline) -> set[Traits]:
    subject, version = _subject(finding), finding.target.version
    cases = (frozenset(line.split()) for line in finding.failing_traits)
    return {case for case in cases if not baseline.known_for(subject, version, finding.key, case)}


def _evidence(finding: Finding, baseline: Baseline, passed: set[str]) -> _Evidence:
    device, failing = split_device(finding.target.device)[0], _uncovered(finding, baseline)
    subjects, failed = set(map(about, failing)), set(map(_structure, failing))
    cases = (frozenset(line.split()) for line in sorted(passed))
    passing = [case for case in cases if about(case) in subjects and _structure(case) not in failed]
    places = {_Place(finding.key, finding.target.mode, device)}
    for other in finding.also_fails:
        # A wrong value behind a wrong derivative has other traits, and needs a finding of its own.
        if split_key(other.key)[1] == split_key(finding.key)[1]:
            places.add(_Place(other.key, other.mode, device))
            failing.add(frozenset(other.traits.split()))
    return _Evidence(places, failing, passing, finding.depends_on_values or finding.flaky)


def _joined(parts: Sequence[_Evidence]) -> list[_Evidence]:
    """All that is known of one place goes together. Places share a scope if it is then no wider."""
    by_place: list[_Evidence] = []
    for part in parts:
        same = [group for group in by_place if group.places == part.places]
        by_place = [group for group in by_place if group not in same] + [sum(same, part)]
    groups: list[_Evidence] = []
    for part in by_place:
        for index, group in enumerate(groups):
            is_alike = _kinds(group) == _kinds(part)
            if is_alike and (group + part).scope()[1] <= group.scope()[1] + part.scope()[1]:
                groups[index] += part
                break
        else:
            groups.append(part)
    return groups


def _kinds(evidence: _Evidence) -> set[tuple[str, ...]]:
    """Only the cases of one op, property and symptom are described by the same words."""
    return {(place.key.split("/")[0], *place.key.split("/")[2:4]) for place in evidence.places}


def _cells(evidence: _Evidence, findings: Sequence[Finding], processor: str) -> Iterator[Cell]:
    lines, first = scopes.spelled(evidence.scope()[0]), findings[0]
    is_users = _subject(first).binding.is_users
    oldest = min((release(finding.target.version) for finding in findings), key=Version)
    for key, mode, device in evidence.places:
        api, symptom = split_key(key)
        # Damage shows only now and then, so the calls that seem to pass tell nothing.
        for line in [""] if key.endswith(OF_A_LATER_CALL) else lines:
            yield Cell(
                api,
                symptom,
                mode,
                line,
                device,
                # No upper limit, or an upgrade would make every known failure new.
                versions="" if is_users else f">={oldest}",
                flaky=any(f.flaky and (f.key, f.target.mode) == (key, mode) for f in findings),
                processor=processor if _may_depend_on_processor(key, evidence, is_users) else "",
            )


def _may_depend_on_processor(key: str, evidence: _Evidence, is_users: bool) -> bool:
    """Rounding does, and so does a framework's wrong number that plain values do not show."""
    symptom = key.split("/")[3]
    if symptom == "wrong-values" and not is_users:
        return not any(VALUE_WORDS[0] in case for case in evidence.failing)
    return symptom == "imprecise"


def _witnesses(findings: Sequence[Finding], witness_of: WitnessOf) -> list[Witness]:
    """One for each api, mode and symptom that was reported, and a few for their combinations."""
    by_place: dict[tuple[str, ...], Witness] = {}
    for finding in sorted(findings, key=lambda f: (f.flaky, len(witness_of(f).case), f.key)):
        by_place.setdefault((*split_key(finding.key), finding.target.mode), witness_of(finding))
    chosen, shown = list[Witness](), set[str]()
    while by_place:
        place = max(by_place, key=lambda place: len(set(place) - shown))
        if shown.issuperset(place) and len(chosen) >= _ENOUGH_WITNESSES:
            break
        shown.update(place)
        chosen.append(by_place.pop(place))
    return chosen
