"""What a run must compare to be trusted: something in every framework and on every device."""

from collections.abc import Sequence

from ..properties.search import Unit
from ..reports import outcomes
from ..reports.record import Demand, Report


def demands(units: Sequence[Unit]) -> list[Demand]:
    found = []
    for unit in units:
        binding, target = unit.subject.binding, unit.subject.target
        place = str(target), target.name or target.framework, target.device
        found.append(Demand(*place))
        if unit.must_compare:
            found.append(Demand(*place, binding.op, binding.api))
    return list(dict.fromkeys(found))


def unmet(report: Report, wanted: Sequence[Demand]) -> list[str]:
    busy = outcomes.judged(report)
    places = {(outcomes.family(entry.target), entry.target.device) for entry in busy}
    apis = {(entry.op, entry.api, str(entry.target)) for entry in busy}
    idle = []
    for demand in wanted:
        if (demand.family, demand.device) not in places:
            idle.append(demand.target)
        elif demand.api and (demand.op, demand.api, demand.target) not in apis:
            idle.append(f"{demand.api} ({demand.target})")
    return list(dict.fromkeys(idle))


def target_order(wanted: Sequence[Demand]) -> list[str]:
    return list(dict.fromkeys(demand.target for demand in wanted))
