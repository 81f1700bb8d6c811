"""How a failing program is made small, and told from a known one."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from packaging.specifiers import SpecifierSet
from program_parts import TORCH, floats, step

from opconform.adapters.staging import View
from opconform.adapters.targets import Target
from opconform.properties.cases.verdicts import Failure, Verdict
from opconform.properties.programs.blocks import Blocks, usable
from opconform.properties.programs.evaluating import evaluate
from opconform.properties.programs.judging import Failing, Judge
from opconform.properties.programs.program import Program, Run, Step
from opconform.properties.programs.refining import Refiner, _is_a_large_imprecise_gradient
from opconform.properties.programs.single_calls import as_single_call
from opconform.properties.programs.smaller import (
    with_a_plain_write,
    with_fewer_parts,
    with_plainer_inputs,
    with_plainer_values,
)
from opconform.properties.programs.steering import Steering
from opconform.properties.search.known import Known
from opconform.properties.search.tally import Tally


def failing_of(*steps, values=(3, 5)):
    program = Program(steps, steps[-1].results, (floats(x=values),))
    return Failing(evaluate(program, TORCH), Failure("wrong-values", ""))


def test_plainer_values_keep_a_length_that_depends_on_data():
    counted = step("t", "nonzero", "nonzero", "x", size=2, is_exact=True)
    for program in with_plainer_values(failing_of(counted, values=[0.01, 0, 5])):
        assert np.count_nonzero(program.runs[0].arrays["x"]) == 2


def test_a_view_and_a_call_shrink_to_that_call_on_a_strided_input():
    steps = step("v", "transpose", "permute", "x", axes=(1, 0)), step("t", "exp", "exp", "v")
    *_, program = with_fewer_parts(failing_of(*steps, values=[[1, 2, 3], [4, 5, 6]]))
    single = as_single_call(Failing(evaluate(program, TORCH), Failure("crash", "")))
    assert (single.prop.name, single.case.structure.staging.views) == (
        "memory",
        (View((1, 3), 0, 6),),
    )
    assert single.case.inputs[0].tolist() == [[[1, 4], [2, 5], [3, 6]]]


def test_a_call_whose_result_is_only_written_somewhere_shrinks_to_that_call():
    steps = step("t", "exp", "exp", "x"), step("w", "add", "Tensor.add_", "x", "t")
    failing = Failing(evaluate(Program(steps, (), (floats(x=[1]),)), TORCH), Failure("crash", ""))
    assert ("exp", ("t",)) in [(x.name, x.outputs) for x in with_fewer_parts(failing)]


def test_one_input_that_is_taken_twice_shrinks_to_an_ordinary_call():
    failing = failing_of(step("t", "add", "add", "x", "x"))
    assert as_single_call(failing) is None
    *_, program = with_fewer_parts(failing)
    assert as_single_call(Failing(evaluate(program, TORCH), failing.failure)).prop.name == "values"


ABS_EXP_TANH = (
    step("a", "abs", "abs", "x"),
    step("b", "exp", "exp", "a"),
    step("t", "tanh", "tanh", "b"),
)


def refined(needed, known_name, deadline=math.inf, is_steady=True):
    """With a target that is wrong on programs with the needed ops, and in a fresh worker too."""
    state = SimpleNamespace(is_fresh=False, seen=[], tally=Tally())

    class Wrong(Judge):
        def _together(self, members, stage):
            (member,) = members
            fails = needed <= {x.word for x in member.program.steps}
            fails &= is_steady or not state.is_fresh
            return [Verdict(1, failures=(Failure("wrong-values", ""),) * fails)]

    supervisor = SimpleNamespace(
        facts={"version": "1.0"}, refresh=lambda: setattr(state, "is_fresh", True)
    )
    key = f"program/{known_name}/values/wrong-values"
    known = Known("old", "high", key, SpecifierSet(), ((),), {}, False, "", None)
    unit = SimpleNamespace(known=(known,), blocks=Blocks((), {}))
    refiner = Refiner(
        Wrong(TORCH, supervisor), unit, state.tally, Steering(), (), repr, state.seen.append
    )
    refiner.refine(failing_of(*ABS_EXP_TANH), 0, deadline)
    found = [(x.program.name, x.known_id) for x in refiner.programs.values()]
    return found, state.tally.undecided, len(state.seen)


def test_a_known_program_is_recognized_however_few_tries_its_inputs_get():
    assert refined({"abs", "exp"}, "abs+exp") == ([("abs+exp", "old")], 0, 0)


def test_a_failure_at_the_deadline_is_new_only_if_it_could_be_no_known_one():
    assert refined({"abs", "exp"}, "abs+exp", deadline=0) == ([], 1, 0)
    assert refined({"abs", "exp"}, "cos+exp", deadline=0) == ([("abs+exp+tanh", None)], 0, 1)


def test_a_flaky_program_that_was_recorded_whole_is_known():
    found, _, _ = refined({"abs", "exp"}, "abs+exp+tanh", is_steady=False)
    assert found == [("abs+exp+tanh", "old")]


def test_a_change_of_overlap_is_one_finding_whatever_the_ops():
    apart = floats(x=[1, 2], y=[2, 3])
    shared = Run(apart.arrays, {"x": View((1,), 0, 3), "y": View((1,), 1, 3)}, {"y": "x"})
    write, read = step("w", "negative", "Tensor.neg_", "x"), step("t", "add", "add", "x", "y")
    assert Program((write, read), ("t",), (apart, shared)).name == "changed-overlap"
    assert Program((write, read), ("t",), (shared,)).name == "add+negative_+overlap"
    assert Program((read,), ("t",), (apart, shared)).name == "add+overlap"


def test_shorter_inputs_keep_a_tie():
    program = Program(
        (step("t", "maximum", "maximum", "x", "y"),),
        ("t",),
        (floats(x=[0.3, 1, 2, 3], y=[0.3, 5, 6, 7]),),
    )
    first, *_ = with_plainer_inputs(Failing(evaluate(program, TORCH), Failure("crash", "")))
    x, y = first.runs[0].arrays.values()
    assert (x.shape, x[0]) == ((2,), y[0])


def test_one_call_that_is_traced_again_is_that_call_with_unknown_sizes():
    target = Target("tensorflow", "graph")
    (binding,) = [x for x in target.backend.bindings if x.api == "tf.math.exp"]
    steps = (Step(binding, binding.forms[0], ("x",), {}, ("t",)),)
    program = Program(steps, ("t",), (floats(x=[[1, 2]]), floats(x=[[1, 2, 3]])))
    single = as_single_call(Failing(evaluate(program, target), Failure("crash", "")))
    assert (single.prop.name, single.case.structure.staging.told) == ("shapes", ((1, None),))


def test_a_call_with_two_results_is_dropped_with_both():
    sort = replace(step("v", "sort_with_indices", "sort", "x"), results=("v", "i"))
    steps = sort, step("t", "negative", "neg", "i"), step("u", "exp", "exp", "v")
    program = Program(steps, ("t", "u"), (floats(x=[2, 1]),))
    for smaller in with_fewer_parts(Failing(evaluate(program, TORCH), Failure("crash", ""))):
        made = {*smaller.inputs, *(name for x in smaller.steps for name in x.results)}
        assert made.issuperset(name for x in smaller.steps for name in x.operands)


def test_a_strided_input_shrinks_with_the_order_of_its_axes_and_its_gaps():
    steps = (step("t", "reshape", "reshape", "x", shape=(1200,)),)
    run = Run({"x": np.ones((40, 30), np.float32)}, {"x": View((1, 45), 0, 1400)})
    failing = Failing(evaluate(Program(steps, ("t",), (run,)), TORCH), Failure("crash", ""))
    (run,) = next(with_plainer_inputs(failing)).runs
    assert (run.arrays["x"].shape, run.views["x"].strides) == ((2, 30), (1, 3))


def test_any_write_may_become_a_doubling():
    failing = failing_of(step("w", "negative", "Tensor.neg_", "x"), step("t", "exp", "exp", "x"))
    (program,) = with_a_plain_write(failing, usable(TORCH.backend.bindings, TORCH))
    (buffer,) = (x for x in evaluate(program, TORCH).observed if x.name == "x")
    assert buffer.expectation.values.tolist() == [[6, 10]]


@pytest.mark.parametrize(("length", "is_undecided"), [(2, False), (100_000, True)])
def test_an_imprecise_gradient_is_undecided_only_if_it_is_too_large_for_its_rule(
    length, is_undecided
):
    program = Program((step("t", "exp", "exp", "x"),), ("t",), (floats(x=np.ones(length)),), ("x",))
    failing = Failing(evaluate(program, TORCH), Failure("imprecise", ""))
    assert _is_a_large_imprecise_gradient(failing) == is_undecided
