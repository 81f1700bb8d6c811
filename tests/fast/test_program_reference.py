"""What the reference says of a program, and how one is stored."""

import json
from dataclasses import replace

import numpy as np
import pytest
from program_parts import THROUGH_A_VIEW, TORCH, as_file, floats, step

from opconform.adapters.staging import View
from opconform.adapters.targets import Target
from opconform.properties import any_case
from opconform.properties.programs.evaluating import evaluate
from opconform.properties.programs.program import Program, Run, Size, Step
from opconform.properties.programs.source import Source
from opconform.reference.dtypes import round_to
from opconform.reference.op import OPS
from opconform.reference.programs import Unfit


def expected(program):
    return {
        (x.run, x.kind, x.name): x.expectation.values[0].tolist()
        for x in evaluate(program, TORCH).observed
    }


def test_a_write_through_a_view_reaches_its_base_and_no_copy():
    assert expected(THROUGH_A_VIEW) == {
        (0, "result", "before"): [1, 3],
        (0, "result", "v"): [-1, -3],
        (0, "buffer", "x"): [-1, 2, -3, 4],
        (0, "sharing", "before"): [False],
        (0, "sharing", "v"): [True],
    }
    assert str(Source(TORCH, [evaluate(THROUGH_A_VIEW, TORCH)]).call).splitlines() == [
        "def call(x0):",
        "    t0 = x0[::2]",
        "    t1 = torch.clone(t0)",
        "    t0.neg_()",
        "    return [t1, t0]",
    ]


def test_inputs_that_overlap_see_each_others_writes():
    apart = floats(x=[1, 2], y=[2, 3])
    views = {"x": View((1,), 0, 3), "y": View((1,), 1, 3)}
    steps = step("w", "negative", "Tensor.neg_", "x"), step("t", "add", "add", "x", "y")
    found = expected(Program(steps, ("t",), (apart, Run(apart.arrays, views, {"y": "x"}))))
    assert (found[0, "result", "t"], found[1, "result", "t"]) == ([1, 1], [-3, 1])
    assert found[1, "buffer", "x"] == [-1, -2, 3]


def test_narrow_integers_wrap_around_before_they_are_widened():
    steps = step("a", "add", "add", "x", "x"), step("t", "sum", "sum", "a")
    run = Run({"x": np.array([200, 100], np.uint8)})
    assert expected(Program(steps, ("t",), (run,)))[0, "result", "t"] == 144 + 200


def test_a_gradient_is_taken_at_the_values_before_a_later_write():
    steps = (
        step("c", "copy", "clone", "x"),
        step("t", "multiply", "mul", "c", "w"),
        step("u", "negative", "Tensor.neg_", "x"),
    )
    program = Program(steps, ("t",), (floats(x=[3, 5], w=[7, 11]),), wrt=("w",))
    # The cotangent starts 1, -2.
    assert expected(program)[0, "gradient", "w"] == [3, -10]


def test_an_attribute_may_be_a_length_that_changes_between_runs():
    filling = step("t", "full", "full", shape=(1,), value=0, dtype="float32")
    filling = replace(filling, attrs={**filling.attrs, "value": Size("x", 0)})
    program = Program((filling,), ("t",), (floats(x=[0, 0]), floats(x=[0, 0, 0])))
    assert (expected(program)[0, "result", "t"], expected(program)[1, "result", "t"]) == ([2], [3])
    assert "torch.full((1,), x0.shape[0]," in str(Source(TORCH, [evaluate(program, TORCH)]).call)


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([step("a", "negative", "neg", "x"), step("t", "log", "log", "a")], "not finite"),
        (
            [
                step("a", "reshape", "reshape", "x", shape=(2, 1)),
                step("t", "negative", "Tensor.neg_", "x"),
            ],
            "may share memory",
        ),
        (
            [
                step("a", "broadcast_to", "Tensor.expand", "x", shape=(2, 2)),
                step("t", "negative", "Tensor.neg_", "a"),
            ],
            "may share memory",
        ),
        (
            [
                step("a", "log", "log", "x"),
                step("b", "exp", "exp", "a"),
                step("t", "less", "lt", "b", "x"),
            ],
            "rounding",
        ),
    ],
    ids=["outside-a-domain", "view-or-copy", "overlapping-view", "open-comparison"],
)
def test_a_program_without_one_right_answer_is_not_judged(steps, reason):
    with pytest.raises(Unfit, match=reason):
        evaluate(Program(tuple(steps), ("t",), (floats(x=[3, 5]),)), TORCH)


def test_the_bound_admits_rounding_and_no_more():
    x = np.random.default_rng(0).standard_normal((4, 64)).astype(np.float32)
    steps = (
        step("a", "exp", "exp", "x"),
        step("b", "tanh", "tanh", "a"),
        step("t", "sum", "sum", "b"),
    )
    (right, *_) = (
        x.expectation for x in evaluate(Program(steps, ("t",), (Run({"x": x}),)), TORCH).observed
    )
    assert abs(np.tanh(np.exp(x)).sum() - right.values) <= right.bound < 1e-4 * right.values


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda x: x["steps"][1].update(operands=["nothing"]), "an earlier result"),
        (lambda x: x["steps"][0]["attrs"].update(index="print(1)"), "cannot be judged"),
        (lambda x: x["steps"][0].update(api="os.system"), "unknown api"),
        (lambda x: x["runs"][0]["x0"].update(shape=[2**40]), "limit"),
        (lambda x: x["runs"][0]["x0"].update(view=[[9], 0, 4]), "does not fit"),
        (lambda x: x.update(outputs=["t9"]), "each output"),
        (lambda x: x.update(wrt=["t0"]), "wrt must name inputs"),
    ],
)
def test_a_file_that_was_edited_wrongly_is_refused(edit, cause):
    stored = json.loads(as_file(TORCH, THROUGH_A_VIEW))
    edit(stored)
    with pytest.raises(ValueError, match=cause):
        any_case.decode(json.dumps(stored))


