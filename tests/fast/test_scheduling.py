"""How the units of a run are shared among its processes."""

from opconform.adapters.targets import Target
from opconform.properties.cases.subject import Subject
from opconform.properties.judging.values import VALUES
from opconform.properties.search.units import Unit
from opconform.runner.jobs.scheduling import shares_by_op
from opconform.runner.planning.profiles import PROFILES

TARGETS = Target("torch"), Target("jax")


def units_of(budget):
    size = PROFILES["quick"].pool_size
    subjects = (Subject(x, target) for target in TARGETS for x in target.backend.bindings)
    return [Unit(subject, VALUES, size, budget, 0) for subject in subjects]


def test_each_unit_is_in_one_share_with_all_others_of_its_op():
    units = units_of(budget=1000)
    first, second = shares_by_op(units, 2)
    assert sorted(map(id, [*first, *second])) == sorted(map(id, units))
    assert {x.subject.op.name for x in first}.isdisjoint(x.subject.op.name for x in second)
    assert 0.8 < len(first) / len(second) < 1.25


def test_few_ops_or_little_work_are_not_shared_by_op():
    assert shares_by_op(units_of(budget=10**6)[:10], 2) == []
    assert shares_by_op(units_of(budget=1), 8) == []
