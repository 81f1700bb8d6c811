"""From settings to units of work."""

from dataclasses import replace

from ..properties.search import Unit
from .baseline import Baseline
from .profiles import PROFILES
from .selection import Selection
from .settings import Settings


def plan(settings: Settings, baseline: Baseline) -> list[Unit]:
    profile = PROFILES[settings.profile]
    units = [
        replace(unit, rounds=settings.rounds, known=baseline.known(unit.subject))
        for unit in profile.plan(Selection(settings).work(profile), settings.seed)
    ]
    # A unit without a budget still replays the baseline's witnesses.
    return [unit for unit in units if unit.budget or unit.known]


def plan_hunt(settings: Settings, baseline: Baseline) -> list[Unit]:
    """Every mode is selected. Each lap of the hunt gives these units a pool and a budget."""
    profile = PROFILES["deep"]
    return [
        Unit(subject, prop, profile.pool_size, 0, settings.seed, known=baseline.known(subject))
        for subject, prop in Selection(settings).work(profile)
    ]
