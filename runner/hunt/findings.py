"""What a hunt has compared and found. A finding is on the disk before anything else is done."""

import sys
from functools import partial
from pathlib import Path

import msgspec

from ...adapters.targets import Target
from ...properties.cases.subject import Subject
from ...properties.cases.traits import Traits
from ...properties.programs.blocks import PROGRAMS
from ...properties.search.confirming import ConfirmedFailure, unconfirmed
from ...properties.search.failures import FailureGroup
from ...properties.search.units import UnitResult
from ...reports import findings
from ...reports.coverage import telling_lines
from ...reports.defects import known_id
from ...reports.record import Report, Result, TargetRecord
from ..baselines.baseline import Baseline
from ..output import writing
from ..output.recording import Found, filed, fixed_witnesses, judged_culprits, target_record
from .state import State, StateFolder
from .state_files import SavedFinding, SavedOrigin

# Enough for `baseline update` to work out a scope, and a limit to what a long hunt holds.
_MOST_TRAIT_LINES = 200
_MOST_UNSUPPORTED_LINES = 1000


# A finding's key, its target, and the baseline's id for it if it is known.
_Place = tuple[str, str, str | None]


def _place(saved: SavedFinding) -> _Place:
    finding = saved.finding
    return finding.key, str(finding.target), known_id(finding)


class FindingStore:
    def __init__(
        self, folder: StateFolder, state: State, report: Report, baseline: Baseline, timeout: float
    ) -> None:
        self._folder, self._state, self._timeout = folder, state, timeout
        self._report, self._baseline = report, baseline
        self.saved = {_place(saved): saved for saved in folder.saved_findings()}
        self._results = {(r.op, r.api, r.property, r.target): r for r in state.results}
        self._lost = {place: baseline.lost(r, report) for place, r in self._results.items()}
        self._unwritten = writing.Unwritten(folder.out)
        self._unsaved: set[_Place] = set()
        # The hangs that were withdrawn once.
        self._doubted: set[_Place] = set()
        # Unconfirmed findings of a stopped hunt that did not repeat. A new sighting replaces one.
        self._stale: set[_Place] = set()

    def has_run(self, target: Target) -> bool:
        return any(str(result.target) == str(target) for result in self._results.values())

    def had(self, subject: Subject) -> frozenset[str]:
        """The keys of the new findings."""
        api = "" if subject.binding is PROGRAMS else f"{subject.binding.api}/"
        start, target = f"{subject.op.name}/{api}", str(subject.target)
        return frozenset(
            key
            for key, where, known in self.saved.keys() - self._stale
            if where == target and key.startswith(start) and known is None
        )

    def add(self, done: UnitResult, structures: int) -> list[tuple[SavedFinding, FailureGroup]]:
        """`structures` counts those that were not compared before. Gives the first sightings."""
        target = target_record(done.unit.subject.target, done.version, done.gpu)
        tally, first = done.tally, []
        if tally.compared or tally.unsupported or tally.undecided or tally.avoided:
            result = findings.result(done, target)
            result.structures = structures
            _share_words(result)
            place = result.op, result.api, result.property, target
            earlier = self._results.get(place)
            self._results[place] = result if earlier is None else _summed(earlier, result)
            self._lost[place] = self._baseline.lost(self._results[place], self._report)
        self._state.fixed += fixed_witnesses(done, target, self._report)
        for subject, its_target, confirmed in judged_culprits(done, self._baseline):
            self._add_traits(self._add_refined(subject, its_target, confirmed), confirmed.group)
        for found in done.programs:
            finding = self._add_refined(done.unit.subject, target, found).finding
            finding.failing_traits = _joined(finding.failing_traits, _lines(found.traits))
        for group in done.groups:
            seen = group.key, str(target), group.known_id
            if seen not in self._stale and (saved := self.saved.get(seen)):
                findings.extend(saved.finding, done.unit.subject, group)
            else:
                self._stale.discard(seen)
                saved = self._open(done.unit.subject, target, unconfirmed(group, self._timeout))
                first.append((saved, group))
            self._add_traits(saved, group)
        if first or done.culprits or done.programs:
            self.save_findings()
        return first

    def _add_refined(self, subject: Subject, target: TargetRecord, found: Found) -> SavedFinding:
        """For a failure that its own round has shrunk and confirmed."""
        if saved := self.saved.get((found.key, str(target), found.known_id)):
            saved.finding.failing_structures += 1
        else:
            saved = self._open(subject, target, found)
            saved.is_triaged = True
        self.changed(saved)
        return saved

    def _open(self, subject: Subject, target: TargetRecord, found: Found) -> SavedFinding:
        origin = found.failing.origin if isinstance(found, ConfirmedFailure) else None
        if stale := self.saved.get((found.key, str(target), found.known_id)):
            stem = Path(stale.finding.case).stem
        else:
            stem = writing.free_stem(
                findings.file_stem(found, target), partial(self._is_taken, found)
            )
        finding, files = filed(subject, target, found, self._folder.out, stem)
        saved = SavedFinding(
            finding=finding, origin=None if origin is None else SavedOrigin.of(origin)
        )
        self.saved[_place(saved)] = saved
        self._unwritten.files |= files
        return saved

    def _is_taken(self, found: Found, stem: str) -> bool:
        """An earlier run's case may be confirmed and shrunk, unless it is of a known failure."""
        name = f"cases/{stem}.json"
        if any(saved.finding.case == name for saved in self.saved.values()):
            return True
        return found.known_id is None and (self._folder.out / name).exists()

    def _add_traits(self, saved: SavedFinding, group: FailureGroup) -> None:
        finding = saved.finding
        finding.failing_traits = _joined(finding.failing_traits, _lines(group.traits))
        finding.depends_on_values |= group.depends_on_values
        self._unsaved.add(_place(saved))

    def confirm(
        self,
        saved: SavedFinding,
        subject: Subject,
        confirmed: ConfirmedFailure,
        passing: set[Traits],
    ) -> bool:
        """Gives whether the finding stands.

        As in `check`, only a single stall that no fresh worker repeats is withdrawn.
        """
        old = saved.finding
        result = self._results.get((old.op, old.api, old.property, old.target))
        if confirmed.is_stall and not self._has_recurred(saved):
            self._withdraw(saved)
            if result is not None:
                result.undecided += 1
            return False
        new, files = findings.file(
            subject, old.target, confirmed, self._folder.out, Path(old.case).stem
        )
        shrunk = confirmed.failing.case.structure
        saved.finding = msgspec.structs.replace(
            new,
            failing_structures=old.failing_structures,
            failing_forms=sorted({*old.failing_forms, shrunk.form.name}),
            failing_dtypes=sorted({*old.failing_dtypes, subject.op.element_type(shrunk.call)}),
            failing_traits=sorted({*new.failing_traits, *old.failing_traits}),
            depends_on_values=old.depends_on_values,
            others=old.others or new.others,
        )
        saved.origin = None
        self._add_traits(saved, confirmed.group)
        if result is not None:
            result.passing_traits = sorted({*result.passing_traits, *_lines(passing)})
        self._unwritten.files |= files
        self.save_findings()
        return True

    def doubt(self, saved: SavedFinding) -> None:
        """For an unconfirmed finding that did not repeat on resuming."""
        if saved.finding.symptom == "timeout" and not self._has_recurred(saved):
            self._withdraw(saved)
        else:
            self._stale.add(_place(saved))

    def _has_recurred(self, saved: SavedFinding) -> bool:
        return saved.finding.failing_structures > 1 or _place(saved) in self._doubted

    def _withdraw(self, saved: SavedFinding) -> None:
        self._doubted.add(_place(saved))
        del self.saved[_place(saved)]
        self._folder.remove_finding(saved)

    def changed(self, saved: SavedFinding) -> None:
        self._unsaved.add(_place(saved))

    def save_findings(self) -> None:
        """What cannot be written stays in hand, for another try."""
        self._unwritten.flush()
        for place in list(self._unsaved):
            if place in self.saved:
                self._folder.save_finding(self.saved[place])
            self._unsaved.remove(place)

    def fill_in(self) -> None:
        report = self._report
        report.lost = [lost for own in self._lost.values() for lost in own]
        report.results = self._state.results = list(self._results.values())
        report.findings = [saved.finding for saved in self.saved.values()]
        report.fixed = self._state.fixed = list({str(f): f for f in self._state.fixed}.values())


