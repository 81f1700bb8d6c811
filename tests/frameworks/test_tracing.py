"""What a long search learns from traces, on the real frameworks."""

from contextlib import closing

import pytest

from opconform.adapters.targets import Target
from opconform.adapters.workers.supervision import Supervisor
from opconform.properties.cases.case import Structure
from opconform.properties.judging.executor import Executor
from opconform.properties.judging.registry import PROPERTIES
from opconform.properties.search.origins import Candidate
from opconform.properties.search.tracing import price, reaching_new_code
from opconform.properties.search.trials import Trials
from opconform.reference.calls import call


@pytest.fixture
def trials_of():
    with closing(Supervisor(60)) as supervisor:

        def make(target, api, prop):
            binding = next(b for b in target.backend.bindings if b.api == api)
            return Trials(Executor(binding, target, supervisor), PROPERTIES[prop], ())

        yield make


def test_only_a_call_that_inductor_decomposes_anew_is_chosen(trials_of):
    trials = trials_of(Target("torch", "inductor"), "torch.bmm", "values")
    structures = [
        Structure(call("float32", (2, rows, 3), (2, 3, cols)), trials.executor.binding.forms[0])
        for rows, cols in ((4, 5), (5, 4), (1, 1), (6, 2), (1, 1))
    ]
    offered = [Candidate(None, structure) for structure in structures]
    chosen = reaching_new_code(trials, offered, {structures[0].identity}, 9)
    assert [candidate.structure for candidate in chosen] == [structures[2]]


def test_an_api_of_many_ops_is_priced_higher(trials_of):
    def priced(api):
        trials = trials_of(Target("jax"), api, "gradients")
        plain = Structure(call("float32", (3,)), trials.executor.binding.forms[0])
        return price(trials, plain.staged(wrt=(0,)))

    assert priced("jax.numpy.sqrt") == 1
    assert priced("jax.scipy.special.i1") > 2
