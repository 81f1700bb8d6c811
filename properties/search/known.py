"""Known failures, as a search needs them. Each failing case is matched before it is shrunk."""

from dataclasses import dataclass, field

from packaging.specifiers import SpecifierSet

from ...adapters.targets import release
from ..case_files import StoredCase
from ..cases.severity import Severity
from ..cases.traits import Traits

# Holds for a case that has, of each set of words, at least one.
Clause = tuple[frozenset[str], ...]


def holds(clause: Clause, traits: Traits) -> bool:
    return all(not traits.isdisjoint(words) for words in clause)


def is_among(version: str, versions: SpecifierSet) -> bool:
    return release(version) in versions


@dataclass(frozen=True)
class Known:
    # The id of the baseline's defect, and one of the keys that it covers.
    defect: str
    severity: Severity
    key: str
    versions: SpecifierSet
    # A case is in scope when any of these holds.
    clauses: tuple[Clause, ...]
    # By the names that a report gives them.
    witnesses: dict[str, StoredCase]
    # Whether a witness that passes here may still fail on another run or another processor.
    elusive: bool
    reason: str
    link: str | None
    # The one that it was recorded on, for a failure that another processor may not show.
    processor: str | None = None
    # For a defect of programs, its witnesses as the texts of case files.
    programs: dict[str, str] = field(default_factory=dict)

    @property
    def symptom(self) -> str:
        return self.key.split("/")[3]

    def applies_to(self, version: str) -> bool:
        return is_among(version, self.versions)

    def covers(self, traits: Traits) -> bool:
        return any(holds(clause, traits) for clause in self.clauses)
