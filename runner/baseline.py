"""The baseline file: the failures that a team knows of, and what was compared when it was made."""

import hashlib
import itertools
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

import msgspec
from packaging.specifiers import SpecifierSet

from ..adapters.devices import split_device
from ..adapters.staging import Derivative
from ..adapters.targets import BACKENDS, Target, require_known
from ..properties import case_files
from ..properties.bench import Subject
from ..properties.known import Clause, Known, is_among
from ..properties.registry import PROPERTIES
from ..properties.traits import facet, require_trait
from ..properties.verdicts import SYMPTOMS
from ..reference import dtypes
from ..reference.catalogue import CATALOGUE
from ..reference.op import Op
from ..reports.record import Lost, Result, TargetRecord
from .errors import Misuse
from .profiles import PROFILES
from .text_files import read_text

FORMAT = 1
MOST_BYTES = 16 * 2**20
BUILTIN = Path(__file__).with_name("builtin.toml")

T = TypeVar("T")
Some = Annotated[list[str], msgspec.Meta(min_length=1)]


class Entry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    key: str
    reason: Annotated[str, msgspec.Meta(min_length=1)]
    link: str | None = None
    framework: str
    # Limits it to one named target.
    name: str | None = None
    versions: str
    modes: Some
    devices: Some
    dtypes: Some | None = None
    traits: str = ""
    flaky: bool = False
    depends_on_processor: bool = False
    witnesses: Some

    def reaches(self, target: Target | TargetRecord) -> bool:
        return (
            target.framework == self.framework
            and self.name in (None, target.name)
            and target.mode in self.modes
            and split_device(target.device)[0] in self.devices
        )


