"""What a hunt has compared and found. A finding is on the disk before anything else is done."""

import msgspec

from ...adapters.targets import Target
from ...properties.bench import Subject, element_type
from ...properties.confirming import Defect
from ...properties.search import Done
from ...properties.sightings import Group
from ...properties.traits import Traits
from ...reports import findings
from ...reports.record import Fixed, Report, Result, TargetRecord
from .. import output
from ..recording import target_record
from .state import Entry, State, StateFolder, Trail

# Enough for `baseline update` to work out a scope, and a limit to what a long hunt holds.
_MOST_TRAIT_LINES = 200


def _place(entry: Entry) -> tuple[str, str, bool]:
    finding = entry.finding
    return finding.key, str(finding.target), finding.status == "new"


class Casebook:
    def __init__(self, folder: StateFolder, state: State, timeout: float) -> None:
        self._folder, self._state, self._timeout = folder, state, timeout
        self.entries = {_place(entry): entry for entry in folder.entries()}
        self._results = {(r.op, r.api, r.property, r.target): r for r in state.results}
        self._unwritten: dict[str, bytes] = {}
        self._unsaved: set[tuple[str, str, bool]] = set()
        # The findings that a fresh worker once failed to repeat.
        self._doubted: set[tuple[str, str, bool]] = set()
        # Unconfirmed findings of a stopped hunt that did not repeat. A new sighting replaces one.
        self._stale: set[tuple[str, str, bool]] = set()

    def has_run(self, target: Target) -> bool:
        return any(str(result.target) == str(target) for result in self._results.values())

    def had(self, subject: Subject) -> frozenset[tuple[str, bool]]:
        start, target = f"{subject.op.name}/{subject.binding.api}/", str(subject.target)
        return frozenset(
            (key, is_new)
            for key, where, is_new in self.entries.keys() - self._stale
            if where == target and key.startswith(start)
        )

    def add(self, done: Done, structures: int) -> list[tuple[Entry, Group]]:
        """`structures` counts those that were not compared before. Gives the first sightings."""
        target, tally, first = target_record(done), done.tally, []
        if tally.compared or tally.unsupported or tally.undecided or tally.avoided:
            result = findings.result(done, target)
            result.structures = structures
            place = result.op, result.api, result.property, target
            earlier = self._results.get(place)
            self._results[place] = result if earlier is None else _summed(earlier, result)
        self._state.fixed += [
            Fixed(key=entry.key, target=target, reason=entry.reason, witness=name)
            for entry, name in done.fixed
        ]
        for group in done.groups:
            seen = group.key, str(target), group.known is None
            if seen not in self._stale and (entry := self.entries.get(seen)):
                findings.extend(entry.finding, done.unit.subject, group)
            else:
                self._stale.discard(seen)
                entry = self._open(done.unit.subject, target, group)
                first.append((entry, group))
            self._add_traits(entry, group)
        if first:
            self.save_findings()
        return first

    def _open(self, subject: Subject, target: TargetRecord, group: Group) -> Entry:
        witness, origin = group.witness, group.witness.origin
        timeout = self._timeout if witness.failure.symptom == "timeout" else None
        finding, files = findings.file(subject, target, Defect(group, witness, 0, 0, timeout))
        entry = Entry(finding=finding, trail=None if origin is None else Trail.of(origin))
        self.entries[_place(entry)] = entry
        self._unwritten |= files
        return entry

    def _add_traits(self, entry: Entry, group: Group) -> None:
        finding = entry.finding
        finding.failing_traits = _joined(finding.failing_traits, _lines(group.traits))
        finding.depends_on_values |= group.depends_on_values
        self._unsaved.add(_place(entry))

    def confirm(self, entry: Entry, subject: Subject, defect: Defect, passing: set[Traits]) -> bool:
        """Gives whether the finding stands.

        A failure that no fresh worker repeats may be due to anything that ran before it, so it is
        withdrawn, unless it has been seen before.
        """
        old, place = entry.finding, _place(entry)
        result = self._results.get((old.op, old.api, old.property, old.target))
        if not defect.failed_runs and (defect.timeout is not None or place not in self._doubted):
            self._withdraw(entry)
            if result is not None:
                result.undecided += 1
            return False
        new, files = findings.file(subject, old.target, defect)
        shrunk = defect.witness.case.structure
        entry.finding = msgspec.structs.replace(
            new,
            failing_structures=old.failing_structures,
            failing_forms=sorted({*old.failing_forms, shrunk.form.name}),
            failing_dtypes=sorted({*old.failing_dtypes, element_type(shrunk.call)}),
            failing_traits=sorted({*new.failing_traits, *old.failing_traits}),
            depends_on_values=old.depends_on_values,
            others=old.others or new.others,
        )
        entry.trail = None
        self._add_traits(entry, defect.group)
        if result is not None:
            result.passing_traits = sorted({*result.passing_traits, *_lines(passing)})
        self._unwritten |= files
        self.save_findings()
        return True

    def doubt(self, entry: Entry) -> None:
        """For an unconfirmed finding that did not repeat on resuming."""
        if entry.finding.symptom == "timeout":
            self._withdraw(entry)
        else:
            self._stale.add(_place(entry))

    def _withdraw(self, entry: Entry) -> None:
        self._doubted.add(_place(entry))
        del self.entries[_place(entry)]
        self._folder.remove_entry(entry)

    def changed(self, entry: Entry) -> None:
        self._unsaved.add(_place(entry))

    def save_findings(self) -> None:
        """What cannot be written stays in hand, for another try."""
        for name in list(self._unwritten):
            output.write(self._folder.out / name, self._unwritten[name])
            del self._unwritten[name]
        for place in list(self._unsaved):
            if place in self.entries:
                self._folder.save_entry(self.entries[place])
            self._unsaved.remove(place)

    def fill_in(self, report: Report) -> None:
        report.results = self._state.results = list(self._results.values())
        report.findings = [entry.finding for entry in self.entries.values()]
        report.fixed = self._state.fixed = list({str(f): f for f in self._state.fixed}.values())


def _lines(cases: set[Traits]) -> list[str]:
    return sorted(map(findings.traits_line, cases))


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
        elif isinstance(one, dict):
            changes[name] = {key: max(one.get(key, 0), other.get(key, 0)) for key in one | other}
    return msgspec.structs.replace(earlier, **changes)
