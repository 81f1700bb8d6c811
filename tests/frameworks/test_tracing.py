"""What a long search learns from traces, on the real frameworks."""

import itertools
from contextlib import closing

import pytest

from opconform.adapters.targets import Target
from opconform.adapters.workers.supervision import Supervisor
from opconform.properties.cases.case import Structure
from opconform.properties.judging.executor import Executor
from opconform.properties.judging.registry import PROPERTIES
from opconform.properties.search.candidates import candidates
from opconform.properties.search.origins import Candidate
from opconform.properties.search.pools import pool
from opconform.properties.search.tracing import price, reaching_new_code
from opconform.properties.search.trials import Trials
from opconform.reference.calls import call
from opconform.runner.planning.profiles import PROFILES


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


@pytest.mark.parametrize(
    ("target", "short", "long"),
    [
        (Target("jax"), "jax.numpy.sqrt", "jax.scipy.special.i1"),
        (Target("tensorflow", "xla"), "tf.math.sqrt", "tf.math.cumulative_logsumexp"),
    ],
    ids=str,
)
def test_an_api_of_many_ops_is_priced_higher(trials_of, target, short, long):
    def priced(api):
        trials = trials_of(target, api, "gradients")
        subject = trials.executor
        offered = candidates(subject, trials.prop, pool(subject.op, PROFILES["quick"].pool_size))
        return price(trials, (x.structure for x in itertools.islice(offered, 7)))

    assert priced(short) == 1
    assert priced(long) > 2
