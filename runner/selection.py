"""Which targets, ops, apis and properties the command line asks for."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ..adapters.backend import Backend
from ..adapters.binding import Binding
from ..adapters.targets import BACKENDS, parse_target, require_known
from ..properties.bench import Subject
from ..properties.property import Property
from ..properties.registry import PROPERTIES
from ..reference.catalogue import CATALOGUE
from .environments import Environment
from .errors import Misuse
from .profiles import Profile


@dataclass(frozen=True)
class Selection:
    targets: Sequence[str] = ()
    ops: Sequence[str] = ()
    apis: Sequence[str] = ()
    properties: Sequence[str] = ()

    def bindings(self) -> list[tuple[Backend, Binding]]:
        """The selected bindings, installed or not. A name that selects nothing is a Misuse."""
        try:
            frameworks = [parse_target(text)[0] for text in self.targets] or BACKENDS
            for name in self.ops:
                require_known(name, CATALOGUE, "op")
            for name in self.properties:
                require_known(name, PROPERTIES, "property")
        except ValueError as error:
            raise Misuse(str(error)) from None
        offered = [
            (backend, binding)
            for backend in BACKENDS.values()
            for binding in backend.bindings
            if backend.name in frameworks and (not self.ops or binding.op in self.ops)
        ]
        apis = [binding.api for _, binding in offered]
        for pattern in self.apis:
            if not any(fnmatchcase(api, pattern) for api in apis):
                scope = " of the selected ops and targets" * bool(self.ops or self.targets)
                nearest = difflib.get_close_matches(pattern, apis, n=1, cutoff=0)[0]
                raise Misuse(f"no api{scope} matches {pattern!r}; did you mean {nearest!r}?")
        patterns = self.apis or ["*"]
        return [pair for pair in offered if any(fnmatchcase(pair[1].api, p) for p in patterns)]

    def work(self, environment: Environment, profile: Profile) -> list[tuple[Subject, Property]]:
        chosen = self.bindings()
        wanted = [parse_target(text) for text in self.targets]
        environment.require(framework for framework, _, _ in wanted)
        if not wanted:
            environment.require_any()
            needed = dict.fromkeys(backend.name for backend, _ in chosen)
            if not needed.keys() & set(environment.frameworks):
                environment.require(needed)
            wanted = [(framework, None, "cpu") for framework in environment.frameworks]
        targets = dict.fromkeys(
            environment.target(framework, each, device)
            for framework, mode, device in wanted
            for each in ([mode] if mode else profile.modes(BACKENDS[framework]))
        )
        work = [
            (subject, prop)
            for prop in PROPERTIES.values()
            if not self.properties or prop.name in self.properties
            for target in targets
            for backend, binding in chosen
            if backend is target.backend and prop.applies(subject := Subject(binding, target))
        ]
        if not work:
            raise Misuse("the selected properties and modes do not apply to the selected apis")
        return work
