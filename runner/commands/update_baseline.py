"""`baseline update`: edits the file in place, so that comments and reasons stay as they were."""

import codecs
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import click
import msgspec

from ...properties import any_case
from ...reference import dtypes
from ...reports import loading
from ...reports.defects import split_key
from ...reports.plain_text import printable_line
from ...reports.record import Finding, Report
from ..baselines import format1, format2, reading
from ..baselines.coverage import record_coverage
from ..baselines.editing import BaselineText
from ..baselines.format2 import Witness, defect_as_table
from ..baselines.new_defects import new_defects
from ..baselines.retiring import retired
from ..errors import Misuse
from ..output import writing

_NEW_FILE = f"""\
# Defects that opconform knows, and what it compared. `opconform baseline update` keeps comments,
# ids and reasons, so write yours here.
format = {format2.FORMAT}
"""


def update(paths: Sequence[Path], name: str) -> None:
    if name in ("none", "builtin"):
        raise Misuse("name the file to create or update with --baseline FILE")
    path, reports = Path(name), list(map(_load, paths))
    text = reading.text_of(path) if path.exists() else _NEW_FILE
    before, edited = reading.parse(text, path), BaselineText(text)
    unedited = str(edited)
    is_migrated = edited.migrate()
    for table, found in ("defect", before.defects), ("coverage", before.coverage):
        if len(edited.tables(table)) != len(found):
            raise Misuse(f"{path} cannot be updated unless each table starts with [[its name]]")
    # A migration joins rules, and the changes below are to those that now stand in the text.
    before = reading.parse(str(edited), path)
    folders = {id(f): p.parent for p, r in zip(paths, reports, strict=True) for f in r.findings}

    @cache
    def case_text(file: Path) -> str:
        any_case.load(file)
        return msgspec.json.format(file.read_text(encoding="utf-8-sig"), indent=-1)

    def witness_of(finding: Finding) -> Witness:
        file = loading.file_beside(folders[id(finding)], finding.case)
        return Witness(symptom=split_key(finding.key)[1], case=case_text(file))

    fixed = [item for report in reports for item in report.fixed]
    findings = [finding for report in reports for finding in report.findings]
    counts = Counter[str]()
    for defect, block in zip(before.defects, edited.tables("defect"), strict=True):
        if (rest := retired(defect, fixed, findings, witness_of)) is None:
            edited.remove(block)
            counts["removed"] += 1
        elif rest is not defect:
            edited.change(block, defect, rest)
            counts["narrowed"] += 1
    try:
        added = list(new_defects(reports, reading.parse(str(edited), path), witness_of))
    except ValueError as error:
        raise Misuse(printable_line(f"a report cannot be used: {error}")) from None
    for defect in added:
        edited.add("defect", defect_as_table(defect))
    lines = record_coverage(edited, before, reports)
    updated = str(edited)
    if len(updated.encode()) > reading.MOST_BYTES:
        raise Misuse(f"{path} would pass the limit of {reading.MOST_BYTES >> 20} MB")
    total = len(reading.parse(updated, path).defects)
    if updated != unedited or not path.exists():
        _save(path, updated)
    if is_migrated:
        click.echo(f"{path}: rewritten from format {format1.FORMAT} to {format2.FORMAT}")
    click.echo(
        f"{path}: defects added {len(added)}, narrowed {counts['narrowed']}, "
        f"removed {counts['removed']}, in all {total}; lines of coverage changed {lines}"
    )


def _load(path: Path) -> Report:
    report = loading.load(path)
    if not report.complete:
        cause = f": {report.problem}" if report.problem else ""
        raise Misuse(printable_line(f"{path} is the report of a run that did not finish{cause}"))
    for finding in report.findings:
        lines = finding.failing_traits or [""]
        if any(set(line.split()).isdisjoint(dtypes.ALL) for line in lines):
            raise Misuse(f"{path}: the failing_traits of {finding.key} name no element type")
    return report


def _save(path: Path, text: str) -> None:
    try:
        # A checkout on Windows has CRLF, and other line ends would change every line of the diff.
        old = path.read_bytes() if path.exists() else b""
        if b"\r\n" in old:
            text = text.replace("\n", "\r\n")
        encoding = "utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8"
        path.parent.mkdir(parents=True, exist_ok=True)
        writing.write(path.resolve(), text.encode(encoding))
    except OSError as error:
        raise Misuse(f"cannot write the baseline {path}: {error.strerror}") from None
