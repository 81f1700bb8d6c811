"""What a run and each of its units came to, so that every format says the same."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..reference.dtypes import ALL
from .defects import by_defect
from .plain_text import counted
from .record import Finding, Fixed, Lost, Report, Result, TargetRecord

Status = Literal["new", "lost", "known", "passed", "unsupported", "undecided", "untried"]
SUSPECT = "The reference is suspect: every framework that ran this case fails in the same way."


class Place(NamedTuple):
    """Names a unit in any run, so the target is text, without its version."""

    op: str
    api: str
    property: str
    target: str

    def path(self) -> str:
        """How the keys of its findings begin."""
        return f"{self.op}/{self.api}/{self.property}"


@dataclass
class UnitOutcome:
    """One property of one api on one target.

    It may have findings and no result, as when `gradients` meets a crash of the plain call.
    """

    place: Place
    results: list[Result] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    lost: list[Lost] = field(default_factory=list)
    fixed: list[Fixed] = field(default_factory=list)
    # Why it got no generated case, if it got none.
    untried: str | None = None

    def total(self, count: str) -> int:
        return sum(getattr(result, count) for result in self.results)

    def named(self, listing: str) -> list[str]:
        """The element types or derivatives in one field of any of the results."""
        return in_type_order(name for result in self.results for name in getattr(result, listing))

    def having(self, status: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.status == status]

    @property
    def status(self) -> Status:
        if self.having("new"):
            return "new"
        if self.lost:
            return "lost"
        if self.findings or self.total("known"):
            return "known"
        if self.total("compared"):
            return "passed"
        if self.untried and not self.results:
            return "untried"
        return "unsupported" if self.total("unsupported") else "undecided"


def in_type_order(names: Iterable[str]) -> list[str]:
    distinct = set(names)
    return [name for name in ALL if name in distinct] + sorted(distinct - set(ALL))


def place_of(item: Result | Finding | Lost) -> Place:
    """A program's finding names its own ops where the unit that made it has none to name."""
    api = item.op if isinstance(item, Finding) and item.apis else item.api
    return Place(item.op, api, item.property, str(item.target))


def units(report: Report) -> dict[Place, UnitOutcome]:
    found: dict[Place, UnitOutcome] = {}

    def at(place: Place) -> UnitOutcome:
        return found.setdefault(place, UnitOutcome(place))

    for result in report.results:
        at(place_of(result)).results.append(result)
    for finding in report.findings:
        at(place_of(finding)).findings.append(finding)
    for lost in report.lost:
        at(place_of(lost)).lost.append(lost)
    for fixed in report.fixed:
        at(_place_in_key(fixed, found)).fixed.append(fixed)
    return found


def with_untried(report: Report) -> list[UnitOutcome]:
    found = units(report)
    for unit in report.unreached:
        place = Place(unit.op, unit.api, unit.property, unit.target)
        found.setdefault(place, UnitOutcome(place)).untried = unit.cause
    return list(found.values())


def failing_types(finding: Finding) -> list[str]:
    """Its example's, those of the search, and those that shrinking and the experiments tried."""
    tried = {word for line in finding.failing_traits for word in line.split()}.intersection(ALL)
    return in_type_order(filter(None, [finding.dtype, *finding.failing_dtypes, *tried]))


def _place_in_key(fixed: Fixed, places: Iterable[Place]) -> Place:
    target = str(fixed.target)
    # A user's api may have a slash in its name, so splitting the key is the last resort.
    matches = (p for p in places if p.target == target and fixed.key.startswith(f"{p.path()}/"))
    op, api, prop, *_ = *fixed.key.split("/"), "", ""
    return next(matches, Place(op, api, prop, target))


def targets(report: Report) -> list[TargetRecord]:
    items: list[Result | Finding | Lost | Fixed]
    items = [*report.results, *report.findings, *report.lost, *report.fixed]
    return list(dict.fromkeys(item.target for item in items))


def family(target: TargetRecord) -> str:
    """What a target's modes have in common: its name in the configuration, or its framework."""
    return target.name or target.framework


def versions(report: Report) -> list[str]:
    return list(dict.fromkeys(f"{family(target)} {target.version}" for target in targets(report)))


def gpus(report: Report) -> list[str]:
    found = (f"{family(t)}@{t.device}: {t.gpu}" for t in targets(report) if t.gpu)
    return list(dict.fromkeys(found))


def half_levels(report: Report) -> list[str]:
    """A line for each kernel of a spec, on the level that its half types meet."""
    lines = []
    failing = {(x.api, x.target, x.property) for x in report.findings}
    kernels: dict[str, dict[str, dict[str, int]]] = {}
    for r in report.results:
        for dtype, level in r.levels.items():
            if (r.api, r.target, r.property) not in failing:
                own = kernels.setdefault(f"{r.api} on {r.target}", {})
                own.setdefault(dtype, {})[r.property] = level
    for kernel, types in kernels.items():
        parts = []
        for dtype, levels in sorted(types.items()):
            second = ", ".join(name for name, level in levels.items() if level == 2)
            parts.append(
                f"{dtype} rounds after each step in {second}" if second else f"{dtype} rounds once"
            )
        lines.append(f"{kernel}: {'; '.join(parts)}")
    return lines


def judged(report: Report) -> list[Result | Finding | Lost]:
    """The items that show that their target was really put to the test."""
    new = [finding for finding in report.findings if finding.status == "new"]
    return [*(result for result in report.results if result.compared), *new, *report.lost]


def doubt(report: Report) -> str | None:
    """Why the run cannot be trusted, if it cannot."""
    if not report.complete:
        return report.problem or "the run is incomplete"
    busy = {(family(item.target), item.target.device) for item in judged(report)}
    if not busy:
        return "nothing was compared"
    idle = [str(t) for t in targets(report) if (family(t), t.device) not in busy]
    return f"nothing was compared on {', '.join(idle)}" if idle else None


class RunVerdict(NamedTuple):
    word: Literal["Passed", "Failed", "Not trusted"]
    reason: str


def verdict(report: Report) -> RunVerdict:
    causes = []
    if new := by_defect(finding for finding in report.findings if finding.status == "new"):
        causes.append(counted(len(new), "new defect"))
    if report.lost:
        causes.append(f"lost coverage in {counted(len(report.lost), 'unit')}")
    if report.failing_fixed:
        items = counted(len(report.failing_fixed), "fixed witness", "fixed witnesses")
        causes.append(f"{items} still in the baseline")
    if why := doubt(report):
        return RunVerdict("Not trusted", f"{why}; {', '.join(causes)}" if causes else why)
    if report.fails:
        return RunVerdict("Failed", ", ".join(causes))
    return RunVerdict("Passed", "nothing new" if report.findings else "no findings")


def totals(report: Report) -> str:
    """The size of the run, in a sentence that holds no foreign text."""
    done = [result for result in report.results if result.compared]
    apis = {(family(x.target), api) for x in done for api in x.apis or [x.api]}
    text = (
        f"{counted(sum(result.compared for result in done), 'call')} compared, through "
        f"{counted(len(apis), 'api')} on {counted(len({r.target for r in done}), 'target')}, "
        f"in {report.seconds:,.0f} s."
    )
    if known := by_defect(finding for finding in report.findings if finding.status == "known"):
        text += f" {counted(len(known), 'defect is', 'defects are')} known."
    if count := sum(unit.cause == "budget" for unit in report.unreached):
        text += f" {counted(count, 'unit')} got no case."
    return text
