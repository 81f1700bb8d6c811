"""Groups findings by their cause, and gives each such defect an id and a severity."""

import hashlib
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import get_args

from ..adapters.devices import is_gpu
from ..adapters.staging import Derivative
from ..properties.cases.severity import SEVERITIES, Severity, severity, with_scale, worst
from ..properties.cases.verdicts import SYMPTOMS
from .record import Finding, Fixed

_NUMBERS = ("wrong-values", "imprecise")
_DERIVATIVES = get_args(Derivative)


def split_key(key: str) -> tuple[str, str]:
    """As op/api and property/symptom[/detail]."""
    op, api, symptom = key.split("/", 2)
    return f"{op}/{api}", symptom


def known_id(finding: Finding) -> str | None:
    return finding.defect if finding.status == "known" else None


def free_id(name: str, taken: Collection[str]) -> str:
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)


def _short_id(start: str, cause: object) -> str:
    digest = hashlib.sha256(repr(cause).encode(errors="replace")).hexdigest()[:6]
    return f"{re.sub(r'[^A-Za-z0-9_.]+', '-', start)[:60]}-{digest}"


def id_by_reason(framework: str, reason: str) -> str:
    """Release 0.1.0 had no ids, and told its known defects apart by their reasons."""
    return _short_id(framework, reason)


def _cause(framework: str, key: str) -> tuple[str, ...]:
    """A key without what one cause shows in several ways.

    Those are the kind of derivative, how wrong a number is, and how a broken constraint is missed.
    """
    op, api, prop, symptom, detail = [*key.split("/"), "", "", "", ""][:5]
    kind, _, recipe = detail.partition("-at-")
    if prop == "rejection" or symptom == "accepts-invalid":
        return framework, op, api, "invalid", detail
    if prop == "gradients" and kind in _DERIVATIVES:
        detail = recipe
    return framework, op, api, prop, "numbers" if symptom in _NUMBERS else symptom, detail


def name_defects(findings: Sequence[Finding]) -> None:
    """Sets `defect` and `severity` of the new ones.

    An id comes from the first cause in which a case fails alike, selected by the run or not.
    """
    new = [finding for finding in findings if finding.status == "new"]
    groups: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
    for finding in new:
        keys = finding.key, *(other.key for other in finding.also_fails)
        causes = {_cause(finding.target.framework, key) for key in keys}
        causes = causes.union(*(groups.get(cause, ()) for cause in causes))
        groups |= dict.fromkeys(causes, causes)
    taken = {finding.defect for finding in findings if finding.status == "known"}
    for finding in new:
        first = min(groups[_cause(finding.target.framework, finding.key)])
        finding.defect = free_id(_short_id(f"{first[0]}-{first[1]}", first), taken)
    _rate(new)


def _own_severity(finding: Finding) -> Severity:
    lines = finding.failing_traits or [""]
    return worst(severity(finding.key, frozenset(line.split())) for line in lines)


def _rate(findings: Sequence[Finding]) -> None:
    for own in by_defect(findings).values():
        others = (severity(x.key, frozenset(x.traits.split())) for f in own for x in f.also_fails)
        rating = worst([*map(_own_severity, own), *others])
        for finding in own:
            finding.severity = rating


def complete_older(findings: Sequence[Finding]) -> None:
    """Gives the findings of release 0.1.0 their ids and severities."""
    for finding in findings:
        cases = (with_scale(finding.key, frozenset(x.split())) for x in finding.failing_traits)
        finding.failing_traits = [" ".join(sorted(case)) for case in cases]
        finding.defect = id_by_reason(finding.target.framework, finding.reason or "")
    name_defects(findings)
    _rate(findings)


def name_older_fixed(items: Iterable[Fixed]) -> None:
    """Gives the fixed witnesses of release 0.1.0 their defects' ids."""
    for item in items:
        item.defect = item.defect or id_by_reason(item.target.framework, item.reason)


def by_defect(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    groups: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.defect].append(finding)
    return groups


def worst_defect_first(findings: Iterable[Finding]) -> list[Finding]:
    """New ones first, and those of one defect together, led by the one that shows it best.

    What only a GPU shows comes before what a CPU shows too.
    """
    findings = list(findings)
    on_cpu = {finding.defect for finding in findings if not is_gpu(finding.target.device)}

    def rank(finding: Finding) -> tuple[object, ...]:
        return (
            finding.status == "known",
            finding.defect in on_cpu,
            SEVERITIES.index(finding.severity),
            SEVERITIES.index(_own_severity(finding)),
            # A later release's report may have a symptom that this one lacks.
            [*SYMPTOMS, finding.symptom].index(finding.symptom),
            (finding.flaky, not finding.runs, not finding.native),
            (finding.key, str(finding.target), finding.defect),
        )

    return [f for own in by_defect(sorted(findings, key=rank)).values() for f in own]


def other_places(findings: Sequence[Finding]) -> dict[str, list[str]]:
    """By key, the modes in which their cases fail alike, and which none of them reports."""
    reported = {(finding.key, finding.target.mode) for finding in findings}
    places = {(x.key, x.mode) for finding in findings for x in finding.also_fails}
    modes: dict[str, list[str]] = defaultdict(list)
    for key, mode in sorted(places - reported):
        modes[key].append(mode)
    return modes


def new_defects_by_severity(findings: Iterable[Finding]) -> str:
    """Such as "1 high, 2 low"."""
    new = by_defect(finding for finding in findings if finding.status == "new")
    counts = Counter(own[0].severity for own in new.values())
    return ", ".join(f"{counts[name]} {name}" for name in SEVERITIES if counts[name])