def _share_words(result: Result) -> None:
    """Each round's answer brings its own copies of words and lines that others have."""
    for name in Result.__struct_fields__:
        if isinstance(words := getattr(result, name), list):
            setattr(result, name, list(map(sys.intern, words)))


def _lines(cases: set[Traits]) -> list[str]:
    return sorted(sys.intern(findings.traits_line(case)) for case in cases)


def _joined(earlier: list[str], later: list[str]) -> list[str]:
    room = max(_MOST_TRAIT_LINES - len(earlier), 0)
    return sorted([*earlier, *sorted({*later} - {*earlier})[:room]])


def _summed(earlier: Result, later: Result) -> Result:
    changes: dict[str, object] = {}
    for name in Result.__struct_fields__:
        one, other = getattr(earlier, name), getattr(later, name)
        if type(one) is int:
            changes[name] = one + other
        elif isinstance(one, list):
            changes[name] = _joined(one, other)
        elif name in ("decided", "vague"):
            changes[name] = {key: one.get(key, 0) + other.get(key, 0) for key in one | other}
        elif isinstance(one, dict):
            changes[name] = {key: max(one.get(key, 0), other.get(key, 0)) for key in one | other}
    summed = msgspec.structs.replace(earlier, **changes)
    lines = earlier.unsupported_traits + later.unsupported_traits
    summed.unsupported_traits = telling_lines(lines, summed.compared_traits)[
        :_MOST_UNSUPPORTED_LINES
    ]
    summed.apis = sorted({*earlier.apis, *later.apis})
    summed.unsupported_reason = earlier.unsupported_reason or later.unsupported_reason
    summed.undecided_reason = earlier.undecided_reason or later.undecided_reason
    return summed
