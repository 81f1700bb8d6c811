"""The page's matrix and tables. Each holds what the findings show, besides what the counts do."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace

from ..reference.dtypes import XLA_NAMES
from . import outcomes
from .details import largest_error
from .outcomes import Place, Status, UnitOutcome
from .plain_text import counted, printable
from .record import Finding

STATUSES: tuple[Status, ...] = get_args(Status)
_OF_NUMBERS = ("wrong-values", "imprecise", "stray-write")
# What people call each framework, besides its name in a target.
_FRAMEWORK_WORDS = {"torch": "PyTorch", "tensorflow": "tf"}
_UNTRIED = {
    "budget": "Untried: the run's budget did not reach it",
    "domain": "Untried: the api takes no such call",
}


class Cell(NamedTuple):
    """One op on one target."""

    status: Status
    compared: int
    unsupported: int
    undecided: int
    # Its defects, and its units that got no case.
    new: int
    known: int
    untried: int
    composed: bool
    # Whether the case of a finding that is reported elsewhere fails here too.
    also_fails: bool


def _defects_from_elsewhere(units: Sequence[UnitOutcome]) -> dict[Place, list[str]]:
    """For each unit, the defects that it has no finding of, though their cases fail there too."""
    found: dict[Place, set[str]] = defaultdict(set)
    by_path = {(unit.place.path(), unit.place.target): unit for unit in units}
    for finding in (finding for unit in units for finding in unit.findings):
        for other in finding.also_fails:
            parts, target = other.key.split("/"), str(replace(finding.target, mode=other.mode))
            # A user's api may have a slash in its name.
            for length in range(3, len(parts)):
                unit = by_path.get(("/".join(parts[:length]), target))
                if unit and all(own.defect != finding.defect for own in unit.findings):
                    found[unit.place].add(finding.defect)
    return {place: sorted(defects) for place, defects in found.items()}


def cells(units: Sequence[UnitOutcome]) -> dict[str, dict[str, Cell]]:
    """By op and target. The ops with the worst cells come first."""
    groups: dict[str, dict[str, list[UnitOutcome]]] = defaultdict(lambda: defaultdict(list))
    for unit in units:
        groups[unit.place.op][unit.place.target].append(unit)
    elsewhere = _defects_from_elsewhere(units)
    found = {
        op: {target: _cell(own, elsewhere) for target, own in row.items()}
        for op, row in sorted(groups.items())
    }
    worst = {op: min(STATUSES.index(x.status) for x in row.values()) for op, row in found.items()}
    return {op: found[op] for op in sorted(found, key=worst.__getitem__)}


def _cell(units: Sequence[UnitOutcome], elsewhere: dict[Place, list[str]]) -> Cell:
    tried = [unit for unit in units if unit.status != "untried"]

    def total(count: str) -> int:
        return sum(unit.total(count) for unit in units)

    def defects(status: str) -> int:
        return len({finding.defect for unit in units for finding in unit.having(status)})

    return Cell(
        status=min((unit.status for unit in units), key=STATUSES.index),
        compared=total("compared"),
        unsupported=total("unsupported"),
        undecided=total("undecided"),
        new=defects("new"),
        known=defects("known"),
        untried=sum(unit.untried is not None for unit in units),
        composed=bool(tried) and not any(map(_is_native, tried)),
        also_fails=any(unit.place in elsewhere for unit in units),
    )


def _is_native(unit: UnitOutcome) -> bool:
    natives = [r.native for r in unit.results] + [f.native for f in unit.findings]
    return any(natives) or not natives


def _worst_errors(unit: UnitOutcome) -> dict[str, float]:
    worst: dict[str, float] = defaultdict(float)
    errors = [pair for result in unit.results for pair in result.worst_errors.items()]
    for finding in filter(_has_wrong_numbers, unit.findings):
        own = [finding.dtype] if finding.dtype else outcomes.failing_types(finding)
        errors += [(dtype, largest_error(finding)) for dtype in own]
    for dtype, error in errors:
        worst[dtype] = max(error, worst[dtype])
    return worst


def _has_wrong_numbers(finding: Finding) -> bool:
    return finding.symptom in _OF_NUMBERS


def _reasons(unit: UnitOutcome) -> list[str]:
    """Why some calls were not judged."""
    found = [_UNTRIED[unit.untried]] if unit.untried else []
    for result in unit.results:
        if result.unsupported:
            found.append(f"Unsupported: {result.unsupported_reason or 'the api has no kernel'}")
        if result.undecided:
            found.append(f"Undecided: {result.undecided_reason or 'no one answer was right'}")
        if result.avoided:
            found.append(f"Untried: {counted(result.avoided, 'structure')} like a finding")
        if result.too_slow:
            found.append(f"Untried: {counted(result.too_slow, 'structure')} too slow to interpret")
    return [printable(reason) for reason in dict.fromkeys(found)]


def _types_of(findings: Sequence[Finding]) -> list[str]:
    return outcomes.in_type_order(
        x for finding in findings for x in outcomes.failing_types(finding)
    )


def _row(unit: UnitOutcome, from_elsewhere: list[str]) -> dict[str, Any]:
    return {
        **{name: printable(text) for name, text in unit.place._asdict().items()},
        "status": unit.status,
        "isUntried": bool(unit.untried or unit.total("avoided") or unit.total("too_slow")),
        "compared": unit.total("compared"),
        "unsupported": unit.total("unsupported"),
        "undecided": unit.total("undecided"),
        "reasons": _reasons(unit),
        "alsoFails": list(map(printable, from_elsewhere)),
        "forms": unit.named("forms"),
        "dtypes": unit.named("dtypes"),
        "unsupportedDtypes": unit.named("unsupported_dtypes"),
        "failingDtypes": _types_of(unit.findings),
        "wrongDtypes": _types_of(list(filter(_has_wrong_numbers, unit.findings))),
        "derivatives": unit.named("derivatives"),
        "unsupportedDerivatives": unit.named("unsupported_derivatives"),
        # As text, since JSON has no infinity.
        "worst": {
            dtype: "Infinity" if math.isinf(error) else str(error)
            for dtype, error in _worst_errors(unit).items()
        },
    }


def packed(units: Sequence[UnitOutcome], families: dict[str, dict[str, str]]) -> dict[str, Any]:
    """Rows as indices into their distinct values, since most values repeat."""
    elsewhere = _defects_from_elsewhere(units)
    rows = [_row(unit, elsewhere.get(unit.place, [])) for unit in units]
    distinct = {repr(value): value for row in rows for value in row.values()}
    # The commonest get the shortest numbers.
    counts = Counter(repr(value) for row in rows for value in row.values())
    indices = {text: index for index, (text, _) in enumerate(counts.most_common())}
    return {
        "fields": list(rows[0]) if rows else [],
        "values": [distinct[text] for text in indices],
        "rows": [[indices[repr(value)] for value in row.values()] for row in rows],
        "statuses": STATUSES,
        "shortTypes": XLA_NAMES,
        "frameworks": _FRAMEWORK_WORDS,
        "families": [
            [printable(target), printable(name)] for name in families for target in families[name]
        ],
    }
