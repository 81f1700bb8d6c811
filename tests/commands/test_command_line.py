import sys
from importlib.resources import files
from pathlib import Path

import pytest

from opconform.reference.op import OPS


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("check --op trase", "'trace'"),
        ("check --target pytorch", "'torch'"),
        ("check --target tf:xla", "'tensorflow'"),
        ("check --target jax:jitt", "'jit'"),
        ("check --target torch:", "mode"),
        ("check --target torch@cuda", "'gpu'"),
        ("check --target torch@gpu:one", "'gpu:0'"),
        ("check --api torch.trce", "'torch.trace'"),
        ("check --api torch.trace --target jax", "selected ops and targets"),
        ("check --property gradient", "'gradients'"),
        ("check --profile quik", "'quick'"),
        ("check --targte jax", "--target"),
        ("check --jobs 0", "--jobs"),
        ("check --timeout -1", "--timeout"),
        ("check --timeout nan", "--timeout"),
        ("check --seed -1", "--seed"),
        ("check --op eye --property gradients", "do not apply"),
        ("chek", "check"),
        ("list --op trase", "'trace'"),
        ("infer trase f32[2,2]", "'trace'"),
    ],
)
def test_wrong_usage_exits_2_with_the_nearest_name(opconform, arguments, hint):
    run = opconform(arguments)
    assert run.status == 2
    assert hint in run.stderr
    assert list(run.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "preload", "cause"),
    [
        ("--python /no/such/python", None, "--python /no/such/python"),
        ("--python /bin/true", None, "Python 3 interpreter"),
        ("--preload missing.py", None, "missing.py is not a file"),
        ("--out /dev/null/out", None, "cannot write to --out"),
        ("--out plant.py", "", "cannot write to --out"),
        ("--jobs 1", "def broken(:", "SyntaxError"),
        ("--jobs 1", "import no_such_plugin", "no_such_plugin"),
        ("--jobs 1", "raise SystemExit", "SystemExit"),
    ],
)
def test_a_bad_setting_gets_one_line_before_any_work(opconform, arguments, preload, cause):
    run = opconform(f"check --target jax {arguments}", preload=preload)
    assert run.status == 2
    (line,) = run.stdout.splitlines() + run.messages
    assert cause in line
    assert not list(run.folder.glob("*/report.json"))


def test_a_preload_that_kills_its_worker_is_named(opconform):
    run = opconform("check --target jax", preload="import os; os.abort()")
    assert run.status == 3
    assert "plant.py" in run.stderr
    assert "SIGABRT" in run.stderr


def test_a_preload_saved_on_windows_works(brief):
    preload = "\ufeffimport jax.numpy as jnp\r\njnp.identity = lambda n, t: jnp.ones((n, n), t)\r\n"
    run = brief(
        "check --target jax:jit --api jax.numpy.identity --property values", preload=preload
    )
    assert run.keys == {"eye/jax.numpy.identity/values/wrong-values"}


def test_list_shows_every_op_and_labels_what_is_composed(opconform):
    run = opconform("list --domains")
    assert run.status == 0
    for text in *OPS, "tf.raw_ops.MatrixDiagV2", "composed.matrix_diag", "has no wrap", "analogue":
        assert text in run.stdout
    assert "none: PyTorch has no banded solver" in run.stdout


def test_doctor_shows_each_framework_with_its_devices(opconform):
    run = opconform("doctor")
    assert run.status == 0
    lines = {line.split()[0]: line for line in run.stdout.splitlines()}
    assert sys.version.split()[0] in lines["python"]
    for framework in "tensorflow", "torch", "jax":
        assert "devices: cpu" in lines[framework]


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        ("tridiagonal_solve f32[7,3,5] f32[?,5,2]", 0, "f32[7,5,2]"),
        ("matrix_diag_part F32[3,4] k=[-1,1] align=LEFT_LEFT", 0, "f32[3,3]"),
        ('matrix_diag_part f32[3,4] align="LEFT_LEFT"', 0, "f32[3]"),
        ("reshape_is_bitcast f32[3,4]{1,0} f32[6,2]{0,1}", 0, "false"),
        ("diagonal_fill shape=[1000000000000,3] value=1", 0, "s64[1000000000000,3]"),
        ("matrix_set_diag f32[2,3] f32[3]", 1, "diagonal-length-matches"),
        ("trace f32[2,", 2, "f32[2,"),
        ("trace f32[2,2]{0,0}", 2, "layout-is-permutation"),
        ("trace f32[2,2] ofset=1", 2, "offset"),
        ("trace f32[2,2] offset=1 offset=2", 2, "twice"),
        ("matrix_diag f32[2] k=(0,1)", 2, "not JSON"),
    ],
)
def test_infer(opconform, arguments, status, text):
    run = opconform(f"infer {arguments}")
    assert run.status == status
    assert text in run.stderr if status else run.stdout == text + "\n"


def test_every_source_file_is_installed():
    root = Path(__file__).parents[2]
    folders = "reference", "adapters", "properties", "reports", "runner"
    sources = [
        path.relative_to(root) for folder in folders for path in (root / folder).rglob("*.py")
    ]
    assert len(sources) > 50
    assert [path for path in sources if not (files("opconform") / str(path)).is_file()] == []
