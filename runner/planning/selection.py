"""Which targets, ops, apis and properties the settings ask for."""

import difflib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ...adapters.backend import Backend
from ...adapters.binding import Binding
from ...adapters.targets import BACKENDS, Target, parse_target
from ...properties.cases.subject import Subject
from ...properties.judging.property import Property
from ...properties.judging.registry import PROPERTIES
from ..errors import Misuse
from .environments import Environment, environment_for
from .profiles import Profile
from .settings import Settings, target_name


@dataclass(frozen=True)
class Selection:
    settings: Settings
    # The framework, op and api of what the user's baseline records, which must not drop out.
    recorded: Collection[tuple[str, str, str]] = ()

    def bindings(self) -> list[tuple[Backend, Binding]]:
        """The selected bindings, installed or not. A name that selects nothing is a Misuse."""
        settings, ops = self.settings, self.settings.ops
        frameworks = [
            parse_target(settings.spelled_out(t))[0] for t in settings.targets
        ] or BACKENDS
        offered = [
            (backend, binding)
            for backend in (BACKENDS[name] for name in dict.fromkeys([*BACKENDS, *frameworks]))
            for binding in backend.bindings
            if backend.name in frameworks and (not ops or binding.op in ops)
        ]
        if not offered:
            raise Misuse("the selected ops have no api in the selected targets")
        apis = [binding.api for _, binding in offered]
        for pattern in settings.apis:
            if not any(fnmatchcase(api, pattern) for api in apis):
                scope = " of the selected ops and targets" if ops or settings.targets else ""
                nearest = difflib.get_close_matches(pattern, apis, n=1, cutoff=0)[0]
                raise Misuse(f"no api{scope} matches {pattern!r}; did you mean {nearest!r}?")
        patterns = settings.apis or ["*"]
        return [pair for pair in offered if any(fnmatchcase(pair[1].api, p) for p in patterns)]

    def work(self, profile: Profile) -> list[tuple[Subject, Property]]:
        chosen, properties = self.bindings(), self.settings.properties
        targets = self.targets(chosen, profile)
        work = [
            (subject, prop)
            for prop in PROPERTIES.values()
            if not properties or prop.name in properties
            for target in targets
            for backend, binding in chosen
            if backend is target.backend and prop.applies(subject := Subject(binding, target))
        ]
        self.require_work([subject for subject, _ in work])
        return work

    def require_work(self, subjects: Sequence[Subject]) -> None:
        if not subjects:
            raise Misuse("the selected properties and modes do not apply to the selected apis")
        if idle := self._names_without_work(subjects):
            raise Misuse(f"the rest of the selection leaves nothing to check for {', '.join(idle)}")

    def _names_without_work(self, subjects: Sequence[Subject]) -> list[str]:
        settings, apis = self.settings, {subject.binding.api for subject in subjects}
        ops, targets = {s.binding.op for s in subjects}, {s.target for s in subjects}
        idle = {
            "ops": [op for op in settings.ops if op not in ops],
            "apis": [p for p in settings.apis if not any(fnmatchcase(a, p) for a in apis)],
            "targets": [
                text
                for text in settings.targets
                if not any(self._is_meant(text, target) for target in targets)
            ],
        }
        return [name for field in idle if field not in settings.narrowed for name in idle[field]]

    def _is_meant(self, text: str, target: Target) -> bool:
        _, mode, device = parse_target(self.settings.spelled_out(text))
        place = target.name or target.framework, target.device
        return place == (target_name(text), device) and mode in (None, target.mode)

    def _needed(
        self, chosen: Sequence[tuple[Backend, Binding]], installed: Collection[str]
    ) -> list[str]:
        """The frameworks that a run without a --target cannot leave out."""
        groups = [list(chosen)]
        groups += [[x for x in chosen if x[1].op == op] for op in self.settings.ops]
        groups += [[x for x in chosen if fnmatchcase(x[1].api, p)] for p in self.settings.apis]
        for backend, binding in chosen:
            if binding.is_users or (backend.name, binding.op, binding.api) in self.recorded:
                groups.append([(backend, binding)])
        names = ([backend.name for backend, _ in group] for group in groups)
        return [own[0] for own in names if own and set(own).isdisjoint(installed)]

    def targets(self, chosen: Sequence[tuple[Backend, Binding]], profile: Profile) -> list[Target]:
        wanted: list[tuple[Environment, tuple[str, str | None, str]]] = []
        for text in self.settings.targets:
            environment = environment_for(self.settings, text)
            wanted.append((environment, parse_target(self.settings.spelled_out(text))))
            environment.require([wanted[-1][1][0]])
        if not wanted:
            environment = environment_for(self.settings)
            environment.require_any()
            environment.require(self._needed(chosen, environment.frameworks))
            wanted = [(environment, (name, None, "cpu")) for name in environment.frameworks]
        targets = (
            environment.target(framework, each, device)
            for environment, (framework, mode, device) in wanted
            for each in ([mode] if mode else profile.modes(BACKENDS[framework]))
        )
        return list(dict.fromkeys(targets))
