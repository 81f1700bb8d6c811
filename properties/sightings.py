"""What a search has seen fail and pass, with new failures kept apart from known ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .bench import Subject
from .cases import Structure
from .known import Known
from .property import Property
from .shrinking import Witness
from .traits import Traits, failure_traits
from .verdicts import Failure


def key(subject: Subject, prop: Property, failure: Failure) -> str:
    parts = subject.op.name, subject.binding.api, prop.name, *failure.kind
    return "/".join(filter(None, parts))


@dataclass
class Group:
    """The new failures of one key, or its known ones."""

    key: str
    # The simplest so far, and the baseline's entry for it.
    witness: Witness
    known: Known | None
    # The structures that failed before shrinking, and how.
    seen: list[tuple[Structure, str]] = field(default_factory=list)
    traits: set[Traits] = field(default_factory=set)
    # Whether a structure that failed also passed, with other values.
    depends_on_values: bool = False


class Sightings:
    def __init__(self, subject: Subject, known: Sequence[Known]) -> None:
        self._subject, self._known = subject, known
        self._groups: dict[tuple[str, bool], Group] = {}
        self.passed: list[Structure] = []

    @property
    def groups(self) -> list[Group]:
        return list(self._groups.values())

    def entry_for(self, witness: Witness) -> Known | None:
        name = key(self._subject, witness.prop, witness.failure)
        alike = [entry for entry in self._known if entry.key == name]
        words = self._traits(witness) if alike else frozenset()
        return next((entry for entry in alike if entry.covers(words)), None)

    def add(self, witness: Witness, entry: Known | None) -> Group:
        name, structure = key(self._subject, witness.prop, witness.failure), witness.case.structure
        group = self._groups.setdefault((name, entry is None), Group(name, witness, entry))
        if witness.complexity < group.witness.complexity:
            group.witness, group.known = witness, entry
        group.seen.append((structure, witness.failure.message))
        group.traits.add(self._traits(witness))
        return group

    def _traits(self, witness: Witness) -> Traits:
        return failure_traits(self._subject, witness.case, witness.failure)
