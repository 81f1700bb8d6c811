"""What a long search learns by tracing calls, which is far cheaper than compiling them."""

import itertools
from collections.abc import Collection, Iterable, Iterator

from ..cases.case import Structure
from ..judging.executor import Trace
from .origins import Candidate
from .trials import Trials

# In estimated milliseconds.
COST_OF_A_TRACE = 25
_FRUITLESS_TRACES = 60
_MOST_PRICE = 4


def price(trials: Trials, first: Iterable[Structure]) -> float:
    """How many times dearer than its estimate an api is, since it is written as many ops."""
    costs, traced, estimated = trials.executor.costs, 0.0, 0.0
    for structure in first:
        if trace := _traced(trials, structure):
            traced += costs.step * len(trace.steps) + costs.part * trace.parts
            estimated += trials.prop.cost(trials.executor, structure)
    return min(max(traced / estimated, 1), _MOST_PRICE) if estimated else 1


def reaching_new_code(
    trials: Trials, offered: Iterable[Candidate], tried: Collection[str], most_traces: int
) -> Iterator[Candidate]:
    """Those that decompose into another set of steps than each call before them does.

    `tried` has the identities of the structures that have run, which are offered first.
    """
    seen: set[frozenset[str] | None] = set()
    fruitless = 0
    for candidate in itertools.islice(offered, len(tried) + most_traces):
        trace = _traced(trials, candidate.structure)
        steps = None if trace is None else frozenset(trace.steps)
        if candidate.structure.identity not in tried:
            fruitless += 1
            if steps not in seen:
                fruitless = 0
                yield candidate
        if fruitless == _FRUITLESS_TRACES:
            return
        seen.add(steps)


def _traced(trials: Trials, structure: Structure) -> Trace | None:
    return trials.executor.trace(trials.fill(trials.prop, structure, 0))
