"""Which programs are made."""

import math
import random

import numpy as np
import pytest
from program_parts import TORCH, as_file, floats, step

from opconform.adapters.targets import Target
from opconform.properties import any_case
from opconform.properties.programs.blocks import usable
from opconform.properties.programs.chains import COMMON_OPS, LAYOUT_OPS
from opconform.properties.programs.drawing import calls_around, fresh_values, large_sizes
from opconform.properties.programs.evaluating import evaluate
from opconform.properties.programs.features import features
from opconform.properties.programs.generating import Generator
from opconform.properties.programs.mixes import FOR_CODE
from opconform.properties.programs.program import Program
from opconform.properties.programs.source import Source
from opconform.properties.programs.steering import Steering
from opconform.reference.calls import Call
from opconform.reference.inputs.sampling import Draw
from opconform.reference.inputs.value_classes import general
from opconform.reference.op import OPS
from opconform.reference.programs import Unfit
from opconform.reference.rules.shapes import Shape


def generated(target, prop, count):
    blocks = usable(target.backend.bindings, target)
    generator = Generator(target, prop, blocks, Steering(), "seed")
    drawn = (generator.program(generator.further_run()) for _ in range(count))
    return [evaluated for evaluated in drawn if evaluated is not None]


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


def test_a_resized_scatter_with_more_distinct_indices_than_places_is_unfit():
    op = OPS["scatter_nd_update"]
    inputs = Shape("float32", (2,)), Shape("int64", (4, 1)), Shape("float32", (4,))
    call = op.complete(Call(inputs, {"axes": (0,), "unique": True}))
    with pytest.raises(Unfit, match="distinct"):
        fresh_values(op, call, np.random.default_rng(0), general)


def test_a_screen_keeps_its_own_count_and_shares_the_findings():
    steering = Steering()
    screen = steering.apart()
    screen.note("exp log")
    screen.note_finding({"exp"})
    resumed = Steering(steering.tried, steering.found)
    assert (resumed.times("exp log"), resumed.apart().times("exp log")) == (0, 1)
    assert resumed.share({"exp"}) == 1 / 2


def test_most_programs_for_memory_write_to_an_input_and_many_update_it_from_itself():
    blocks = usable(TORCH.backend.bindings, TORCH)
    generator = Generator(TORCH, "memory", blocks, Steering(), "seed", FOR_CODE)
    programs = [x.program for _ in range(20) if (x := generator.program(generator.further_run()))]
    writes = [[step for step in x.steps if step.form.in_place] for x in programs]
    pairs = zip(programs, writes, strict=True)
    updates = [x for x, own in pairs if any(w.operands[-1] not in x.inputs for w in own)]
    assert (sum(map(bool, writes)) > 10, len(updates) > 4) == (True, True)
