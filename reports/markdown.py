"""summary.md: the verdict and what needs doing, short enough for a comment on a pull request."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from . import outcomes
from .plain_text import printable_line
from .record import Finding, Report

# Four sections of this many bytes stay under GitHub's limit of 65,536 characters for a comment.
_MOST_SECTION_BYTES = 12_000
_MOST_ITEMS = 12
_LONGEST_SPAN = 200
_MARKS = {"Passed": "✅", "Failed": "❌", "Not trusted": "⚠️"}

_TABLE_HEAD = """\
| Target | Version | Compared | Unsupported | Known | New |
|---|---|--:|--:|--:|--:|"""


def render(report: Report) -> str:
    word, reason = outcomes.verdict(report)
    # Only a reason that names targets holds foreign text.
    reason = reason if re.fullmatch(r"[a-z0-9 ,;]{1,200}", reason) else _code(reason)
    fixed = [
        f"- {_code(entry.key)} on {_code(str(entry.target))}: {_code(entry.reason)}"
        for entry in report.fixed
    ]
    lost = [
        f"- {_code(f'{entry.api} {entry.property}')} on {_code(str(entry.target))}: "
        + _code(", ".join(entry.what))
        for entry in report.lost
    ]
    parts = [
        f"## {_MARKS[word]} opconform {word.lower()}: {reason}",
        outcomes.totals(report),
        _section("### New findings\n", list(_new(report))),
        _section("### Lost coverage\n", lost),
        _section("### Fixed, and still in the baseline\n", fixed),
        _section(_TABLE_HEAD, list(_target_rows(report))),
        f"Profile {_code(report.profile)}, seed {report.seed}, baseline {_code(report.baseline)}. "
        "`report.html` has every finding, with its repro script.",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _code(text: str) -> str:
    """A code span, where GitHub acts on no markup, link, @mention or #reference."""
    line = printable_line(text).strip() or "-"
    line = line if len(line) <= _LONGEST_SPAN else line[: _LONGEST_SPAN - 1] + "…"
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    padding = " " * ("`" in line)
    return f"{fence}{padding}{line}{padding}{fence}"


def _section(heading: str, items: list[str]) -> str:
    shown = items[:_MOST_ITEMS]
    while len("\n".join(shown).encode()) > _MOST_SECTION_BYTES:
        shown.pop()
    rest = [f"\nAnd {len(items) - len(shown):,} more."] * (len(shown) < len(items))
    return "\n".join([heading, *shown, *rest]) if items else ""


def _new(report: Report) -> Iterator[str]:
    by_key: dict[str, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        if finding.status == "new":
            by_key[finding.key].append(finding)
    for key, findings in by_key.items():
        targets = ", ".join(f"{f.target}{' (flaky)' * f.flaky}" for f in findings)
        lines = [f"- {_code(key)} on {_code(targets)}", _code(findings[0].message)]
        yield "\\\n  ".join(lines + [outcomes.SUSPECT] * findings[0].suspect)


def _target_rows(report: Report) -> Iterator[str]:
    found = Counter((finding.target, finding.status) for finding in report.findings)
    for target in outcomes.targets(report):
        results = [result for result in report.results if result.target == target]
        # A pipe ends a table's cell even inside a code span.
        names = [_code(text).replace("|", r"\|") for text in (str(target), target.version)]
        counts = [
            sum(result.compared for result in results),
            sum(result.unsupported for result in results),
            found[target, "known"],
            found[target, "new"],
        ]
        yield f"| {' | '.join([*names, *(f'{count:,}' for count in counts)])} |"
