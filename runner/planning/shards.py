"""Splits a run among the jobs of a CI matrix. Each job plans the whole, and takes its share."""

import hashlib
import heapq
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version

from ...adapters.targets import Target
from ...adapters.variables import is_public
from ...properties.case_files import preload_digest
from ...properties.search.units import Unit
from ...reports.record import Demand, Shard
from ..errors import Misuse
from . import quantities
from .plugins import plugin_digests
from .settings import Settings
from .units import cost


def share(
    whole: Sequence[Unit], wanted: list[Demand], settings: Settings
) -> tuple[list[Unit], Shard | None]:
    if settings.shard is None:
        return list(whole), None
    index, count = quantities.shard(settings.shard)
    if count > len(whole):
        raise Misuse(f"the selection has work for at most {len(whole)} shards, and not {count}")
    loads, own = [(0.0, number) for number in range(1, count + 1)], set()
    for position in sorted(range(len(whole)), key=lambda position: -cost(whole[position])):
        load, number = loads[0]
        heapq.heapreplace(loads, (load + cost(whole[position]), number))
        if number == index:
            own.add(position)
    shard = Shard(
        index=index, count=count, plan=_fingerprint(whole), demands=wanted, met=[], found_by={}
    )
    return [whole[position] for position in sorted(own)], shard


@cache
def _setting(target: Target) -> tuple[object, ...]:
    # A token may differ between the jobs of one run.
    variables = [(name, value if is_public(name) else None) for name, value in target.variables]
    return target.tf32, variables, preload_digest(target.preload)


def _fingerprint(units: Sequence[Unit]) -> str:
    """Of all that decides a run's cases and verdicts, but for where its files lie."""
    described = [
        (
            (unit.subject.op.name, unit.subject.binding.api, str(unit.subject.target)),
            (unit.prop.name, cost(unit), unit.pool_size, unit.seed, unit.rounds),
            _setting(unit.subject.target),
            [binding.api for binding in unit.bindings],
            [
                (
                    k.defect,
                    k.key,
                    [*k.witnesses, *k.programs],
                    [[*map(sorted, clause)] for clause in k.clauses],
                )
                for k in unit.known
            ],
        )
        for unit in units
    ]
    whole = version("opconform"), plugin_digests(), described
    return hashlib.sha256(repr(whole).encode()).hexdigest()[:16]
