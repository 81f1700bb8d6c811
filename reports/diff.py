"""What changed between two runs. docs/reports.md gives the rules and their reasons."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from rich.text import Text

from . import outcomes
from .outcomes import Check
from .plain_text import counted, printable_line
from .record import Finding, Report


class Kind(Enum):
    NEW = "New"
    UNCOVERED = "No longer covered"
    FIXED = "Fixed"
    ACCEPTED = "Known, and not seen before"
    UNSEEN = "Not seen again, but not shown to be fixed"


class Change(NamedTuple):
    kind: Kind
    # A finding's key, a check's op/api/property, or "everything".
    subject: str
    target: str
    note: str = ""

    @property
    def regression(self) -> bool:
        return self.kind in (Kind.NEW, Kind.UNCOVERED)


def compare(old: Report, new: Report) -> list[Change]:
    before, after = outcomes.checks(old), outcomes.checks(new)
    reached = {place.target for place, check in after.items() if check.results}
    changes: list[Change] = []
    for place in before | after:
        was, now = before.get(place, Check(place)), after.get(place, Check(place))
        changes += _appeared(was, now, gated=new.baseline != "none")
        changes += _vanished(was, now)
        # An incomplete run may only not have got that far.
        if now.results or new.complete:
            changes += _uncovered(was, now, place.target in reached)
    return list(dict.fromkeys(changes))


def _appeared(was: Check, now: Check, gated: bool) -> Iterator[Change]:
    for finding in now.findings:
        earlier = {f.status for f in was.findings if f.key == finding.key}
        later = {f.status for f in now.findings if f.key == finding.key}
        # A run without a baseline calls every finding new, which says nothing about its cases.
        outgrown = earlier == {"known"} and (gated or "known" in later)
        split = earlier == {"new"} and "known" in later
        kind, notes = Kind.NEW, []
        if not earlier:
            blind_spot = _blind_spot(was, finding)
            notes += [f"OLD {blind_spot}"] if blind_spot else []
            if finding.status == "known":
                notes.append("in the baseline")
                # OLD's silence proves nothing then, and the defect has been accepted.
                kind = Kind.ACCEPTED if blind_spot or finding.flaky else Kind.NEW
        elif finding.status == "new" and (outgrown or split):
            notes.append("OLD has this key, but these cases are outside the baseline")
        else:
            continue
        notes += ["flaky"] * finding.flaky
        note = f"{finding.message} ({'; '.join(notes)})" if notes else finding.message
        yield Change(kind, finding.key, now.place.target, note)


def _vanished(was: Check, now: Check) -> Iterator[Change]:
    earlier, later = ({finding.key for finding in check.findings} for check in (was, now))
    for key in sorted(earlier - later):
        findings = [finding for finding in was.findings if finding.key == key]
        # A stored witness that passes was compared, whatever the generated cases reached.
        unproven = [] if any(entry.key == key for entry in now.fixed) else findings
        doubts = [f"NEW {why}" for finding in unproven if (why := _blind_spot(now, finding))]
        doubts += ["it was flaky"] * any(finding.flaky for finding in findings)
        doubts += [f"{other} may hide it" for other in sorted(later - earlier)]
        kind, note = (Kind.UNSEEN, doubts[0]) if doubts else (Kind.FIXED, "")
        yield Change(kind, key, was.place.target, note)


def _blind_spot(check: Check, finding: Finding) -> str | None:
    """Why this check of another run could not have met the finding, if it could not."""
    if not check.total("compared"):
        return "did not compare this"
    involved = {*finding.failing_dtypes, finding.key.rpartition("/")[2]}
    if lacking := [name for name in _unsupported(check) if name in involved]:
        return f"has no support for {', '.join(lacking)}"
    if finding.failing_dtypes and involved.isdisjoint(check.named("dtypes")):
        return f"did not compare {', '.join(finding.failing_dtypes)}"
    return None


def _compared(check: Check) -> list[str]:
    return check.named("dtypes") + check.named("derivatives")


def _refused(check: Check) -> list[str]:
    return check.named("unsupported_dtypes") + check.named("unsupported_derivatives")


def _unsupported(check: Check) -> list[str]:
    """The element types and derivatives that were refused, and compared in no call."""
    return [name for name in _refused(check) if name not in _compared(check)]


def _uncovered(was: Check, now: Check, target_ran: bool) -> Iterator[Change]:
    if not was.total("compared"):
        return
    subject, target = was.place.path(), was.place.target
    if not target_ran:
        yield Change(Kind.UNCOVERED, "everything", target, "not run")
    elif not now.total("compared"):
        why = "unsupported" if now.total("unsupported") else "no call could be judged"
        yield Change(Kind.UNCOVERED, subject, target, why if now.results else "not run")
    # Support can vary with rank and form, so partial support comes and goes with the calls drawn.
    elif lost := [n for n in _unsupported(now) if n in _compared(was) and n not in _refused(was)]:
        yield Change(Kind.UNCOVERED, subject, target, f"unsupported: {', '.join(lost)}")


def render(old: Report, new: Report, changes: list[Change]) -> Iterator[Text]:
    def line(text: str, style: str = "") -> Text:
        return Text(printable_line(text), style)

    for name, report in ("OLD", old), ("NEW", new):
        settings = f"profile {report.profile}, seed {report.seed}, baseline {report.baseline}"
        yield line(f"{name}  {', '.join(outcomes.versions(report)) or 'no target'}; {settings}")
        if why := outcomes.doubt(report):
            yield line(f"     Not trusted: {why}.", "yellow")
    for kind in Kind:
        listed = [change for change in changes if change.kind is kind]
        if not listed:
            continue
        colour = "red" if listed[0].regression else "green" if kind is Kind.FIXED else "yellow"
        yield Text()
        yield line(f"{kind.value} ({len(listed):,})", f"bold {colour}")
        targets: dict[tuple[str, str], list[str]] = defaultdict(list)
        for change in listed:
            targets[change.subject, change.note].append(change.target)
        for subject, note in sorted(targets):
            yield line(f"  {subject}  on {', '.join(targets[subject, note])}")
            if note:
                yield line(f"    {note}", "dim")
    yield Text()
    if regressions := sum(change.regression for change in changes):
        yield line(f"{counted(regressions, 'regression')}.", "bold red")
    elif outcomes.doubt(new):
        yield line("No regression was seen, but NEW cannot be trusted.", "bold yellow")
    else:
        yield line("No regressions.", "bold")
