"""From settings to units of work."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...properties.judging.values import VALUES
from ...properties.search.known import Known
from ...properties.search.units import Unit
from ...reports.record import Selected
from ..baselines.baseline import Baseline
from .demands import demands, is_about
from .profiles import PROFILES, selected_modes
from .programs import plan_programs
from .selection import Selection
from .settings import Settings


class Plan(NamedTuple):
    # Those without a budget only replay the baseline's witnesses.
    units: list[Unit]
    # Those of the selection that get no generated case.
    unfunded: list[Unit]


def plan(settings: Settings, baseline: Baseline) -> Plan:
    profile = PROFILES[settings.profile]
    if settings.programs:
        return Plan(plan_programs(settings, baseline, profile), [])
    work = Selection(settings, baseline.own_apis()).work(profile)
    units = [
        replace(unit, rounds=settings.rounds, known=baseline.known(unit.subject))
        for unit in profile.plan(work, settings.seed)
    ]
    _fund_what_is_named(units, settings)
    unfunded = [unit for unit in units if not unit.budget]
    if settings.has_own_baseline:
        units = _for_plain_witnesses(units) + units
    # A fixed defect of the builtin baseline fails no run, so its witnesses earn no further unit.
    replays_all = settings.has_own_baseline or settings.is_strict
    units = [x for x in units if x.budget or (replays_all and _witnessed(x))]
    return Plan(
        _showing_each_defect_once(units) if unfunded and not replays_all else units, unfunded
    )


def _witnessed(unit: Unit) -> set[str]:
    """The defects of which it would replay a witness."""
    return {k.defect for k in unit.known for x in k.witnesses.values() if x.prop is unit.prop}


def _showing_each_defect_once(units: list[Unit]) -> list[Unit]:
    """Only the cheapest unit keeps a defect's witnesses. A hang's stay, to keep its calls out."""
    dearest_first = sorted(units, key=lambda unit: -unit.prop.least_cost(unit.subject))
    keepers = {defect: unit for unit in dearest_first for defect in _witnessed(unit)}

    def kept(unit: Unit, known: Known) -> Known:
        if not known.witnesses or known.symptom == "timeout" or keepers.get(known.defect) is unit:
            return known
        return replace(known, witnesses={})

    return [replace(unit, known=tuple(kept(unit, x) for x in unit.known)) for unit in units]


def _fund_what_is_named(units: list[Unit], settings: Settings) -> None:
    """A wide selection cannot afford a compile for every api."""
    for demand in demands(units, settings):
        own = [index for index, unit in enumerate(units) if is_about(demand, unit)]
        if not any(units[index].budget for index in own):
            unit = units[own[0]]
            units[own[0]] = replace(unit, budget=unit.prop.least_cost(unit.subject))


def _for_plain_witnesses(units: Sequence[Unit]) -> list[Unit]:
    """Any property may meet a failure of the plain call, so any must notice when it is fixed."""
    if any(unit.prop is VALUES for unit in units):
        return []
    plain = {
        unit.subject: replace(unit, prop=VALUES, budget=0)
        for unit in units
        if any(known.key.split("/")[2] == VALUES.name for known in unit.known)
    }
    return list(plain.values())


def cost(unit: Unit) -> int:
    """Whole numbers, so that machines which round a power differently still agree."""
    return round(unit.budget + (unit.owed or 1) * unit.prop.least_cost(unit.subject)) + 1


def selected(settings: Settings, units: Sequence[Unit] = ()) -> Selected:
    """A hunt gives no units, since the clock chooses its cases."""
    described = [
        (
            u.subject.op.name,
            u.subject.binding.api,
            str(u.subject.target),
            u.prop.name,
            cost(u),
            u.pool_size,
        )
        for u in units
        if u.budget
    ]
    return Selected(
        targets=list(settings.targets),
        ops=list(settings.ops),
        apis=list(settings.apis),
        properties=list(settings.properties),
        plan=hashlib.sha256(repr(described).encode()).hexdigest()[:12] if units else None,
        programs=settings.programs,
    )


def plan_hunt(settings: Settings, baseline: Baseline) -> list[Unit]:
    """Every mode is selected. Each lap of the hunt gives these units a pool and a budget."""
    profile = PROFILES["deep"]
    if settings.programs:
        return plan_programs(settings, baseline, profile)
    work = Selection(settings, baseline.own_apis()).work(profile)
    modes = selected_modes(subject for subject, _ in work)
    return [
        Unit(
            subject,
            prop,
            profile.pool_size,
            0,
            settings.seed,
            known=baseline.known(subject),
            modes=modes[subject.target.home],
        )
        for subject, prop in work
    ]
