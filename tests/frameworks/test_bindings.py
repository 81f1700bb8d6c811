"""Every form of linear algebra really runs in its framework, and every mode runs every property."""

import ast
import itertools
import subprocess
import sys
from contextlib import ExitStack, closing
from dataclasses import replace

import numpy as np
import pytest
from reference_samples import LINEAR_ALGEBRA

from opconform.adapters.binding import bind
from opconform.adapters.script import render_imports
from opconform.adapters.targets import BACKENDS, Target
from opconform.adapters.workers.supervision import Supervisor
from opconform.properties.cases.case import Structure
from opconform.properties.cases.subject import Subject
from opconform.properties.judging.executor import Executor
from opconform.properties.judging.registry import PROPERTIES
from opconform.properties.search.candidates import candidates
from opconform.properties.search.pools import pool
from opconform.reference.calls import call
from opconform.reference.op import OPS
from opconform.runner.planning.profiles import PROFILES

TARGETS = [Target(name, mode) for name, backend in BACKENDS.items() for mode in backend.modes]


@pytest.fixture(scope="module")
def executor_for():
    """Each framework is imported once."""
    with ExitStack() as stack:
        supervisors = {name: stack.enter_context(closing(Supervisor(120))) for name in BACKENDS}
        yield lambda binding, target: Executor(binding, target, supervisors[target.framework])


def first_structures(subject, prop, count):
    offered = candidates(subject, prop, pool(subject.op, PROFILES["quick"].pool_size))
    return (candidate.structure for candidate in itertools.islice(offered, count))


def of_linear_algebra(backend):
    return [x for x in backend.bindings if x.op in LINEAR_ALGEBRA or x.op not in OPS]


def passes(executor, prop, structure):
    verdict = prop.judge(executor, prop.fill(executor, structure, np.random.default_rng(0)))
    return verdict.compared > 0 and verdict.failure is None


@pytest.mark.parametrize("framework", BACKENDS)
def test_each_form_agrees_with_the_reference_on_some_call(executor_for, framework):
    never_right = []
    # The gate of test_builtin_baseline.py runs those of the other families.
    for binding in of_linear_algebra(BACKENDS[framework]):
        for form in binding.forms:
            alone = replace(binding, forms=(form,))
            executor = executor_for(alone, Target(framework))
            prop = PROPERTIES["shapes" if form.oracle else "values"]
            valid = (s for s in first_structures(executor, prop, 20) if s.neighbour is None)
            if not any(passes(executor, prop, structure) for structure in valid):
                never_right.append((binding.api, form.name))
    # TensorFlow documents a vector right side here, and refuses every one. The baseline lists it.
    refused = [("tf.linalg.banded_triangular_solve", "vector")]
    for_cuda = [("torch.mm", "out-dtype"), ("torch.bmm", "out-dtype")]
    assert never_right == {"tensorflow": refused, "torch": for_cuda}.get(framework, [])


@pytest.mark.parametrize("target", TARGETS, ids=str)
def test_each_mode_passes_each_property_on_a_matrix_product(executor_for, target):
    (binding,) = [b for b in target.backend.bindings if b.api.endswith("linalg.matmul")]
    executor = executor_for(binding, target)
    properties = [prop for prop in PROPERTIES.values() if prop.applies(executor)]
    assert len(properties) >= 3
    for prop in properties:
        assert passes(executor, prop, next(first_structures(executor, prop, 1))), prop.name
    # Complex, since only that shows a convention that was not converted.
    product = Structure(call("complex64", (2, 3), (3, 2)), binding.forms[0])
    for variant in range(1, 6):
        structure = PROPERTIES["gradients"].vary(executor, product, variant)
        assert passes(executor, PROPERTIES["gradients"], structure), structure.staging


def test_a_symbolic_size_that_is_a_square_is_read_as_one(executor_for):
    (binding,) = [b for b in BACKENDS["jax"].bindings if b.api == "jax.numpy.kron"]
    product = Structure(call("float32", (3,), (3,)), binding.forms[0])
    executor = executor_for(binding, Target("jax", "jit"))
    hidden = product.staged(inferring=True, told=((None,), (None,)))
    assert passes(executor, PROPERTIES["shapes"], hidden)


