"""Records in a baseline what its reports compared."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from ..adapters.devices import split_device
from ..adapters.targets import release
from ..reports.record import HUNT, Report, Result, TargetRecord
from .baseline import Baseline, Coverage, covered_name, only_unsupported
from .baseline_text import BaselineText

_PROPERTIES = ("values", "gradients")


def record_coverage(text: BaselineText, before: Baseline, reports: Sequence[Report]) -> int:
    """Gives the number of lines that changed."""
    tables = list(zip(before.coverage, text.tables("coverage"), strict=True))
    results: dict[tuple[str, TargetRecord], list[Result]] = defaultdict(list)
    for report in reports:
        for result in report.results:
            # What a hunt reaches depends on the clock.
            if result.property in _PROPERTIES and report.profile != HUNT:
                results[report.profile, result.target].append(result)
    changed = 0
    for (profile, target), its_results in results.items():
        if not any(coverage.reaches(profile, target) for coverage, _ in tables):
            coverage = Coverage(
                profile=profile,
                framework=target.framework,
                name=target.name,
                versions=f">={release(target.version)}",
                mode=target.mode,
                device=split_device(target.device)[0],
                compared={},
            )
            tables.append((coverage, text.add("coverage", msgspec.to_builtins(coverage))))
        for coverage, block in tables:
            if coverage.reaches(profile, target) and (lines := _changes(coverage, its_results)):
                with block.editing() as table:
                    table["compared"].update(lines)
                coverage.compared.update(lines)
                changed += len(lines)
    return changed


def _changes(coverage: Coverage, results: Sequence[Result]) -> dict[str, str]:
    lines: dict[str, str] = {}
    for result in results:
        name = covered_name(result)
        recorded = set(lines.get(name, coverage.compared.get(name, "")).split())
        # A type that only some calls support may look lost to a run that draws the other calls.
        words = recorded - only_unsupported(result)
        words |= set(result.dtypes) - set(result.unsupported_dtypes)
        words |= set(result.derivatives) - set(result.unsupported_derivatives)
        if words != recorded:
            lines[name] = " ".join(sorted(words))
    return lines
