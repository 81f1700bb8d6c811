"""From settings to the units of `--programs`: one for each target and property."""

from dataclasses import replace

from ...properties.cases.subject import Subject
from ...properties.judging.registry import PROPERTIES
from ...properties.programs import blocks
from ...properties.programs.blocks import PROGRAMS, Blocks
from ...properties.search.units import Unit
from ..baselines.baseline import Baseline
from ..errors import Misuse
from .profiles import Profile
from .selection import Selection
from .settings import Settings


def plan_programs(settings: Settings, baseline: Baseline, profile: Profile) -> list[Unit]:
    """They share the profile's whole budget, or else what it allows the selected apis."""
    selection, units = Selection(settings), []
    chosen = selection.bindings()
    for target in selection.targets(chosen, profile):
        own = tuple(binding for backend, binding in chosen if backend is target.backend)
        known = {
            (binding.op, binding.api): tuple(replace(x, witnesses={}) for x in entries)
            for binding in own
            if (entries := baseline.known(Subject(binding, target)))
        }
        subject = Subject(PROGRAMS, target)
        entries = baseline.known(subject)
        if not (settings.has_own_baseline or settings.is_strict):
            # A fixed defect of the builtin baseline fails no run, and a witness costs a compile.
            entries = tuple(replace(x, programs={}) for x in entries)
        first = Unit(subject, PROPERTIES["values"], profile.pool_size, 0, settings.seed)
        units += [
            replace(first, prop=prop, known=entries, blocks=Blocks(own, known))
            for name, prop in PROPERTIES.items()
            if own and blocks.applies(name, target) and name in (settings.properties or [name])
        ]
    selection.require_work([Subject(x, u.subject.target) for u in units for x in u.bindings])
    for name in settings.properties:
        if "properties" not in settings.narrowed and all(x.prop.name != name for x in units):
            raise Misuse(f"`{name}` does not apply to programs on the selected targets")
    apis = {(unit.subject.target, binding.api) for unit in units for binding in unit.bindings}
    seconds = min(profile.seconds, profile.seconds_per_api * len(apis))
    rate = 1000 * seconds / sum(unit.weight for unit in units)
    return [replace(x, budget=rate * x.weight, rounds=settings.rounds) for x in units]
