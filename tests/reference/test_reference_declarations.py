"""What each op declares about itself: its samples, constraints, batching and worked example."""

import doctest
import inspect

import numpy as np
import pytest
from reference_samples import calls_of_every_type, sampled_calls, valid_inputs

from opconform.properties.edits import invalid_neighbours
from opconform.reference import evaluate, infer
from opconform.reference.layouts import reshape_is_bitcast
from opconform.reference.op import OPS
from opconform.reference.shapes import Shape


@pytest.mark.parametrize("name", OPS)
def test_samples_are_valid_and_give_what_the_rule_says(name):
    rng = np.random.default_rng(0)
    large = sampled_calls(name, "float32", 20, largest=33, most_elements=10_000)
    for call in *calls_of_every_type(name, 12), *large:
        result = evaluate(name, *valid_inputs(rng, name, call), **call.attrs)
        found = Shape(result.dtype.name, result.shape)
        assert OPS[name].result(call) == found, call
        assert infer(name, *map(str, call.inputs), **call.attrs) == found, call


@pytest.mark.parametrize("name", OPS)
def test_edits_break_every_declared_constraint_and_no_other(name):
    op = OPS[name]
    broken = {
        edit.constraint
        for dtype in ("float32", "int16", "complex64")
        for call in sampled_calls(name, dtype, 12)
        for edit in invalid_neighbours(op, call)
    }
    assert sorted(broken) == sorted(constraint.name for constraint in op.constraints)


@pytest.mark.parametrize("name", [name for name, op in OPS.items() if op.batches])
def test_a_leading_axis_is_a_batch_axis(name):
    rng = np.random.default_rng(0)
    for call in sampled_calls(name, "float32", 30):
        sets = [valid_inputs(rng, name, call) for _ in range(3)]
        together = evaluate(name, *map(np.stack, zip(*sets, strict=True)), **call.attrs)
        apart = np.stack([evaluate(name, *inputs, **call.attrs) for inputs in sets])
        assert np.array_equal(together, apart, equal_nan=True), call


@pytest.mark.parametrize("function", [*(op.function for op in OPS.values()), reshape_is_bitcast])
def test_the_worked_example_runs(function):
    name, text = function.__name__, inspect.getdoc(function)
    names = {"evaluate": evaluate, "infer": infer}
    test = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    assert any(f'("{name}"' in example.source and example.want for example in test.examples)
    assert doctest.DocTestRunner(verbose=False).run(test).failed == 0