class Coverage(msgspec.Struct, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    profile: str
    framework: str
    name: str | None = None
    versions: str
    mode: str
    device: str
    # For each op/api/property, its element types and derivatives, with spaces between.
    compared: dict[str, str]

    def reaches(self, profile: str, target: TargetRecord) -> bool:
        place = profile, target.framework, target.name, target.mode, split_device(target.device)[0]
        own = self.profile, self.framework, self.name, self.mode, self.device
        return place == own and is_among(target.version, SpecifierSet(self.versions))


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    known: list[dict[str, Any]] = []
    coverage: list[dict[str, Any]] = []


def covered_name(result: Result) -> str:
    return f"{result.op}/{result.api}/{result.property}"


def witness_name(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class Baseline:
    def __init__(
        self, entries: Sequence[tuple[Entry, Known]] = (), coverage: Sequence[Coverage] = ()
    ) -> None:
        self.entries, self.coverage = entries, coverage
        self._by_api = defaultdict(list)
        for entry, known in entries:
            self._by_api[tuple(entry.key.split("/")[:2])].append((entry, known))

    def known(self, subject: Subject) -> tuple[Known, ...]:
        alike = self._by_api[subject.op.name, subject.binding.api]
        return tuple(known for entry, known in alike if entry.reaches(subject.target))

    def lost(self, result: Result, profile: str) -> list[Lost]:
        """What was compared before, and is now tried and never compared."""
        name = covered_name(result)
        tables = [
            c for c in self.coverage if name in c.compared and c.reaches(profile, result.target)
        ]
        recorded = {word for table in tables for word in table.compared[name].split()}
        what = sorted(recorded & only_unsupported(result))
        place: dict[str, Any] = {"op": result.op, "api": result.api, "property": result.property}
        return [Lost(**place, target=result.target, what=what)] if what else []


def only_unsupported(result: Result) -> set[str]:
    tried = {*result.unsupported_dtypes, *result.unsupported_derivatives}
    return tried - {*result.dtypes, *result.derivatives}


def load(name: str) -> Baseline:
    """`name` is a path, "builtin" or "none"."""
    if name == "none":
        return Baseline()
    path = BUILTIN if name == "builtin" else Path(name)
    return parse(read_text(path, "baseline", MOST_BYTES), path)


def parse(text: str, path: Path) -> Baseline:
    try:
        tables = tomllib.loads(text)
        if tables.get("format") != FORMAT:
            said = f"has format {tables['format']!r}" if "format" in tables else "names no format"
            raise ValueError(f"it {said}, and this opconform reads format {FORMAT}")
        stored = msgspec.convert(tables, _File)
        if path == BUILTIN:
            # A user's op may have taken the name of one that these are about.
            stored.known = [
                t for t in stored.known if CATALOGUE[t["key"].split("/")[0]].is_built_in
            ]

        def each(name: str, read: Callable[[dict[str, Any]], T]) -> list[T]:
            return [_located(text, name, i, read, t) for i, t in enumerate(getattr(stored, name))]

        return Baseline(each("known", _read_entry), each("coverage", _read_coverage))
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise Misuse(f"{path} is not a usable baseline: {error}") from None


def heading_lines(text: str, name: str) -> list[int]:
    heading = re.compile(rf"\s*\[\[\s*{name}\s*\]\]")
    return [number for number, line in enumerate(text.split("\n")) if heading.match(line)]


def _located(
    text: str, name: str, index: int, read: Callable[[dict[str, Any]], T], table: dict[str, Any]
) -> T:
    try:
        return read(table)
    except (ValueError, msgspec.MsgspecError) as error:
        lines = heading_lines(text, name)
        where = f" at line {lines[index] + 1}" if index < len(lines) else ""
        raise ValueError(f"[[{name}]] number {index + 1}{where}: {error}") from None


def _require_target(framework: str, modes: Sequence[str], devices: Sequence[str]) -> None:
    require_known(framework, BACKENDS, "framework")
    for mode in modes:
        require_known(mode, BACKENDS[framework].modes, f"{framework} mode")
    for device in devices:
        require_known(device, ("cpu", "gpu"), "device")


def _read_coverage(table: dict[str, Any]) -> Coverage:
    coverage = msgspec.convert(table, Coverage)
    _require_target(coverage.framework, [coverage.mode], [coverage.device])
    require_known(coverage.profile, PROFILES, "profile")
    SpecifierSet(coverage.versions)
    for word in set(" ".join(coverage.compared.values()).split()):
        require_known(word, dtypes.ALL + get_args(Derivative), "element type or derivative")
    return coverage


def _read_entry(table: dict[str, Any]) -> tuple[Entry, Known]:
    entry = msgspec.convert(table, Entry)
    _require_target(entry.framework, entry.modes, entry.devices)
    if entry.key.count("/") not in (3, 4):
        raise ValueError(f"the key {entry.key!r} is not op/api/property/symptom[/detail]")
    op, api, prop, symptom = entry.key.split("/")[:4]
    require_known(op, CATALOGUE, "op")
    require_known(prop, PROPERTIES, "property")
    require_known(symptom, SYMPTOMS, "symptom")
    for dtype in entry.dtypes or ():
        require_known(dtype, dtypes.ALL, "element type")
    witnesses = {}
    for number, text in enumerate(entry.witnesses, 1):
        try:
            stored = witnesses[witness_name(text)] = case_files.decode(text)
        except (ValueError, msgspec.MsgspecError) as error:
            raise ValueError(f"witness {number}: {error}") from None
        own = f"{stored.subject.op.name}/{stored.subject.binding.api}/{stored.prop.name}"
        if (own, stored.subject.target.framework) != (f"{op}/{api}/{prop}", entry.framework):
            raise ValueError(f"witness {number} is about {own}, and the key is {entry.key}")
    typed = (frozenset(entry.dtypes),) if entry.dtypes else ()
    clauses = tuple(
        typed + _clause(text, CATALOGUE[op]) for text in re.split(r"\sor\s", entry.traits.strip())
    )
    elusive, versions = entry.flaky or entry.depends_on_processor, SpecifierSet(entry.versions)
    return entry, Known(entry.key, versions, clauses, witnesses, elusive, entry.reason, entry.link)


def _clause(text: str, op: Op) -> Clause:
    clause = tuple(frozenset(term.split("|")) for term in text.split())
    for word in (word for words in clause for word in words):
        require_trait(word, op)
    for one, other in itertools.combinations(clause, 2):
        if one.isdisjoint(other) and len(set(map(facet, one | other))) == 1:
            words = sorted(one | other)
            raise ValueError(f"no case is {' and '.join(words)} at once; write {'|'.join(words)}")
    return clause
