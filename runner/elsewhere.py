"""Puts a finding's case to another framework, so that a reader sees who else gets it wrong."""

from ..adapters.supervision import Supervisor
from ..adapters.targets import Target
from ..properties.bench import Bench, Subject
from ..properties.respelling import spellings
from ..properties.shrinking import Witness
from ..reports.record import Elsewhere


def ask(supervisor: Supervisor, target: Target, origin: Subject, witness: Witness) -> Elsewhere:
    """Asks one api, a native one if there is any."""
    framework, prop = target.name or target.framework, witness.prop
    offered = spellings(origin, prop, witness.case, target)
    chosen = max(offered, key=lambda pair: pair[0].binding.native, default=None)
    if chosen is None:
        return Elsewhere(framework=framework, api=None, outcome="inexpressible")
    subject, case = chosen
    verdict = prop.judge(Bench(subject.binding, target, supervisor), case)
    answer = Elsewhere(framework=framework, api=subject.binding.api, outcome="passes")
    if verdict.failure is not None:
        answer.outcome, answer.message = "fails", verdict.failure.message
        if case.structure.neighbour is not None:
            supervisor.refresh()
    elif not verdict.compared:
        answer.outcome = "unsupported" if verdict.unsupported else "undecided"
    return answer
