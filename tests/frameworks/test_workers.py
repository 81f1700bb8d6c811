"""Workers that lie about their device or mode, or whose release lacks something."""

import os
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from opconform.adapters.binding import CallSite
from opconform.adapters.script import defined_run
from opconform.adapters.targets import Target
from opconform.adapters.workers.supervision import Supervisor

TRIL = "check --target torch:eager --api torch.tril --property values --jobs 1"


@pytest.mark.parametrize(
    ("target", "preload"),
    [
        ("torch:aot", "import os; os.environ['TORCHDYNAMO_DISABLE'] = '1'"),
        ("jax:jit", "import jax; jax.config.update('jax_disable_jit', True)"),
        ("tensorflow:xla", "import tensorflow as tf; tf.config.run_functions_eagerly(True)"),
    ],
)
def test_a_compiled_mode_that_does_not_compile_is_not_trusted(opconform, target, preload):
    run = opconform(f"check --target {target} --op tril --jobs 1", preload=preload)
    assert run.status == 3
    assert "without compiling" in run.stderr


TWO_JAX_DEVICES = "import jax; jax.config.update('jax_num_cpu_devices', 2)\n"
TWO_TENSORFLOW_DEVICES = """
import tensorflow as tf
(cpu,) = tf.config.list_physical_devices("CPU")
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
"""
JAX_STRAYS = """
tril = jax.numpy.tril
jax.numpy.tril = lambda x, k: jax.device_put(tril(x, k), jax.devices()[0])
"""
TENSORFLOW_STRAYS = """
tril = tf.experimental.numpy.tril
def strays(x, k):
    with tf.device("CPU:0"):
        return tril(x, k)
tf.experimental.numpy.tril = strays
"""


@pytest.mark.parametrize(
    ("framework", "preload"),
    [
        ("jax", TWO_JAX_DEVICES + JAX_STRAYS),
        ("tensorflow", TWO_TENSORFLOW_DEVICES + TENSORFLOW_STRAYS),
    ],
    ids=["jax", "tensorflow"],
)
def test_a_result_must_come_from_the_requested_device(brief, framework, preload):
    selection = f"--target {framework}:eager@cpu:1 --op tril --op triu --property values --jobs 1"
    run = brief(f"check {selection}", preload=preload)
    strays = [f for f in run.report["findings"] if f["symptom"] == "wrong-device"]
    assert [(f["op"], f["target"]["device"]) for f in strays] == [("tril", "cpu:1")]
    mended = preload.replace(JAX_STRAYS, "").replace(TENSORFLOW_STRAYS, "")
    assert [status for status, _ in run.repros(strays[0]["key"], first_with=mended)] == [0, 1]


def test_a_traced_graph_runs_on_the_requested_device(brief):
    preload = (
        TWO_TENSORFLOW_DEVICES
        + """
tril = tf.experimental.numpy.tril
def placed(x, k):
    result = tril(x, k)
    assert tf.executing_eagerly() or result.device.endswith("CPU:1")
    return result
tf.experimental.numpy.tril = placed
"""
    )
    selection = "--target tensorflow:graph@cpu:1 --op tril --property values --jobs 1"
    run = brief(f"check {selection}", preload=preload)
    assert not [f for f in run.report["findings"] if "AssertionError" in f["message"]]
    assert run.report["results"][0]["compared"] > 0


def test_a_missing_device_exits_3_and_says_how_to_get_it(opconform):
    run = opconform("check --target jax@gpu:7 --op tril")
    assert run.status == 3
    assert "no device gpu:7" in run.stderr
    assert "jax[cuda" in run.stderr


def test_workers_run_in_another_environment_with_one_framework(brief, environment_with):
    jax_only = environment_with("jax")
    assert subprocess.run([jax_only, "-c", "import opconform"], capture_output=True).returncode == 1
    run = brief("check --op fill_diagonal --property values --jobs 1 --python", jax_only)
    assert run.status == 0, run.stderr
    assert {result["target"]["framework"] for result in run.report["results"]} == {"jax"}

    missing = brief("check --target torch --python", jax_only)
    assert missing.status == 3
    assert "pip install torch" in missing.stderr
    assert "not installed" in brief("doctor --python", jax_only).stdout


def test_an_api_that_a_release_lacks_is_unsupported(brief):
    run = brief(TRIL.replace("tril", "tri[lu]"), preload="import torch; del torch.triu")
    counts = {r["api"]: (r["compared"] > 0, r["unsupported"] > 0) for r in run.report["results"]}
    assert run.status == 0
    assert counts["torch.triu"] == (False, True)


def test_a_mode_that_a_release_lacks_is_unsupported(brief):
    selection = "--target torch:eager --target torch:vmap --api torch.tril --property values"
    run = brief(f"check {selection} --jobs 1", preload="import torch\ndel torch.vmap")
    assert (run.status, run.keys) == (3, set()), run.stderr
    counts = {
        r["target"]["mode"]: (r["compared"] > 0, r["unsupported"] > 0)
        for r in run.report["results"]
    }
    assert (counts["eager"][0], counts["vmap"]) == (True, (False, True))


def test_a_release_without_symbolic_shapes_is_unsupported_there(brief):
    preload = "import sys, jax\nsys.modules['jax.export'] = None"
    run = brief("check --target jax:jit --api jax.numpy.tril --property shapes", preload=preload)
    assert run.status == 0
    assert run.report["results"][0]["unsupported"] > 0


def test_the_same_seed_gives_the_same_report(brief):
    def report(seed, hashing):
        selection = f"--target torch:eager --api torch.einsum --property values --seed {seed}"
        run = brief(f"check {selection}", env={**os.environ, "PYTHONHASHSEED": hashing})
        return {**run.report, "seconds": 0}

    assert report(7, "1") == report(7, "2")


def test_help_imports_no_framework():
    probe = """
import sys
from opconform.runner.cli import main_group
for words in ["--help"], ["check", "--help"], ["list"]:
    main_group.main(words, standalone_mode=False)
sys.exit(bool({"jax", "tensorflow", "torch"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", probe], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("function", "is_replaced"),
    [
        # The first leaves a dual level open, and the second the dispatcher's keys excluded.
        ("torch.linalg.cholesky(x)", True),
        ("x.clone().lerp_(x, x)", True),
        ("x @ torch.ones(5)", False),
    ],
)
def test_a_worker_that_a_failed_compile_has_spoilt_is_replaced(function, is_replaced):
    target, inputs = Target("torch"), [-np.ones((1, 1, 1), np.float32)]

    def run(code):
        site = CallSite(("x",), ((1, 1),), ("float32",), "float32", "eager", "cpu")
        entry = defined_run(["x"], returns=f"[{code}]")
        binding = next(b for b in target.backend.bindings if b.api == "torch.neg")
        script = target.backend.script(binding, binding.forms[0], site, entry)
        return supervisor.run(target, script, inputs, 1)[0]

    derivative = f"lambda x: torch.func.jvp(lambda x: {function}, (x,), (x,))[1]"
    with closing(Supervisor(60)) as supervisor:
        supervisor.prepare(target)
        log = supervisor.log
        assert (
            run(f'torch.compile({derivative}, backend="eager", fullgraph=True)(x)').kind == "raised"
        )
        assert (supervisor.log is not log) == is_replaced
        assert run("torch.func.jvp(torch.neg, (x,), (x,))[1]").arrays[0].item() == 1