def test_a_step_keeps_the_recipe_by_which_a_baseline_knows_it():
    drawn = replace(step("t", "gcd", "gcd", "x", "x"), recipe="integer-minimum")
    program = Program((drawn,), ("t",), (Run({"x": np.array([6], np.int8)}),))
    (evaluation,) = any_case.decode(as_file(TORCH, program)).evaluated(TORCH).evaluations
    assert evaluation.structures[0].call.recipe == "integer-minimum"


def test_jax_has_no_step_whose_result_has_a_weak_type():
    target = Target("jax", "jit")
    (binding,) = [
        x for x in target.backend.bindings if (x.op, x.api) == ("add_scalar", "jax.numpy.add")
    ]

    def added(own, promoted):
        attrs = OPS["add_scalar"].complete_attributes({"scalar": 2.5, "dtype": promoted})
        steps = (Step(binding, binding.forms[0], ("x",), attrs, ("t",)),)
        return evaluate(Program(steps, ("t",), (Run({"x": np.ones(2, own)}),)), target)

    assert added("float32", "float32").observed[0].expectation.values.tolist() == [[3.5, 3.5]]
    with pytest.raises(Unfit, match="weak type"):
        added("int32", "float64")


def test_a_gradient_may_round_after_each_of_its_paths():
    steps = (
        step("a", "negative", "neg", "x"),
        step("b", "copy", "clone", "x"),
        step("c", "multiply", "mul", "x", "w"),
    )

    def differentiated(dtype):
        x, w = (round_to(np.array([number]), dtype) for number in (1, 0.01))
        program = Program(steps, ("a", "b", "c"), (Run({"x": x, "w": w}),), wrt=("x",))
        return evaluate(program, TORCH).observed[0].expectation.values

    assert differentiated("float32") == pytest.approx(0.01)
    # The first two paths cancel, and the third may have been added to either before that.
    with pytest.raises(Unfit, match="rounding could explain"):
        differentiated("bfloat16")


def test_an_infinite_slope_is_unfit_even_where_the_step_before_selects_it_away():
    steps = step("r", "relu", "nn.functional.relu", "x"), step("t", "sqrt", "sqrt", "r")
    assert expected(Program(steps, ("t",), (floats(x=[4]),), ("x",)))[0, "gradient", "x"] == [0.25]
    with pytest.raises(Unfit):
        expected(Program(steps, ("t",), (floats(x=[4, -1]),), ("x",)))


def test_a_gradient_that_its_type_cannot_hold_is_unfit():
    steps = (
        step("s", "astype", "Tensor.to", "x", dtype="float32"),
        step("t", "multiply", "mul", "s", "w"),
    )

    def differentiated(weight):
        run = Run({"x": np.float16([1]), "w": np.float32([weight])})
        return expected(Program(steps, ("t",), (run,), ("x",)))

    assert differentiated(3)[0, "gradient", "x"] == [3]
    with pytest.raises(Unfit, match="finite"):
        differentiated(1e6)


def test_a_call_that_needs_known_sizes_is_not_traced_with_unknown_ones():
    target = Target("tensorflow", "graph")
    (binding,) = [x for x in target.backend.bindings if x.api == "tf.unstack"]
    attrs = OPS["unstack"].complete_attributes({"axis": 0, "piece": 0})
    steps = (Step(binding, binding.forms[0], ("x",), attrs, ("t",)),)
    evaluate(Program(steps, ("t",), (floats(x=[1, 2]), floats(x=[3, 4]))), target)
    with pytest.raises(Unfit, match=r"tf\.unstack"):
        evaluate(Program(steps, ("t",), (floats(x=[1, 2]), floats(x=[3, 4, 5]))), target)


def test_a_shorter_input_cannot_keep_a_count_that_it_has_no_room_for():
    steps = (step("t", "nonzero", "nonzero", "x", size=3, is_exact=True),)
    assert expected(Program(steps, ("t",), (floats(x=[1, 2, 3]),)))[0, "result", "t"] == [
        [0],
        [1],
        [2],
    ]
    with pytest.raises(Unfit, match="too few elements"):
        expected(Program(steps, ("t",), (floats(x=[1]),)))


def test_only_a_scatter_of_extremes_may_leave_a_residue_in_a_zero_gradient():
    def bound(reduce):
        attrs = {"axis": 0, "reduce": reduce, "include_self": reduce == "max", "from_end": False}
        steps = (step("t", "scatter_reduce", "scatter_reduce", "x", "i", "u", **attrs),)
        run = Run({"x": np.float32([1, 2]), "i": np.int64([0]), "u": np.float32([5])})
        right = evaluate(Program(steps, ("t",), (run,), ("x",)), TORCH).observed[0].expectation
        assert right.values[0, 0] == 0
        return right.bound[0, 0]

    assert bound("sum") < 1e-30 < bound("max") < 1e-5


def test_a_split_is_left_out_for_its_number_of_pieces_and_not_for_their_sizes():
    run = floats(x=np.ones(1000))
    halves = step("t", "split", "split", "x", sizes=(1, 999))
    assert expected(Program((halves,), ("t",), (run,)))[0, "result", "t"] == [1]
    with pytest.raises(Unfit, match="pieces"):
        expected(Program((step("t", "unstack", "unbind", "x"),), ("t",), (run,)))


def test_an_api_without_a_derivative_is_not_differentiated():
    steps = (step("t", "i1", "special.modified_bessel_i1", "x"),)
    with pytest.raises(Unfit, match="no derivative"):
        expected(Program(steps, ("t",), (floats(x=[1]),), ("x",)))
