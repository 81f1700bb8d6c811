import itertools
import random

import numpy as np
import pytest

from opconform.adapters.targets import BACKENDS, Target
from opconform.properties.cases.subject import Subject
from opconform.properties.cases.verdicts import Verdict
from opconform.properties.cases.views import ARRANGEMENTS, make_view, offsets
from opconform.properties.judging.registry import PROPERTIES
from opconform.properties.search.budgets import EstimatedCost
from opconform.properties.search.candidates import candidates
from opconform.properties.search.history import History, PastFailure
from opconform.properties.search.invalid_calls import invalid_neighbours
from opconform.properties.search.pools import enumerate_picks, pool
from opconform.reference import dtypes
from opconform.reference.calls import call
from opconform.reference.op import OPS
from opconform.runner.planning.profiles import PROFILES

QUICK = PROFILES["quick"]


def every_unit(*targets, properties=PROPERTIES):
    subjects = [Subject(b, target) for target in targets for b in target.backend.bindings]
    pairs = itertools.product(subjects, (PROPERTIES[name] for name in properties))
    return [(subject, prop) for subject, prop in pairs if prop.applies(subject)]


def within_budget(subject, prop, milliseconds):
    """The structures that a search tries when each of them passes."""
    budget, tried = EstimatedCost(subject, prop, milliseconds), []
    for _, structure in candidates(subject, prop, pool(subject.op, QUICK.pool_size)):
        if budget.is_spent():
            break
        tried.append(structure)
        budget.spend(structure, Verdict(compared=1))
    return tried


def test_the_enumerator_visits_each_leaf_once():
    def sample(draw):
        count = draw.choice("count", (0, 1, 2))
        return tuple(draw.choice("item", "abc") for _ in range(count))

    leaves = list(enumerate_picks(sample, random.Random(0)))
    # Every draw first picks, among four, whether it may be empty.
    assert len(leaves) == 4 * (1 + 3 + 9)
    assert len(set(leaves)) == 1 + 3 + 9


def test_a_pool_reaches_the_boundaries():
    calls = [entry.call for entry in pool(OPS["tril"], QUICK.pool_size)]
    assert {c.inputs[0].rank - 2 for c in calls} == {0, 1, 2, 3}
    matrices = [(*c.inputs[0].sizes[-2:], c.attrs["k"]) for c in calls]
    assert {(np.sign(m - n), min(m, n, 2)) for m, n, _ in matrices} == {
        (slant, least) for slant in (-1, 0, 1) for least in (0, 1, 2)
    }
    assert {k - n for _, n, k in matrices if n > 2} >= {-1, 0, 1}
    assert {k + m for m, _, k in matrices if m > 2} >= {-1, 0, 1}
    assert {k for _, _, k in matrices} >= {2**31 - 1, -(2**31), 2**63 - 1, -(2**63)}
    assert max(max(m, n) for m, n, _ in matrices) > 60


def test_a_pool_has_calls_with_nothing_degenerate():
    shapes = [[x.sizes for x in e.call.inputs] for e in pool(OPS["matmul"], QUICK.pool_size)]
    matrices = [(*a[-2:], b[-1]) for a, b in shapes if min(len(a), len(b)) > 1]
    assert sum(min(sizes) > 6 for sizes in matrices) >= 15
    assert sum(min(sizes) > 30 for sizes in matrices) >= 3
    assert sum(len(a) > 2 and {*a, *b} in ({2}, {3}) for a, b in shapes) >= 3

    traced = [OPS["diagonal"].result(e.call).sizes for e in pool(OPS["trace"], QUICK.pool_size)]
    assert sum(sizes[-1] > 30 for sizes in traced) >= 15


def test_the_first_structures_cover_every_type_and_form():
    (binding,) = [b for b in BACKENDS["tensorflow"].bindings if b.api == "tf.linalg.set_diag"]
    subject = Subject(binding, Target("tensorflow"))
    offered = candidates(subject, PROPERTIES["values"], pool(subject.op, QUICK.pool_size))
    structures = [next(offered).structure for _ in range(60)]
    assert {s.call.inputs[0].dtype for s in structures} == set(dtypes.ALL)
    assert {s.form for s in structures} == set(binding.forms)


def test_a_narrow_selection_pairs_each_type_with_a_long_sum_even_where_calls_are_dear():
    (binding,) = [b for b in BACKENDS["jax"].bindings if b.api == "jax.numpy.matmul"]
    subject = Subject(binding, Target("jax", "jit"))
    (unit,) = QUICK.plan([(subject, PROPERTIES["values"])], 0)
    inputs = [x.call.inputs[0] for x in within_budget(subject, unit.prop, unit.budget)]
    assert {x.dtype for x in inputs if x.sizes[-1] >= 32} == set(dtypes.ALL)


def test_invalid_calls_include_the_sly_ones():
    op = OPS["matrix_set_diag"]
    edits = invalid_neighbours(op, op.complete(call("float32", (2, 3, 4), (2, 3))))
    broken = {e.call.inputs[1].sizes: e.constraint for e in edits if e.place == "inputs[1]"}
    for sizes in (2, 1), (2, 0), (2, 4):
        assert broken[sizes] == "diagonal-length-matches"
    for sizes in (1, 3), (3, 2), (6,):
        assert broken[sizes] == "batch-dims-match"

    op = OPS["squeeze"]
    edits = invalid_neighbours(op, op.complete(call("float32", (1, 3), axes=(0,))))
    assert {e.call.attrs["axes"] for e in edits} >= {(2,), (-3,), (0, 0), (1,)}


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
def test_a_view_stays_inside_its_guards_and_only_a_broadcast_overlaps(arrangement):
    chance = random.Random(0)
    for sizes in [(), (3,), (2, 0), (4, 1), (2, 3), (2, 3, 4)] * 20:
        view = make_view(sizes, arrangement, chance)
        places = offsets(sizes, view)
        assert places.max(initial=0) < view.length - 1
        assert arrangement == "broadcast" or len(np.unique(places)) == places.size


