"""Measures how `check --profile ci` chooses calls: by triples of features, and by their traces.

Neither part compiles anything. Each compares equally many calls, chosen with and without.
"""

import itertools
from collections.abc import Iterable
from contextlib import closing

from opconform.adapters.targets import Target
from opconform.adapters.workers.supervision import Supervisor
from opconform.properties.judging.executor import Executor
from opconform.properties.judging.registry import PROPERTIES
from opconform.properties.search.candidates import candidates
from opconform.properties.search.covering import Offer, by_pairs, then_by_triples
from opconform.properties.search.origins import Candidate, Origin
from opconform.properties.search.pools import pool
from opconform.properties.search.tracing import reaching_new_code
from opconform.properties.search.trials import Trials
from opconform.runner.planning.profiles import PROFILES

APIS = (
    *("torch.bmm", "torch.matmul", "torch.addmm", "torch.var", "torch.cat", "torch.pow"),
    *("torch.linalg.solve", "torch.linalg.vector_norm", "torch.scatter_reduce", "torch.diagonal"),
    *("torch.nn.functional.avg_pool2d", "torch.nn.functional.cross_entropy"),
)
SIZE = PROFILES["ci"].pool_size
CHEAP_CALLS, TRACES = 500, 110
# About what `ci` compiles on Inductor before it turns to traces.
COMPILED = {"values": 40, "gradients": 8}


def _triples(offers: Iterable[Offer]) -> int:
    first = itertools.islice(offers, CHEAP_CALLS)
    return len({x for _, words in first for x in itertools.combinations(sorted(words), 3)})


def triples(executor: Executor) -> tuple[int, int]:
    types, form = itertools.cycle(executor.op.element_types), executor.binding.forms[0]
    offers = [
        (Origin(entry.picks, dtype, form), entry.features | {dtype})
        for entry, dtype in zip(pool(executor.op, SIZE), types, strict=False)
    ]
    tripled = then_by_triples(by_pairs(iter(offers)), lambda turn: "")
    return _triples(by_pairs(iter(offers))), _triples(tripled)


def decompositions(trials: Trials) -> tuple[int, int]:
    def distinct(chosen: Iterable[Candidate]) -> int:
        traces = (trials.executor.trace(trials.fill(trials.prop, x.structure, 0)) for x in chosen)
        return len({frozenset(trace.steps) for trace in traces if trace})

    count, entries = COMPILED[trials.prop.name], pool(trials.executor.op, SIZE)
    order = list(
        itertools.islice(candidates(trials.executor, trials.prop, entries), count + TRACES)
    )
    tried = {candidate.structure.identity for candidate in order[:count]}
    new = list(itertools.islice(reaching_new_code(trials, order, tried, TRACES), count // 3 + 1))
    return distinct(order[: count + len(new)]), distinct(order[:count] + new)


def main() -> None:
    target, totals = Target("torch", "inductor"), [0] * 6
    print(f"{'Without, and with':36}{'triples':>16}{'traces: values':>16}{'gradients':>16}")
    with closing(Supervisor(60)) as supervisor:
        for api in APIS:
            binding = next(x for x in target.backend.bindings if x.api == api)
            executor = Executor(binding, target, supervisor)
            row = [*triples(executor)]
            for name in COMPILED:
                row += decompositions(Trials(executor, PROPERTIES[name], ()))
            totals = [a + b for a, b in zip(totals, row, strict=True)]
            print(f"{api:36}{''.join(f'{n:8}' for n in row)}", flush=True)
    print(f"{'All':36}{''.join(f'{n:8}' for n in totals)}")


if __name__ == "__main__":
    main()
