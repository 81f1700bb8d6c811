"""report.json: the record of a run, from which every other report is made."""

from msgspec import Struct

from ..properties.verdicts import SYMPTOMS

FORMAT = 1


class TargetRecord(Struct, frozen=True):
    framework: str
    version: str
    mode: str
    device: str

    def __str__(self) -> str:
        return f"{self.framework}:{self.mode}" + ("" if self.device == "cpu" else f"@{self.device}")


class Result(Struct, kw_only=True):
    op: str
    api: str
    native: bool
    property: str
    target: TargetRecord
    compared: int
    structures: int
    unsupported: int
    known: int = 0
    undecided: int
    failed: int
    avoided: int
    inferable: int
    inferred: int
    forms: list[str]
    dtypes: list[str]
    unsupported_dtypes: list[str]


class Sighting(Struct):
    call: str
    inputs: str
    message: str


class Finding(Struct, kw_only=True):
    key: str
    op: str
    api: str
    native: bool
    target: TargetRecord
    property: str
    symptom: str
    status: str = "new"
    flaky: bool
    failed_runs: int
    runs: int
    call: str
    inputs: str
    message: str
    expected: str
    observed: str
    failing_structures: int
    failing_forms: list[str]
    failing_dtypes: list[str]
    # Failures under the same key that look different, and so may have another cause.
    others: list[Sighting]
    case: str
    repro: str


class Report(Struct, kw_only=True):
    format: int = FORMAT
    complete: bool
    opconform: str
    profile: str
    seed: int
    preload: str | None
    seconds: float
    results: list[Result]
    findings: list[Finding]


def rank(finding: Finding) -> tuple[object, ...]:
    """Silent wrong answers first, and within a symptom what is certain and about a real api."""
    severity = SYMPTOMS.index(finding.symptom)
    return severity, finding.flaky, not finding.native, finding.key, str(finding.target)
