"""`baseline update`: edits the file in place, so that comments and reasons stay as they were."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import click
import msgspec
import tomlkit

from ..adapters.devices import split_device
from ..properties import case_files
from ..properties.known import release
from ..properties.traits import traits
from ..reports import loading
from ..reports.findings import traits_line
from ..reports.record import Finding, Report, Result
from . import baseline, output
from .baseline import Baseline, covered_name, only_unsupported
from .errors import Misuse
from .new_entries import new_entries
from .text_files import read_text

_NEW_FILE = f"""\
# Failures that opconform knows, and what it compared. `opconform baseline update` keeps comments
# and reasons, so write yours here.
format = {baseline.FORMAT}
"""
_COVERED_PROPERTIES = ("values", "gradients")

Witnesses = Callable[[Finding], str]


def update(paths: Sequence[Path], name: str) -> None:
    if name in ("none", "builtin"):
        raise Misuse("name the file to create or update with --baseline FILE")
    path, reports = Path(name), list(map(_load, paths))
    text = read_text(path, "baseline", baseline.MOST_BYTES) if path.exists() else _NEW_FILE
    before = baseline.parse(text, path)
    for table, found in ("known", before.entries), ("coverage", before.coverage):
        if len(baseline.heading_lines(text, table)) != len(found):
            raise Misuse(
                f"{path} cannot be updated unless each {table} table starts with [[{table}]]"
            )
    folders = {id(f): p.parent for p, r in zip(paths, reports, strict=True) for f in r.findings}

    def witness(finding: Finding) -> str:
        return _witness(folders[id(finding)] / finding.case)

    document, counts = _drop_fixed(tomlkit.parse(text), before, reports, witness)
    for entry in new_entries(reports, baseline.parse(tomlkit.dumps(document), path), witness):
        fields = msgspec.to_builtins(entry)
        _append(document, "known", {**fields, "witnesses": _one_per_line(entry.witnesses)})
        counts["added"] += 1
    lines = _record_coverage(document, before, reports)
    updated = tomlkit.dumps(document)
    if len(updated.encode()) > baseline.MOST_BYTES:
        raise Misuse(f"{path} would pass the limit of {baseline.MOST_BYTES >> 20} MB")
    total = len(baseline.parse(updated, path).entries)
    if updated != text or not path.exists():
        _save(path, updated)
    click.echo(
        f"{path}: entries added {counts['added']}, narrowed {counts['narrowed']}, "
        f"removed {counts['removed']}, in all {total}; lines of coverage changed {lines}"
    )


def _load(path: Path) -> Report:
    try:
        report = loading.load(path)
    except loading.BadReport as error:
        raise Misuse(str(error)) from None
    if not report.complete:
        raise Misuse(f"{path} is the report of a run that did not finish")
    for finding in report.findings:
        # An earlier release recorded no traits, but its case has some.
        finding.failing_traits = finding.failing_traits or [_traits(path.parent / finding.case)]
    return report


def _stored(path: Path) -> case_files.StoredCase:
    try:
        return case_files.load(path)
    except case_files.BadCaseFile as error:
        raise Misuse(str(error)) from None


def _traits(path: Path) -> str:
    stored = _stored(path)
    return traits_line(traits(stored.subject, stored.case.structure))


@cache
def _witness(path: Path) -> str:
    _stored(path)
    return msgspec.json.format(path.read_text(encoding="utf-8-sig"), indent=-1)


def _save(path: Path, text: str) -> None:
    try:
        # A checkout on Windows has CRLF, and other line ends would change every line of the diff.
        crlf = path.exists() and b"\r\n" in path.read_bytes()
        path.parent.mkdir(parents=True, exist_ok=True)
        output.write(path.resolve(), (text.replace("\n", "\r\n") if crlf else text).encode())
    except OSError as error:
        raise Misuse(f"cannot write the baseline {path}: {error.strerror}") from None


def _one_per_line(texts: Sequence[str]) -> Any:
    array = tomlkit.array()
    array.extend(_quoted(text) for text in texts)
    return array.multiline(True)


def _quoted(text: str) -> Any:
    return tomlkit.string(text, literal="'" not in text and text.isprintable())


def _append(document: Any, name: str, fields: dict[str, Any]) -> Any:
    table = tomlkit.table()
    table.update(fields)
    table.trivia.indent = "\n" * (name in document)
    document.setdefault(name, tomlkit.aot()).append(table)
    return table


def _drop_fixed(
    document: Any, before: Baseline, reports: Sequence[Report], witness: Witnesses
) -> tuple[Any, Counter[str]]:
    """A mode leaves an entry when its witness passes, and nothing else in its scope fails."""
    counts, emptied = Counter[str](), []
    passing = {(fixed.key, fixed.witness) for report in reports for fixed in report.fixed}
    findings = [finding for report in reports for finding in report.findings]
    for index, (entry, known) in reversed(list(enumerate(before.entries))):
        table, edited = document["known"][index], False
        for position, text in reversed(list(enumerate(entry.witnesses))):
            if (entry.key, name := baseline.witness_name(text)) not in passing:
                continue
            mode, edited = known.witnesses[name].subject.target.mode, True
            heirs = (
                finding
                for finding in findings
                if (finding.key, finding.target.mode) == (entry.key, mode)
                and any(known.covers(frozenset(line.split())) for line in finding.failing_traits)
            )
            if heir := next(heirs, None):
                table["witnesses"][position] = _quoted(witness(heir))
                continue
            del table["witnesses"][position]
            if mode in table["modes"]:
                table["modes"].remove(mode)
        if not (table["witnesses"] and table["modes"]):
            emptied.append(index)
            counts["removed"] += 1
        else:
            counts["narrowed"] += edited
    return _without(document, emptied) if emptied else document, counts


def _without(document: Any, indices: Sequence[int]) -> Any:
    """Cut by line, last first: tomlkit would take the next entry's comments along with a table."""
    text = tomlkit.dumps(document)
    lines, starts = text.split("\n"), baseline.heading_lines(text, "known")
    for index in indices:
        body = document["known"][index].as_string().split("\n")
        last = max(n for n, line in enumerate(body) if line.strip()[:1] not in ("", "#"))
        start, stop = starts[index], starts[index] + last + 2
        del lines[start : stop + (lines[stop : stop + 1] == [""] == lines[start - 1 : start])]
    return tomlkit.parse("\n".join(lines))


