"""The defects of a run as the page shows them: one entry for each cause, with a text to file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ..properties.stored_files import BadFile
from . import loading, outcomes
from .defects import by_defect, other_places, worst_defect_first
from .details import further_rows, headline
from .plain_text import printable
from .record import Finding, Report

MOST_SCRIPT_BYTES = 20_000


@dataclass(frozen=True)
class Defect:
    # The one that shows it best comes first.
    findings: Sequence[Finding]
    # That one's repro script, unless the page must link to it.
    script: str | None

    @property
    def lead(self) -> Finding:
        return self.findings[0]

    @property
    def apis(self) -> list[str]:
        return list(dict.fromkeys(api for x in self.findings for api in x.apis or [x.api]))

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(str(finding.target) for finding in self.findings))

    @property
    def affected(self) -> list[str]:
        """Each api with the targets on which it fails, which may not be those of the others."""
        targets: dict[str, set[str]] = defaultdict(set)
        for finding in self.findings:
            targets[" with ".join(finding.apis) or finding.api].add(str(finding.target))
        return [f"{api} on {', '.join(sorted(own))}" for api, own in targets.items()]

    @property
    def symptoms(self) -> list[str]:
        return list(dict.fromkeys(finding.symptom for finding in self.findings))

    @property
    def other_places(self) -> dict[str, list[str]]:
        return other_places(self.findings)

    def bug_report(self, report: Report) -> tuple[str, str]:
        """Markdown for before and after the script. All foreign text stands in code blocks."""
        lead, machine = self.lead, report.machine
        rows = {
            "summary": f"{headline(lead)}.",
            "cause": lead.reason,
            "call": lead.call,
            "inputs": lead.inputs,
            # A script has them all.
            "arguments": lead.arguments if self.script is None else "",
            "expected": lead.expected,
            "observed": lead.observed,
            "problem": "" if lead.message == lead.observed else lead.message,
            **further_rows(lead),
            "flaky": f"it failed in {lead.failed_runs} of {lead.runs} runs" if lead.flaky else "",
            "caution": outcomes.SUSPECT if lead.suspect else "",
            "affects": "\n".join(self.affected),
            "release": f"{lead.target.framework} {lead.target.version}",
            "machine": f"{lead.target.gpu or machine.processor}, {machine.system}",
        }
        lines = "\n".join(
            f"{name:<10}" + text.replace("\n", "\n" + " " * 10)
            for name, text in rows.items()
            if text
        )
        fence = "`" * max(3, *(len(x) + 1 for x in re.findall("`*", lines + (self.script or ""))))
        facts = f"{fence}text\n{lines}\n{fence}\n\n"
        if self.script is None:
            return f"{facts}The attached script exits 0 once this is fixed.\n", ""
        return f"{facts}This script exits 0 once that is fixed:\n\n{fence}python\n", f"{fence}\n"


def defects(report: Report, folder: Path) -> list[Defect]:
    """The new ones first, and then from the worst."""
    groups = [
        findings
        for status in ("new", "known")
        for findings in by_defect(
            worst_defect_first(x for x in report.findings if x.status == status)
        ).values()
    ]
    return [Defect(findings, _read_script(folder, findings[0].repro)) for findings in groups]


def anchor(finding: Finding) -> str:
    """The name of its files, which is the same in every run that has it."""
    return f"finding-{PurePosixPath(finding.case).stem}"


def search_words(finding: Finding) -> str:
    """Those that the filter takes for it, besides its key, its target and its problem."""
    return " ".join([headline(finding), *outcomes.failing_types(finding)])


def _read_script(folder: Path, name: str) -> str | None:
    """None for a script to link to: one that is missing, huge, or would not be copied exactly."""
    try:
        path = loading.file_beside(folder, name)
        if path.stat().st_size > MOST_SCRIPT_BYTES:
            return None
        script = path.read_text(encoding="utf-8")
    except (OSError, ValueError, BadFile):
        return None
    return script if printable(script) == script else None
