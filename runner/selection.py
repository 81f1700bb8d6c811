"""Which targets, ops, apis and properties the settings ask for."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ..adapters.backend import Backend
from ..adapters.binding import Binding
from ..adapters.targets import BACKENDS, Target, parse_target
from ..properties.bench import Subject
from ..properties.property import Property
from ..properties.registry import PROPERTIES
from .environments import Environment, environment_for
from .errors import Misuse
from .profiles import Profile
from .settings import Settings


@dataclass(frozen=True)
class Selection:
    settings: Settings

    def bindings(self) -> list[tuple[Backend, Binding]]:
        """The selected bindings, installed or not. A name that selects nothing is a Misuse."""
        settings, ops = self.settings, self.settings.ops
        frameworks = [
            parse_target(settings.spelled_out(t))[0] for t in settings.targets
        ] or BACKENDS
        offered = [
            (backend, binding)
            for backend in BACKENDS.values()
            for binding in backend.bindings
            if backend.name in frameworks and (not ops or binding.op in ops)
        ]
        if not offered:
            raise Misuse("the selected ops have no api in the selected targets")
        apis = [binding.api for _, binding in offered]
        for pattern in settings.apis:
            if not any(fnmatchcase(api, pattern) for api in apis):
                scope = " of the selected ops and targets" * bool(ops or settings.targets)
                nearest = difflib.get_close_matches(pattern, apis, n=1, cutoff=0)[0]
                raise Misuse(f"no api{scope} matches {pattern!r}; did you mean {nearest!r}?")
        patterns = settings.apis or ["*"]
        return [pair for pair in offered if any(fnmatchcase(pair[1].api, p) for p in patterns)]

    def work(self, profile: Profile) -> list[tuple[Subject, Property]]:
        chosen, properties = self.bindings(), self.settings.properties
        targets = self._targets([backend.name for backend, _ in chosen], profile)
        work = [
            (subject, prop)
            for prop in PROPERTIES.values()
            if not properties or prop.name in properties
            for target in targets
            for backend, binding in chosen
            if backend is target.backend and prop.applies(subject := Subject(binding, target))
        ]
        if not work:
            raise Misuse("the selected properties and modes do not apply to the selected apis")
        return work

    def _targets(self, needed: Sequence[str], profile: Profile) -> list[Target]:
        wanted: list[tuple[Environment, tuple[str, str | None, str]]] = []
        for text in self.settings.targets:
            environment = environment_for(self.settings, text)
            wanted.append((environment, parse_target(self.settings.spelled_out(text))))
            environment.require([wanted[-1][1][0]])
        if not wanted:
            environment = environment_for(self.settings)
            environment.require_any()
            if set(needed).isdisjoint(environment.frameworks):
                environment.require(needed)
            wanted = [(environment, (name, None, "cpu")) for name in environment.frameworks]
        targets = (
            environment.target(framework, each, device)
            for environment, (framework, mode, device) in wanted
            for each in ([mode] if mode else profile.modes(BACKENDS[framework]))
        )
        return list(dict.fromkeys(targets))
