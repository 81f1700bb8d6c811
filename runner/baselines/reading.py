"""Reads a baseline of any released format, and refuses one with a mistake in it."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ...adapters.targets import BACKENDS, require_known
from ...properties import case_files
from ...properties.cases.traits import require_trait
from ...properties.cases.verdicts import SYMPTOMS
from ...properties.judging.registry import PROPERTIES
from ...properties.programs.program import CHANGED_OVERLAP, LATE_WRITE, OVERLAP
from ...properties.stored_files import BadFile, read_text
from ...reference.catalogue import CATALOGUE
from ...reports import coverage
from ..errors import Misuse
from ..planning.profiles import PROFILES
from ..toml_text import parse_toml
from . import format1, format2
from .baseline import Baseline, decoded, is_of_programs
from .format1 import by_cause, defect_from_entry
from .format2 import Coverage, Defect, Witness, defect_from_table, specifiers
from .scope_text import parse_clause

MOST_BYTES = 16 * 2**20
BUILTIN = Path(__file__).with_name("builtin.toml")
_LONGEST_KEY = 1000

T = TypeVar("T")


def load(name: str) -> Baseline:
    """`name` is a path, "builtin" or "none"."""
    if name == "none":
        return Baseline()
    path = BUILTIN if name == "builtin" else Path(name)
    return parse(text_of(path), path)


def text_of(path: Path) -> str:
    try:
        return read_text(path, "baseline", MOST_BYTES)
    except BadFile as error:
        raise Misuse(str(error)) from None


def parse(text: str, path: Path) -> Baseline:
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    try:
        tables = parse_toml(text)
        if path == BUILTIN:
            return _builtin(msgspec.convert(tables, format2.File), digest)
        if tables.get("format") == format2.FORMAT:
            stored = msgspec.convert(tables, format2.File)
            defects = _each("defect", stored.defect, lambda x: _checked(defect_from_table(x)))
            covered = stored.coverage
        elif tables.get("format") == format1.FORMAT:
            old = msgspec.convert(tables, format1.File)
            entries = _each("known", old.known, lambda x: _checked(defect_from_entry(x)))
            defects, covered = [defect for defect, _ in by_cause(entries)], old.coverage
        else:
            said = f"has format {tables['format']!r}" if "format" in tables else "names no format"
            raise ValueError(f"it {said}, and this opconform reads formats up to {format2.FORMAT}")
        for name, count in Counter(defect.id for defect in defects).items():
            if count > 1:
                raise ValueError(f"{count} defects have the id {name!r}")
        return Baseline(defects, _each("coverage", covered, _read_coverage), False, digest)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise Misuse(f"{path} is not a usable baseline: {error}") from None


def _builtin(stored: format2.File, digest: str) -> Baseline:
    """The tests check all of it, so that no run has to. Its witnesses are decoded on demand."""
    defects = list(map(defect_from_table, stored.defect))
    return Baseline(defects, msgspec.convert(stored.coverage, list[Coverage]), True, digest)


def _each(name: str, tables: list[dict[str, Any]], read: Callable[[dict[str, Any]], T]) -> list[T]:
    found = []
    for number, table in enumerate(tables, 1):
        try:
            found.append(read(table))
        except (ValueError, msgspec.MsgspecError) as error:
            title = table.get("id") or table.get("key")
            named = f" ({str(title)[:200]!r})" if title else ""
            raise ValueError(f"[[{name}]] number {number}{named}: {error}") from None
    return found


def _checked(defect: Defect) -> Defect:
    for rule in defect.rules:
        _require_target(defect.framework, rule.modes, rule.devices)
        specifiers(rule.versions)
        apis = {f"{x.op}/{x.api}" for x in BACKENDS[defect.framework].bindings}
        for symptom in rule.symptoms:
            _require_symptom(symptom)
        for api in rule.apis:
            if is_of_programs(api):
                for word in api[:_LONGEST_KEY].partition("/")[2].split("+"):
                    require_known(
                        word.removesuffix("_"),
                        [*CATALOGUE, OVERLAP, CHANGED_OVERLAP, LATE_WRITE],
                        "op",
                    )
            else:
                require_known(api[:_LONGEST_KEY], apis, "op/api")
            for line in rule.scope:
                parse_clause(line, CATALOGUE[api.partition("/")[0]])
    for number, witness in enumerate(defect.witnesses, 1):
        try:
            _require_covered(defect, witness)
        except (ValueError, msgspec.MsgspecError) as error:
            raise ValueError(f"witness {number}: {error}") from None
    return defect


def _require_symptom(symptom: str) -> None:
    if len(symptom) > _LONGEST_KEY:
        raise ValueError(f"a key is longer than the limit of {_LONGEST_KEY} characters")
    if symptom.count("/") not in (1, 2):
        raise ValueError(f"{symptom!r} is not property/symptom[/detail]")
    if "*" in symptom:
        raise ValueError(f"{symptom!r} has a wildcard; list each symptom in full")
    require_known(symptom.split("/")[0], PROPERTIES, "property")
    require_known(symptom.split("/")[1], SYMPTOMS, "symptom")


def _require_covered(defect: Defect, witness: Witness) -> None:
    stored = decoded(witness.case)
    api = "/".join(case_files.place(witness.case)[:2])
    prop = stored.prop if isinstance(stored.prop, str) else stored.prop.name
    is_listed = any(api in rule.apis and witness.symptom in rule.symptoms for rule in defect.rules)
    if not is_listed or not witness.symptom.startswith(f"{prop}/"):
        raise ValueError(f"it is about {api}/{prop}, for which {witness.symptom} is not listed")
    if stored.target.framework != defect.framework:
        raise ValueError(f"it is about {stored.target.framework}, not {defect.framework}")


def _require_target(framework: str, modes: Sequence[str], devices: Sequence[str]) -> None:
    require_known(framework, BACKENDS, "framework")
    for mode in modes:
        require_known(mode, BACKENDS[framework].modes, f"{framework} mode")
    for device in devices:
        require_known(device, ("cpu", "gpu"), "device")


def _read_coverage(table: dict[str, Any]) -> Coverage:
    covered = msgspec.convert(table, Coverage)
    _require_target(covered.framework, [covered.mode], [covered.device])
    require_known(covered.profile, PROFILES, "profile")
    specifiers(covered.versions)
    bindings = BACKENDS[covered.framework].bindings
    names = {f"{binding.op}/{binding.api}/{prop}" for binding in bindings for prop in PROPERTIES}
    for name, words in covered.compared.items():
        # A misspelt name would never apply, and neither would that of a kernel that is not loaded.
        require_known(name[:_LONGEST_KEY], names, "op/api/property")
        for word in words.split():
            _require_coverage_word(word, name.partition("/")[0])
    return covered


@cache
def _require_coverage_word(word: str, op: str) -> None:
    is_no_trait = word in coverage.DERIVATIVES or word in coverage.LEVEL_WORDS
    if not is_no_trait and word.partition("=")[0] not in CATALOGUE[op].attributes:
        require_trait(word, CATALOGUE[op])
