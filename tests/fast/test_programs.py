"""Programs without a framework: what the reference says of them, and which ones are made."""

import json
import math
import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from packaging.specifiers import SpecifierSet

from opconform.adapters.staging import View
from opconform.adapters.targets import Target
from opconform.properties import any_case
from opconform.properties.cases.verdicts import Failure, Verdict
from opconform.properties.programs import files
from opconform.properties.programs.blocks import Blocks, usable
from opconform.properties.programs.chains import COMMON_OPS, LAYOUT_OPS
from opconform.properties.programs.drawing import calls_around, fresh_values, large_sizes
from opconform.properties.programs.evaluating import evaluate
from opconform.properties.programs.failures import ProgramFailure
from opconform.properties.programs.features import features
from opconform.properties.programs.generating import Generator
from opconform.properties.programs.judging import Failing, Judge
from opconform.properties.programs.program import Program, Run, Size, Step
from opconform.properties.programs.refining import Refiner
from opconform.properties.programs.single_calls import as_single_call
from opconform.properties.programs.smaller import with_fewer_parts, with_plainer_values
from opconform.properties.programs.source import Source
from opconform.properties.programs.steering import Steering
from opconform.properties.search.known import Known
from opconform.properties.search.tally import Tally
from opconform.reference.calls import Call
from opconform.reference.dtypes import round_to
from opconform.reference.inputs.sampling import Draw
from opconform.reference.inputs.value_classes import general
from opconform.reference.op import OPS
from opconform.reference.programs import Unfit
from opconform.reference.rules.shapes import Shape

TORCH = Target("torch", "aot")


def step(result, op, api, *operands, **attrs):
    (binding,) = [x for x in TORCH.backend.bindings if (x.op, x.api) == (op, f"torch.{api}")]
    return Step(binding, binding.forms[0], operands, OPS[op].complete_attributes(attrs), (result,))


def floats(**arrays):
    return Run({name: np.array(x, np.float32) for name, x in arrays.items()})


def expected(program):
    return {
        (x.run, x.kind, x.name): x.expectation.values[0].tolist()
        for x in evaluate(program, TORCH).observed
    }


THROUGH_A_VIEW = Program(
    (
        step("v", "get_slice", "Tensor.__getitem__", "x", index="::2"),
        step("before", "copy", "clone", "v"),
        step("w", "negative", "Tensor.neg_", "v"),
    ),
    ("before", "v"),
    (floats(x=[1, 2, 3, 4]),),
)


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


def generated(target, prop, count):
    blocks = usable(target.backend.bindings, target)
    generator = Generator(target, prop, blocks, Steering(), "seed")
    drawn = (generator.program(generator.further_run()) for _ in range(count))
    return [evaluated for evaluated in drawn if evaluated is not None]


def as_file(target, program):
    key = f"program/{program.name}/values/crash"
    found = ProgramFailure(key, program, Failure("crash", ""), set(), None, "", key)
    return files.encode(target, "1.0", found).decode()


@pytest.mark.parametrize(
    ("target", "prop"),
    [
        (TORCH, "values"),
        (TORCH, "memory"),
        (Target("jax", "jit"), "gradients"),
        (Target("tensorflow", "xla"), "values"),
    ],
    ids=str,
)
def test_generated_programs_are_varied_and_come_back_from_their_files(target, prop):
    programs = generated(target, prop, 12)
    assert len({step.binding.op for x in programs for step in x.program.steps}) >= 12
    for evaluated in programs:
        assert 2 <= len(evaluated.program.steps) <= 12
        stored = any_case.decode(as_file(target, evaluated.program))
        (ours, given), (theirs, read) = (
            Source(target, [x]).script(target.mode_spec.stages[-1])
            for x in (evaluated, stored.evaluated(target))
        )
        compile(ours.render(), "program", "exec")
        assert ours.render() == theirs.render()
        assert [x.tobytes() for x in given] == [x.tobytes() for x in read]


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


def test_the_tables_name_only_ops_that_exist():
    assert not (COMMON_OPS | LAYOUT_OPS) - OPS.keys()


def test_every_op_can_be_drawn_around_an_operand():
    chance, unfit = random.Random(0), []
    free = [op for op in OPS.values() if op.takes_inputs and op.values.may_be_edited]
    for op in free:
        dtype = op.draw(Draw.replaying({}), op.plain_type).inputs[0].dtype
        operands = [Shape(dtype, x) for x in ((6, 6), (2, 4, 6, 6), (6,), (2, 3), (4, 1, 6))]
        around = ((x, calls_around(op, op.plain_type, x, 0, chance, "even")) for x in operands)
        pairs = ((operand, call) for operand, calls in around for call in calls)
        if (pair := next(pairs, None)) is None:
            unfit.append(op.name)
        else:
            assert pair[1].inputs[0] == pair[0]
    assert not unfit


def test_a_search_turns_from_what_it_has_tried_and_found():
    steering = Steering()
    steering.note("exp log")
    for _ in range(3):
        steering.note_finding({"abs", "sum"})
    resumed = Steering(steering.tried, steering.found)
    assert (resumed.times("exp log"), resumed.times("log exp")) == (1, 0)
    assert (resumed.share({"abs", "exp", "sum"}), resumed.share({"abs", "exp"})) == (1 / 8, 1)


def test_large_sizes_are_large_in_each_way():
    chance = random.Random(0)
    drawn = [large_sizes(chance) for _ in range(100)]
    assert min(map(math.prod, drawn)) > 1024
    assert {sum(n >= 64 for n in sizes) for sizes in drawn} == {0, 1, 2}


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


def test_a_step_keeps_the_recipe_by_which_a_baseline_knows_it():
    drawn = replace(step("t", "gcd", "gcd", "x", "x"), recipe="integer-minimum")
    program = Program((drawn,), ("t",), (Run({"x": np.array([6], np.int8)}),))
    (evaluation,) = any_case.decode(as_file(TORCH, program)).evaluated(TORCH).evaluations
    assert evaluation.structures[0].call.recipe == "integer-minimum"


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


def test_a_write_of_what_was_read_is_newer_than_a_write_of_another_input():
    def words(source):
        steps = step("t", "flip", "flip", source), step("w", "add", "Tensor.add_", "x", "t")
        program = Program(steps, (), (floats(x=[1, 2], y=[2, 3]),))
        return features(program, evaluate(program, TORCH).evaluations[0])

    steering = Steering()
    for word in words("y"):
        steering.note(word)
    assert steering.novelty(words("x")) > 2 * steering.novelty(words("y"))


@pytest.mark.parametrize("op", ["conv", "conv_transpose"])
def test_a_window_that_would_fill_the_memory_is_refused_before_it_is_made(op):
    inputs = Shape("float32", (1, 1, 2**20)), Shape("float32", (1, 1, 2**19))
    call = OPS[op].complete(Call(inputs, {"stride": (1,)}))
    assert OPS[op].accuracy.cost(OPS[op], call) == math.inf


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


def test_a_resized_scatter_with_more_distinct_indices_than_places_is_unfit():
    op = OPS["scatter_nd_update"]
    inputs = Shape("float32", (2,)), Shape("int64", (4, 1)), Shape("float32", (4,))
    call = op.complete(Call(inputs, {"axes": (0,), "unique": True}))
    with pytest.raises(Unfit, match="distinct"):
        fresh_values(op, call, np.random.default_rng(0), general)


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