def test_a_profile_spends_more_on_a_narrow_selection():
    work = every_unit(Target("jax"), properties=["values"])[:40]
    whole, alone = QUICK.plan(work * 10, 0), QUICK.plan(work[:1], 0)
    assert sum(unit.budget for unit in whole) <= QUICK.seconds * 1000.01
    assert alone[0].budget == pytest.approx(QUICK.seconds_per_api * 1000)
    assert alone[0].budget > 5 * whole[0].budget


def test_apis_take_turns_only_where_a_wide_selection_cannot_afford_a_compile_for_each():
    bindings = [b for b in BACKENDS["torch"].bindings if not b.forms[0].oracle]
    targets = Target("torch"), Target("torch", "inductor")
    work = [(Subject(b, target), PROPERTIES["values"]) for target in targets for b in bindings]
    eager, compiled = np.split(np.array([u.budget > 0 for u in QUICK.plan(work, 0)]), 2)
    assert eager.all()
    assert 20 < compiled.sum() < QUICK.seconds / 1.2
    narrow = [(subject, PROPERTIES["gradients"]) for subject, _ in work[:3]] * 5
    assert all(unit.budget for unit in QUICK.plan(narrow, 0))


def test_two_causes_of_death_do_not_hide_what_they_have_in_common():
    history = History()
    history.note(frozenset({"plain", "filled", "int8"}), [], was_compared=True)
    for traits in "empty int8", "filled float16", "empty int32", "filled float16 tall":
        words = frozenset({"plain", *traits.split()})
        history.note(words, [PastFailure("crash", None, None, words)], was_compared=True)
    assert history.covers(frozenset({"plain", "empty", "bool"}))
    assert history.covers(frozenset({"plain", "filled", "float16", "wide"}))
    assert not history.covers(frozenset({"plain", "filled", "int32"}))


@pytest.mark.thorough
def test_a_narrower_selection_gives_each_unit_at_least_what_a_wider_one_does():
    def budgets(work):
        return {(u.subject, u.prop): u.budget for u in QUICK.plan(work, 0)}

    targets = [
        Target(name, m)
        for name in ("jax", "tensorflow", "torch")
        for m in QUICK.modes(BACKENDS[name])
    ]
    work = every_unit(*targets)
    assert 0 in budgets(work).values()
    for narrowings in (
        [lambda s, _: s.target.framework == "jax", lambda s, _: s.target.mode == "jit"],
        [lambda _, p: p.name == "gradients", lambda s, _: s.op.is_composite],
        [lambda s, _: s.op.name == "matmul", lambda s, _: s.binding.api == "torch.mm"],
    ):
        wider = budgets(work)
        for is_kept in narrowings:
            narrower = budgets([pair for pair in wider if is_kept(*pair)])
            assert [pair for pair, own in narrower.items() if own < wider[pair] * (1 - 1e-9)] == []
            wider = narrower


def test_each_invalid_roll_can_be_spelled():
    """One edit leaves a shift with no axis."""
    for backend in BACKENDS.values():
        for binding in (x for x in backend.bindings if x.op == "roll" and x.native):
            subject = Subject(binding, Target(backend.name))
            entries = pool(subject.op, QUICK.pool_size)
            offered = candidates(subject, PROPERTIES["rejection"], entries, spent=500)
            for _, structure in itertools.islice(offered, 200):
                compile(subject.script(structure).render(), "script", "exec")


def subject_of(api, mode):
    target = Target("torch", mode)
    return next(Subject(x, target) for x in target.backend.bindings if x.api == api)


def test_a_long_search_takes_both_derivatives_where_all_axes_have_one_size():
    tried = within_budget(subject_of("torch.matmul", "eager"), PROPERTIES["gradients"], 4000)
    sizes = [([x.sizes for x in s.call.inputs], s.staging.derivative) for s in tried]
    broadcasts = [
        kind for (a, b), kind in sizes if len(a) > len(b) > 1 and len({*a, *b} - {1}) == 1
    ]
    assert {"reverse", "forward"} <= set(broadcasts)


@pytest.mark.parametrize("profile", ["quick", "ci"])
def test_the_first_pack_under_inductor_has_each_family_of_types_with_one_row(profile):
    subject = subject_of("torch.bmm", "inductor")
    offered = candidates(
        subject, PROPERTIES["values"], pool(subject.op, PROFILES[profile].pool_size)
    )
    inputs = [structure.call.inputs[0] for _, structure in itertools.islice(offered, 20)]
    types = {x.dtype for x in inputs if x.sizes[1] == 1 < x.sizes[2]}
    assert types >= {"float16", "complex64", "int8", "bool"}


@pytest.mark.parametrize(
    ("mode", "calls", "size"),
    [("inductor", 1.5, 1), ("inductor", 3, 20), ("inductor", 9, 48), ("aot", 500, 1)],
)
def test_a_gate_packs_only_dear_compiles_and_only_what_it_affords(mode, calls, size):
    subject = subject_of("torch.bmm", mode)
    budget = EstimatedCost(subject, PROPERTIES["values"], calls * subject.costs.call)
    assert budget.pack_size() == size
