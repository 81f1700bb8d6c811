"""What a run asks of a baseline: whether a failure is known, and whether coverage is lost."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from packaging.specifiers import SpecifierSet

from ...adapters.devices import is_gpu, split_device
from ...adapters.targets import Target
from ...properties import any_case, case_files
from ...properties.case_files import StoredCase
from ...properties.cases.subject import Subject
from ...properties.cases.traits import FAILURE_WORDS, Traits, traits
from ...properties.programs.blocks import PROGRAMS
from ...properties.programs.files import StoredProgram
from ...properties.search.known import Clause, Known, holds
from ...reference.catalogue import CATALOGUE
from ...reports import coverage
from ...reports.record import HUNT, Lost, Report, Result, TargetRecord
from .format2 import Coverage, Defect, Rule, Witness, specifiers
from .scope_text import parse_clause


def covered_name(result: Result) -> str:
    return f"{result.op}/{result.api}/{result.property}"


@lru_cache(maxsize=4096)
def decoded(case: str) -> StoredCase | StoredProgram:
    return any_case.decode(case)


_case = lru_cache(maxsize=4096)(case_files.decode)


def reaches(defect: Defect, rule: Rule, target: Target | TargetRecord) -> bool:
    return (
        target.framework == defect.framework
        and defect.name in (None, target.name)
        and target.mode in rule.modes
        and split_device(target.device)[0] in rule.devices
    )


def holds_witness(clauses: Iterable[Clause], witness: Witness) -> bool:
    """Whether its structure lies in the scope, whatever its values are."""
    stored = decoded(witness.case)
    if isinstance(stored, StoredProgram):
        words = frozenset([stored.evaluated(stored.target).element_type])
    else:
        words = traits(stored.subject, stored.case.structure).union(FAILURE_WORDS)
    return any(holds(clause, words) for clause in clauses)


class Baseline:
    def __init__(
        self,
        defects: Sequence[Defect] = (),
        tables: Sequence[Coverage] = (),
        is_builtin: bool = False,
        digest: str = "",
    ) -> None:
        self.defects, self.coverage, self.digest = defects, tables, digest
        self._is_builtin = is_builtin
        self._by_api: dict[str, list[tuple[Defect, Rule]]] = defaultdict(list)
        for defect in defects:
            for rule in defect.rules:
                for api in rule.apis:
                    self._by_api[api].append((defect, rule))
        self._of_programs = [api for api in self._by_api if is_of_programs(api)]
        self._known: dict[tuple[str, Target], tuple[Known, ...]] = {}

    def known(self, subject: Subject) -> tuple[Known, ...]:
        api, target = f"{subject.op.name}/{subject.binding.api}", subject.target
        if self._is_builtin and not subject.op.is_built_in:
            # A user's op has taken the name of one that the builtin baseline is about.
            return ()
        if (api, target) not in self._known:
            known = self._recorded(subject, target)
            if self._is_builtin and is_gpu(target.device):
                # Most lie in code that the devices share. A GPU that lacks one has fixed nothing.
                on_cpu = self._recorded(subject, replace(target, device="cpu"))
                known += [replace(x, witnesses={}, programs={}, elusive=True) for x in on_cpu]
            self._known[api, target] = tuple(known)
        return self._known[api, target]

    def _recorded(self, subject: Subject, target: Target) -> list[Known]:
        api = f"{subject.op.name}/{subject.binding.api}"
        return [
            _known(subject, name, defect, rule, symptom)
            for name in (self._of_programs if subject.binding is PROGRAMS else [api])
            for defect, rule in self._by_api.get(name, ())
            if reaches(defect, rule, target)
            for symptom in rule.symptoms
        ]

    def known_for(self, subject: Subject, version: str, key: str, traits: Traits) -> Known | None:
        alike = (k for k in self.known(subject) if k.key == key and k.applies_to(version))
        return next((known for known in alike if known.covers(traits)), None)

    def own_apis(self) -> set[tuple[str, str, str]]:
        """The framework, op and api of all that a user's baseline records for no named target."""
        keys = [
            (defect.framework, api)
            for api, rules in self._by_api.items()
            for defect, _ in rules
            if defect.name is None and not is_of_programs(api)
        ]
        keys += [(t.framework, key) for t in self.coverage if t.name is None for key in t.compared]
        parts = ((framework, key.split("/")) for framework, key in keys)
        return set() if self._is_builtin else {(name, key[0], key[1]) for name, key in parts}

    def tables_for(self, result: Result, profile: str) -> list[Coverage]:
        """Those nearest to the run, so that another profile or release loses nothing unseen."""
        name, target = covered_name(result), result.target
        place = target.framework, target.mode, split_device(target.device)[0]
        tables = [
            table
            for table in self.coverage
            if (table.framework, table.mode, table.device) == place
            and table.name in (None, target.name)
            and name in table.compared
        ]
        if self._is_builtin:
            tables = tables if CATALOGUE[result.op].is_built_in else []
            # It cannot be told what an older release lacks.
            tables = [t for t in tables if t.name == target.name and t.is_for(target.version)]
        tables = [table for table in tables if table.name == target.name] or tables
        tables = [table for table in tables if table.is_for(target.version)] or tables
        tables = [table for table in tables if table.profile == profile] or tables
        return [table for table in tables if table.oldest == max(t.oldest for t in tables)]

    def lost(self, result: Result, report: Report) -> list[Lost]:
        """What was compared before, and is now unsupported."""
        if not (tables := self.tables_for(result, report.profile)):
            return []
        words = set.intersection(*(set(t.compared[covered_name(result)].split()) for t in tables))
        plan = report.selection and report.selection.plan
        # The builtin baseline is from another machine, which may have other kernels.
        has_same_cases = not self._is_builtin and all(plan in table.plans for table in tables)
        what = coverage.lost_words(words, [result], has_same_cases, report.profile == HUNT)
        if all(table.profile == report.profile for table in tables):
            what = what or coverage.outside_domain(words, [result])
        place: dict[str, Any] = {"op": result.op, "api": result.api, "property": result.property}
        return [Lost(**place, target=result.target, what=what)] if what else []


def is_of_programs(api: str) -> bool:
    return api.startswith(f"{PROGRAMS.op}/")


def _known(subject: Subject, api: str, defect: Defect, rule: Rule, symptom: str) -> Known:
    clauses = tuple(parse_clause(line, subject.op) for line in rule.scope or [""])
    place = *api.split("/"), subject.target.mode
    own = [
        w for w in defect.witnesses if w.symptom == symptom and case_files.place(w.case) == place
    ]
    versions = specifiers(rule.versions)
    if subject.binding.is_users:
        # The defect is in the user's code, so it is there under an older framework too.
        versions = SpecifierSet(",".join(str(x) for x in versions if x.operator != ">="))
    return Known(
        defect=defect.id,
        severity=defect.severity,
        key=f"{api}/{symptom}",
        versions=versions,
        clauses=clauses,
        witnesses={} if is_of_programs(api) else {w.name: _case(w.case) for w in own},
        programs={w.name: w.case for w in own if is_of_programs(api)},
        elusive=rule.flaky or rule.depends_on_processor,
        reason=defect.reason,
        link=defect.link,
        processor=rule.processor or None,
    )