def _record_coverage(document: Any, before: Baseline, reports: Sequence[Report]) -> int:
    """Gives the number of lines that changed."""
    tables = list(zip(before.coverage, document.get("coverage", ()), strict=True))
    changed = 0
    for report in reports:
        for result in (r for r in report.results if r.property in _COVERED_PROPERTIES):
            if not any(c.profile == report.profile and c.reaches(result.target) for c, _ in tables):
                coverage = _new_coverage(report, result)
                tables.append(
                    (coverage, _append(document, "coverage", msgspec.to_builtins(coverage)))
                )
            for coverage, table in tables:
                if coverage.profile == report.profile and coverage.reaches(result.target):
                    changed += _record_line(table["compared"], result)
    return changed


def _new_coverage(report: Report, result: Result) -> baseline.Coverage:
    target = result.target
    return baseline.Coverage(
        profile=report.profile,
        framework=target.framework,
        versions=f">={release(target.version)}",
        mode=target.mode,
        device=split_device(target.device)[0],
        compared={},
    )


def _record_line(lines: Any, result: Result) -> bool:
    name = covered_name(result)
    recorded = set(lines.get(name, "").split())
    # A type that only some calls support may look lost to a run that draws the other calls.
    words = recorded - only_unsupported(result)
    words |= set(result.dtypes) - set(result.unsupported_dtypes)
    words |= set(result.derivatives) - set(result.unsupported_derivatives)
    if words != recorded:
        lines[name] = " ".join(sorted(words))
    return words != recorded
