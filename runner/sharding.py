"""Splits a check among the jobs of a CI matrix. Each job plans the whole, and takes its share."""

import hashlib
import heapq
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ..adapters.targets import Target
from ..properties.search import Unit
from ..reports.record import Shard
from . import quantities
from .demands import demands
from .errors import Misuse
from .settings import Settings


def share(whole: Sequence[Unit], settings: Settings) -> tuple[list[Unit], Shard | None]:
    if settings.shard is None:
        return list(whole), None
    index, count = quantities.shard(settings.shard)
    if count > len(whole):
        raise Misuse(f"the selection has work for at most {len(whole)} shards, and not {count}")
    loads, own = [(0.0, number) for number in range(1, count + 1)], set()
    for position in sorted(range(len(whole)), key=lambda position: -_cost(whole[position])):
        load, number = loads[0]
        heapq.heapreplace(loads, (load + _cost(whole[position]), number))
        own.update([position] * (number == index))
    shard = Shard(index=index, count=count, plan=_fingerprint(whole), demands=demands(whole))
    return [whole[position] for position in sorted(own)], shard


def _cost(unit: Unit) -> int:
    """Whole numbers, so that machines which round a power differently still agree."""
    return round(unit.budget + unit.prop.least_cost(unit.subject)) + 1


@cache
def _setting(target: Target) -> tuple[object, ...]:
    preload = target.preload and hashlib.sha256(Path(target.preload).read_bytes()).hexdigest()
    return target.tf32, target.variables, preload


def _fingerprint(units: Sequence[Unit]) -> str:
    """Of all that decides a run's cases and verdicts, but for where its files lie."""
    described = [
        (
            (unit.subject.op.name, unit.subject.binding.api, str(unit.subject.target)),
            (unit.prop.name, _cost(unit), unit.pool_size, unit.seed, unit.rounds),
            _setting(unit.subject.target),
            [
                (k.key, list(k.witnesses), [[*map(sorted, clause)] for clause in k.clauses])
                for k in unit.known
            ],
        )
        for unit in units
    ]
    return hashlib.sha256(repr((version("opconform"), described)).encode()).hexdigest()[:16]
