"""Records in a baseline what its reports compared."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from ...adapters.devices import split_device
from ...adapters.targets import release
from ...properties.programs.program import PROGRAM
from ...reports.coverage import covered_words
from ...reports.record import HUNT, Report, Result, TargetRecord
from .baseline import Baseline, covered_name
from .editing import BaselineText, quoted
from .format2 import Coverage

_PROPERTIES = ("values", "gradients", "memory")


def _is_recorded(result: Result) -> bool:
    """The types of programs come from their draws, and say nothing of a framework's kernels."""
    return result.property in _PROPERTIES and result.op != PROGRAM


def record_coverage(text: BaselineText, before: Baseline, reports: Sequence[Report]) -> int:
    """Gives the number of lines that changed."""
    tables, blocks = list(before.coverage), text.tables("coverage")
    # By the position of a table, and the name of a line.
    results: dict[int, dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    plans: dict[int, set[str]] = defaultdict(set)
    for report in reports:
        lost = {(x.op, x.api, x.property, x.target) for x in report.lost}
        for result in (result for result in report.results if _is_recorded(result)):
            if report.profile != HUNT:
                own = [_table_for(report.profile, result.target, tables)]
            elif (result.op, result.api, result.property, result.target) in lost:
                own = before.tables_for(result, HUNT)
            else:
                # What a hunt reaches depends on the clock, so only a loss is accepted from one.
                own = []
            for position in map(tables.index, own):
                results[position][covered_name(result)].append(result)
                if report.selection and report.selection.plan:
                    plans[position].add(report.selection.plan)
    changed = 0
    for position, by_name in results.items():
        table, lines = tables[position], _changes(tables[position], by_name)
        has_other_plans = position in plans and plans[position] != set(table.plans)
        if position >= len(blocks):
            table.compared, table.plans = lines, sorted(plans[position])
            text.add("coverage", msgspec.to_builtins(table))
        elif lines or has_other_plans:
            fields = blocks[position].table
            fields["compared"].update({name: quoted(line) for name, line in lines.items()})
            if has_other_plans:
                fields["plans"] = sorted(plans[position])
        changed += len(lines)
    return changed


def _table_for(profile: str, target: TargetRecord, tables: list[Coverage]) -> Coverage:
    """Adds one to `tables` if none is for this profile and release."""
    if not any(table.reaches(profile, target) for table in tables):
        table = Coverage(
            profile=profile,
            framework=target.framework,
            name=target.name,
            versions=f">={release(target.version)}",
            mode=target.mode,
            device=split_device(target.device)[0],
            compared={},
        )
        tables.append(table)
    return max((t for t in tables if t.reaches(profile, target)), key=lambda table: table.oldest)


def _changes(table: Coverage, results: dict[str, list[Result]]) -> dict[str, str]:
    """An empty line is written too, or another table's would stand in for it."""
    lines = {}
    for name, own in results.items():
        recorded = set(table.compared.get(name, "").split())
        words = covered_words(own, recorded)
        if words != recorded or name not in table.compared:
            lines[name] = " ".join(sorted(words))
    return lines
