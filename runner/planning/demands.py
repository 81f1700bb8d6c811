"""What a run must compare to be trusted: each framework and device, and all that the user named."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

import msgspec

from ...adapters.targets import Target, parse_target, target_text
from ...properties.judging.values import VALUES
from ...properties.programs.program import PROGRAM
from ...properties.search.units import Unit
from ...reports.coverage import vague_types
from ...reports.record import Demand, Finding, Lost, Report, Result, TargetRecord
from .settings import Settings, target_name

_MOST_SHOWN = 4


def demands(units: Sequence[Unit], settings: Settings) -> list[Demand]:
    targets = dict.fromkeys(unit.subject.target for unit in units)
    found = [Demand(str(t), t.name or t.framework, t.device) for t in targets]
    modes = _named_modes(settings)
    named = [
        *(Demand(target, in_any_mode=False) for target in modes),
        *(Demand(op=op) for op in settings.ops),
        *(Demand(api=pattern) for pattern in settings.apis),
        *(Demand(property=name) for name in settings.properties),
        *_of_own_kernels(units, modes),
    ]
    for demand in dict.fromkeys(named):
        properties = {unit.prop.name for unit in units if is_about(demand, unit)}
        # A refusal or an inferred shape says nothing of what the api computes.
        if VALUES.name in properties:
            found.append(msgspec.structs.replace(demand, property=VALUES.name))
        elif properties:
            found.append(demand)
    return list(dict.fromkeys([*found, *_of_own_results(units, modes)]))


def _named_modes(settings: Settings) -> list[str]:
    named = []
    for text in settings.targets:
        _, mode, device = parse_target(settings.spelled_out(text))
        if mode is not None:
            named.append(target_text(target_name(text), mode, device))
    return named


def _of_own_kernels(units: Sequence[Unit], modes: Sequence[str]) -> Iterator[Demand]:
    for unit in units:
        binding, target = unit.subject.binding, unit.subject.target
        if not binding.is_users or (target.mode != "eager" and str(target) not in modes):
            continue
        whole = Demand(str(target), op=binding.op, api=binding.api, in_any_mode=False)
        yield whole
        if unit.prop is VALUES:
            for dtype in binding.declared_types or ("float32",):
                yield msgspec.structs.replace(whole, dtype=dtype)


def _of_own_results(units: Sequence[Unit], modes: Sequence[str]) -> Iterator[Demand]:
    for unit in units:
        binding, target = unit.subject.binding, unit.subject.target
        if not binding.is_users or (target.mode != "eager" and str(target) not in modes):
            continue
        own = Demand(
            str(target), op=binding.op, api=binding.api, property=unit.prop.name, in_any_mode=False
        )
        if not unit.subject.op.has_shape_rule:
            yield msgspec.structs.replace(own, is_about_vagueness=True)
        if unit.prop.name == "gradients":
            for kind in binding.derivatives or ():
                yield msgspec.structs.replace(own, derivative=kind)


def is_about(demand: Demand, unit: Unit) -> bool:
    target = unit.subject.target
    return demand.property in (None, unit.prop.name) and any(
        _reaches(demand, binding.op, binding.api, target) for binding in unit.bindings
    )


def _apis(result: Result) -> list[list[str]]:
    """The op and api of each call that it compared."""
    return [name.split("/") for name in result.apis] or [[result.op, result.api]]


def _reaches(demand: Demand, op: str, api: str, target: Target | TargetRecord) -> bool:
    if demand.in_any_mode:
        place = target.name or target.framework, target.device
        is_there = demand.family is None or (demand.family, demand.device) == place
    else:
        is_there = demand.target == str(target)
    return is_there and demand.op in (None, op) and fnmatchcase(api, demand.api or "*")


def shortfall(demand: Demand, report: Report) -> str | None:
    """What the report lacks of the demand, in words. Where it is red already, it lacks nothing."""
    red: list[Finding | Lost] = [*report.lost]
    red += [finding for finding in report.findings if finding.status == "new"]
    if any(x.op == PROGRAM or _reaches(demand, x.op, x.api, x.target) for x in red):
        return None
    results = [
        result
        for result in report.results
        if demand.property in (None, result.property)
        and any(_reaches(demand, op, api, result.target) for op, api in _apis(result))
    ]
    if demand.is_about_vagueness:
        vague = [dtype for result in results for dtype in vague_types(result.decided, result.vague)]
        problem = f"most results were too vague to judge in {', '.join(vague)} {describe(demand)}"
        return problem if vague else None
    # A call with an empty input counts for no type, since it may return before any kernel runs.
    types = {dtype for result in results for dtype in result.dtypes}
    kinds = {kind for result in results for kind in result.derivatives}
    if not types or demand.dtype not in (None, *types) or demand.derivative not in (None, *kinds):
        problem = f"nothing was compared {describe(demand)}"
    elif any(_refuses_some(result, demand.dtype) for result in results):
        problem = f"some calls were unsupported {describe(demand)}"
    else:
        return None
    reasons = [result.unsupported_reason for result in results if result.unsupported_reason]
    return (
        f"{problem} ({reasons[0]})" if reasons and _is_of_the_demand(results, demand) else problem
    )


def _is_of_the_demand(results: Sequence[Result], demand: Demand) -> bool:
    """Whether the first reason that the results give is about the demand's type."""
    return demand.dtype is None or all(r.unsupported_dtypes == [demand.dtype] for r in results)


def _refuses_some(result: Result, dtype: str | None) -> bool:
    return any({dtype, "nonempty"} <= set(line.split()) for line in result.unsupported_traits)


def describe(demand: Demand) -> str:
    subject = demand.api or demand.op
    parts = [
        subject and f"for {subject}",
        demand.dtype and f"in {demand.dtype}",
        demand.derivative and f"in the {demand.derivative} derivative",
        demand.target and f"on {demand.target}",
        demand.property and f"under `{demand.property}`",
    ]
    return " ".join(filter(None, parts))


def unmet(report: Report, wanted: Sequence[Demand]) -> str | None:
    """Why the run cannot be trusted, if it cannot."""
    lacking: dict[Demand, str] = {}
    for demand in wanted:
        whole = msgspec.structs.replace(demand, dtype=None)
        if whole not in lacking and (problem := shortfall(demand, report)):
            lacking[demand] = problem
    problems = list(lacking.values())
    if len(problems) > _MOST_SHOWN:
        problems[_MOST_SHOWN:] = [f"and {len(problems) - _MOST_SHOWN} more"]
    return "; ".join(problems) or None


def target_order(wanted: Sequence[Demand]) -> list[str]:
    return list(dict.fromkeys(demand.target for demand in wanted if demand.target))
