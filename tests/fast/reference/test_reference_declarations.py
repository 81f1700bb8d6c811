"""What each op declares about itself: its samples, constraints, batching and worked example."""

import doctest
import inspect
from dataclasses import replace

import numpy as np
import pytest
from reference_samples import (
    DENSE,
    DISTINCT_RULES,
    calls_of_every_type,
    evaluate_all,
    sampled_calls,
    valid_inputs,
)

from opconform.properties.search.invalid_calls import invalid_neighbours
from opconform.reference import InvalidCall, evaluate, infer
from opconform.reference.inputs.by_element import ByElement
from opconform.reference.op import OPS
from opconform.reference.rules.constraints import TAKES_TYPE
from opconform.reference.rules.layouts import reshape_is_bitcast
from opconform.reference.rules.shapes import Several, Shape


@pytest.mark.parametrize("name", OPS)
@pytest.mark.thorough
def test_samples_are_valid_and_give_what_the_rule_says(name):
    rng = np.random.default_rng(0)
    count = 12 if name in DISTINCT_RULES else 2
    large = sampled_calls(name, "float32", count, largest=33, most_elements=10_000)
    for call in *calls_of_every_type(name, 6), *large:
        results = evaluate_all(name, *valid_inputs(rng, name, call), **call.attrs)
        found = tuple(Shape(x.dtype.name, x.shape) for x in results)
        assert len(found) == len(OPS[name].result_names)
        assert OPS[name].results(call) == found, call
        inferred = infer(name, *map(str, call.inputs), **call.attrs)
        assert inferred == (Several(found) if len(found) > 1 else found[0]), call


@pytest.mark.parametrize("name", [*DENSE, "cross"])
def test_a_sample_has_the_type_that_was_asked_for(name):
    for dtype in OPS[name].element_types:
        # Booleans have no subtraction.
        expected = "int8" if (name, dtype) == ("cross", "bool") else dtype
        assert {call.inputs[0].dtype for call in sampled_calls(name, dtype, 12)} == {expected}


@pytest.mark.parametrize("name", DISTINCT_RULES)
@pytest.mark.thorough
def test_edits_break_every_declared_constraint_and_no_other(name):
    op = OPS[name]
    # No edit gives a type that only a few ops refuse.
    broken, declared = {TAKES_TYPE.name}, {x.name for x in (*op.constraints, TAKES_TYPE)}
    by_type = [sampled_calls(name, dtype, 12) for dtype in ("float32", "int16", "complex64")]
    for turn, calls in enumerate(zip(*by_type, strict=True)):
        broken |= {edit.constraint for call in calls for edit in invalid_neighbours(op, call)}
        if turn and broken >= declared:
            break
    assert broken == declared


@pytest.mark.parametrize(
    ("name", "flaw"),
    [pytest.param(n, f, id=f"{n}-{f.name}") for n in DENSE for f in OPS[n].values.flaws],
)
def test_flawed_values_are_refused_by_the_constraint_that_they_break(name, flaw):
    op, rng, refused = OPS[name], np.random.default_rng(0), 0
    for valid in (*sampled_calls(name, "float32", 12), *sampled_calls(name, "complex128", 12)):
        if not flaw.applies(valid) or any(0 in shape.sizes for shape in valid.inputs):
            continue
        call = replace(valid, recipe=flaw.name)
        with pytest.raises(InvalidCall, match=f"^{flaw.constraint.name}: "):
            op.results(call)
        try:
            evaluate(name, *valid_inputs(rng, name, call), **call.attrs)
            broken = None
        except InvalidCall as refusal:
            broken = refusal.constraint
        # Elimination in doubles may round its way past two proportional rows.
        assert broken == flaw.constraint.name or (not broken and flaw.name == "proportional-rows")
        refused += bool(broken)
    assert refused


@pytest.mark.parametrize("name", [name for name, op in OPS.items() if op.on_stacks])
def test_value_sets_give_together_what_they_give_apart(name):
    op, rng = OPS[name], np.random.default_rng(0)
    for call in sampled_calls(name, "float64", 20 if name in DISTINCT_RULES else 3):
        sets = [valid_inputs(rng, name, call) for _ in range(3)]
        together = op.apply([np.stack(x) for x in zip(*sets, strict=True)], call.attrs, 3)
        for got, inputs in zip(together, sets, strict=True):
            with np.errstate(all="ignore"):
                alone = np.asarray(op.function(*inputs, **call.attrs))
            assert got.shape == alone.shape, call
            slack = 1e-13 * abs(alone[np.isfinite(alone)] * 1.0).max(initial=0)
            assert np.allclose(got, alone, 0, slack, equal_nan=True), call


@pytest.mark.parametrize("name", [name for name, op in OPS.items() if op.batches])
def test_a_leading_axis_is_a_batch_axis(name):
    rng = np.random.default_rng(0)
    for call in sampled_calls(name, "float32", 30):
        sets = [valid_inputs(rng, name, call) for _ in range(3)]
        stacks = [np.stack(x) for x in zip(*sets, strict=True)]
        if name == "outer":
            # Its rule takes only vectors, so only the value sets use its batching.
            together = OPS[name].apply_all(stacks, call.attrs, 3)
        else:
            together = evaluate_all(name, *stacks, **call.attrs)
        apart = [evaluate_all(name, *inputs, **call.attrs) for inputs in sets]
        for got, *each in zip(together, *apart, strict=True):
            assert np.array_equal(got, np.stack(each), equal_nan=True), call


# A function of single elements needs no example.
SHOWN = [op.function for op in OPS.values() if not isinstance(op.values, ByElement)]


@pytest.mark.parametrize("function", [*SHOWN, reshape_is_bitcast])
def test_the_worked_example_runs(function):
    name, text = function.__name__, inspect.getdoc(function)
    names = {"evaluate": evaluate, "infer": infer, "np": np}
    test = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    calls = [example for example in test.examples if f'("{name}"' in example.source]
    # Several results may be unpacked first, and shown on the next line.
    unpacked = name in OPS and len(OPS[name].result_names) > 1 and calls and test.examples[-1].want
    assert unpacked or any(example.want for example in calls)
    assert doctest.DocTestRunner(verbose=False).run(test).failed == 0