@pytest.mark.parametrize("op", ["qr", "svd"])
def test_a_gradient_that_says_it_needs_static_sizes_is_undecided(executor_for, op):
    (binding,) = [
        b for b in BACKENDS["tensorflow"].bindings if (b.op, b.api) == (op, f"tf.linalg.{op}")
    ]
    prop, factored = PROPERTIES["shapes"], OPS[op].complete(call("float32", (2, 2)))
    executor = executor_for(binding, Target("tensorflow", "graph"))
    through = next(iter(executor.op.invariants(factored)))
    known = Structure(factored, binding.forms[0]).staged(wrt=(0,), through=through)
    assert passes(executor, prop, known)
    case = prop.fill(executor, known.staged(told=((2, None),)), np.random.default_rng(0))
    verdict = prop.judge(executor, case)
    assert (verdict.failure, verdict.undecided > 0) == (None, True)


@pytest.mark.parametrize(("told", "undecided"), [((2, None), 1), ((None, 3), 0)])
def test_a_symbol_may_be_refused_only_where_its_length_matters(executor_for, told, undecided):
    (binding,) = [b for b in BACKENDS["jax"].bindings if b.api == "jax.numpy.linalg.cross"]
    prop, crossed = PROPERTIES["shapes"], OPS["cross"].complete(call("float32", (2, 3), (2, 3)))
    hidden = Structure(crossed, binding.forms[0]).staged(told=(told, told), inferring=True)
    executor = executor_for(binding, Target("jax", "jit"))
    verdict = prop.judge(executor, prop.fill(executor, hidden, np.random.default_rng(0)))
    assert (verdict.failure, verdict.undecided) == (None, undecided)


def test_a_real_permutation_of_a_complex_matrix_is_right(executor_for):
    (binding,) = [b for b in BACKENDS["jax"].bindings if b.api == "jax.scipy.linalg.lu"]
    factored = OPS["lu"].complete(call("complex64", (3, 2)))
    executor = executor_for(binding, Target("jax"))
    assert passes(executor, PROPERTIES["values"], Structure(factored, binding.forms[0]))


@pytest.mark.parametrize(
    "target", [t for t in TARGETS if t.mode in ("eager", "jit", "vmap")], ids=str
)
def test_each_script_is_python(target):
    """A script that did not load would end the run, and invalid calls are the likeliest cause."""
    scripts = 0
    for binding, prop in itertools.product(of_linear_algebra(target.backend), PROPERTIES.values()):
        subject = Subject(binding, target)
        if prop.applies(subject):
            for structure in first_structures(subject, prop, 6):
                scripts += bool(ast.parse(subject.script(structure).render()).body)
    assert scripts > 300


@pytest.mark.parametrize(
    ("told", "symptoms", "undecided"),
    [
        (((2, 3), (4,), (None,)), ["accepts-invalid"], 0),
        (((2, 3), (4,), None), ["accepts-invalid"], 0),
        ((), ["accepts-invalid"], 0),
        (((None, 3), (4,), (2,)), [], 1),
    ],
)
def test_a_graph_may_put_off_only_its_checks_of_a_partly_unknown_input(
    executor_for, told, symptoms, undecided
):
    # It checks nothing while it traces, so each call is accepted.
    binding = bind("einsum", "tf.reduce_sum", "tf.reduce_sum(x0)")
    executor = executor_for(binding, Target("tensorflow", "graph"))
    valid, invalid = (
        executor.op.complete(call("float32", (2, 3), (length,), (2,), equation="ij,j,k->"))
        for length in (3, 4)
    )
    structure = Structure(invalid, binding.forms[0], neighbour=valid)
    prop, hidden = PROPERTIES["shapes"], structure.staged(inferring=True, told=told)
    verdict = prop.judge(executor, prop.fill(executor, hidden, np.random.default_rng(0)))
    assert ([x.symptom for x in verdict.failures], verdict.undecided) == (symptoms, undecided)


@pytest.mark.parametrize(
    ("framework", "flag"),
    [
        ("torch", "torch.backends.cuda.matmul.allow_tf32 or torch.backends.cudnn.allow_tf32"),
        ("jax", "jax.config.jax_default_matmul_precision != 'highest'"),
        ("tensorflow", "tf.config.experimental.tensor_float_32_execution_enabled()"),
    ],
)
def test_each_framework_takes_the_tf32_setting(framework, flag):
    (binding,) = [b for b in BACKENDS[framework].bindings if b.api.endswith("linalg.matmul")]
    product, script = Structure(call("float32", (4, 3), (3, 5)), binding.forms[0]), ""
    for tf32 in False, True:
        subject = Subject(binding, Target(framework, device="gpu", tf32=tf32))
        script += f"{render_imports([subject.script(product)])}\nprint({flag})\n"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["False", "True"], done.stderr
