"""The examples run as the manual says: a kernel, an op, a backend, pytest and a workflow."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
from projects import run_pytest

from opconform.runner import cli

ROOT = Path(__file__).parents[2]


@pytest.fixture
def example(tmp_path):
    return lambda name: shutil.copytree(ROOT / "examples" / name, tmp_path / "my project é")


def test_the_manual_gates_a_kernel_in_under_20_lines():
    manual, lines = (ROOT / "docs/extending.md").read_text(), 0
    for name in "my_kernels.py", "pyproject.toml", "test_conformance.py":
        text = (ROOT / "examples/kernel" / name).read_text()
        assert text in manual
        lines += len(text.splitlines())
    assert lines < 20


def test_a_kernel_is_gated_through_pytest(opconform, example):
    folder = example("kernel")
    outcomes, _ = run_pytest(folder, "-n", "2")
    assert outcomes == dict.fromkeys(("values", "gradients", "memory", "shapes"), "")

    source = folder / "my_kernels.py"
    source.write_text(source.read_text().replace(">= k", ">= max(k, 0)"))
    outcomes, printed = run_pytest(folder, "-k", "values")
    assert outcomes == {"values": "failure"}
    assert "triu/my_kernels.upper_triangle/values/wrong-values" in printed
    (repro,) = re.findall(r"^ +repro +python (.*)", printed, re.MULTILINE)
    script = subprocess.run([sys.executable, *shlex.split(repro)], cwd=folder, capture_output=True)
    assert (script.returncode, script.stdout[:9]) == (1, b"expected:")

    (report,) = folder.glob("opconform-out/pytest/*values/report.json")
    with (folder / "pyproject.toml").open("a") as file:
        file.write('baseline = "known.toml"\n')
    assert opconform("baseline update", report, folder=folder).status == 0
    outcomes, _ = run_pytest(folder, "-k", "values")
    assert outcomes == {"values": "pytest.xfail"}


def test_a_mistake_in_a_test_file_is_a_collection_error(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "from opconform import conformance_tests\ntest_it = conformance_tests(op='trill')"
    )
    _, printed = run_pytest(tmp_path)
    assert "opconform: unknown op 'trill'; did you mean 'tril'?" in printed
    assert "1 error" in printed


def test_other_projects_pay_nothing_for_the_plugin():
    (point,) = distribution("opconform").entry_points.select(group="pytest11")
    source = f"import sys, {point.value}; sys.exit(bool({{'numpy', 'click'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", source]).returncode == 0


@pytest.mark.parametrize("page", ["README.md", "docs/kernels.md"])
def test_the_manuals_spec_passes_and_a_wrong_kernel_of_it_fails(brief, tmp_path, page):
    (source,) = re.findall(r"(?s)```python\n(# my_kernels.py.*?)```", (ROOT / page).read_text())
    (table,) = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs/kernels.md").read_text())
    wrong = (
        "\nwrong = kernel(my_rms_norm, 'torch')(lambda x, w, eps: fused_rms_norm(x, w, eps=1e-6))"
    )
    (tmp_path / "my_kernels.py").write_text(source + wrong)
    (tmp_path / "pyproject.toml").write_text(table)
    run = brief("check --target torch:eager --property values", folder=tmp_path)
    assert {key.split("/")[1] for key in run.keys} == {"my_kernels.wrong"}


def test_the_pallas_example_passes_with_its_gradient(brief, example):
    run = brief("check --property gradients", folder=example("pallas"))
    assert (run.status, run.report["results"][0]["derivatives"]) == (0, ["reverse"])


def test_the_triton_example_passes_and_the_interpreters_faults_are_no_finding(brief, example):
    if "TRITON_FOLDER" not in os.environ:
        pytest.skip("tox installs Triton")
    folder, env = example("triton"), os.environ | {"PYTHONPATH": os.environ["TRITON_FOLDER"]}
    source = folder / "rms_norm_kernel.py"
    source.write_text(source.read_text().replace('["bfloat16"] * HAS_GPU', '["bfloat16"]'))
    run = brief("check --property values --property gradients", folder=folder, env=env)
    assert (run.status, run.keys) == (3, set())
    assert "computes wrongly in bfloat16" in " ".join(run.stderr.split())
    assert [r["dtypes"] for r in run.report["results"]] == [["float16", "float32"]] * 2
    assert any(result["too_slow"] for result in run.report["results"])


def test_a_new_op_gets_the_properties(opconform, example):
    folder = example("op")
    assert opconform("infer roll f32[?,3] axis=1", folder=folder).stdout == "f32[?,3]\n"
    run = opconform("check --property values --property rejection", folder=folder)
    assert run.keys == {
        "roll/rolling.roll_by_slices/values/wrong-values",
        # It skips the check when there is nothing to move.
        "roll/torch.roll/rejection/accepts-invalid/axis-in-range",
    }
    case = run.path("roll/rolling.roll_by_slices/values/wrong-values", "case")
    assert opconform("replay", case, folder=folder).status == 1


def test_autograd_as_a_backend_shows_its_gradient_of_diag(brief, example):
    run = brief("check --property gradients", folder=example("backend"))
    key = "diagonal/autograd.numpy.diag/gradients/wrong-shape/reverse"
    assert run.finding(key)["target"]["version"] == "1.9.1"
    repro = run.repro(key)
    assert repro.returncode == 1
    assert "observed:" in repro.stdout
    (product,) = [result for result in run.report["results"] if result["op"] == "matmul"]
    assert (len(product["derivatives"]), product["failed"]) == (5, 0)


OP = """
import numpy as np
from opconform.reference.defining import *
@op(shape=lambda x: x, constraints=(), kind={kind}, sample=lambda draw, t: call(t, draw.matrix()))
def {name}(x):
    return {result}
"""
KERNEL = "from opconform import kernel\n@kernel({})\ndef mine({}): pass"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("\n\n1 / 0", "mine.py, line 3: ZeroDivisionError"),
        ("def broken(:", "mine.py, line 1"),
        (KERNEL.format("'trill', 'torch'", "x"), "did you mean 'tril'?"),
        (KERNEL.format("'tril', 'pytorch'", "x"), "did you mean 'torch'?"),
        (KERNEL.format("'tril', 'jax', dtypes=['f32']", "x"), "did you mean 'float32'?"),
        (KERNEL.format("'tril', 'jax'", "x, diagonal"), "cannot be called as tril(x, k=...)"),
        (KERNEL.format("'tril', 'jax', api='jax.numpy.tril'", "x"), "already has an api"),
        ("\n".join([KERNEL.format("'tril', 'jax'", "x")] * 2), "pass `api` to one"),
        (KERNEL.format("'tril', 'jax', api='a\")'", "x"), "cannot be named"),
        ("from opconform import backend\n@backend('b')\nclass B: version = 1", "lacks from_numpy"),
        (OP.format(name="twin", kind="Moves()", result="x") * 2, "already an op named twin"),
        (OP.format(name="square", kind="Sums()", result="x * x"), "is not Sums()"),
        (OP.format(name="negate", kind="Sums()", result="-x"), "is not Sums()"),
        (OP.format(name="halve", kind="Sums()", result="x / 2"), "is not Sums()"),
        (OP.format(name="double", kind="Moves()", result="2 * x"), "is not Moves()"),
        (OP.format(name="turn", kind="Moves()", result="x.T"), "its shape rule"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_mistake_in_a_plugin_is_named(opconform, tmp_path, source, cause):
    (tmp_path / "pyproject.toml").write_text('[tool.opconform]\nplugins = ["mine.py"]')
    (tmp_path / "mine.py").write_text(source)
    run = opconform("list", folder=tmp_path)
    assert run.status == 2
    (line,) = run.stderr.splitlines()
    assert "mine.py" in line
    assert cause in line


def test_a_users_op_keeps_a_name_that_a_built_in_one_has_too(brief, tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.opconform]\nplugins = ["mine.py"]')
    own = OP.format(name="det", kind="Moves()", result="x")
    kernel = KERNEL.format("'det', 'torch'", "x").replace("pass", "return x.clone()")
    (tmp_path / "mine.py").write_text(own + kernel)
    selection = "--target torch:eager --op det --property values"
    run = brief(f"check {selection} --baseline builtin", folder=tmp_path)
    assert run.status == 0, run.stderr
    assert [result["api"] for result in run.report["results"]] == ["mine.mine"]


NUMPY = """
import numpy as np
from opconform import backend, kernel
@backend("numpy")
class NumPy:
    version = "1"
    unsupported = "no kernel"
    from_numpy = to_numpy = staticmethod(np.asarray)
@kernel("triu", "numpy", dtypes=["float32", "int8"], validates=False, when=lambda x, k: {when})
def triu(x):
    if x.dtype == "int8" and {refuses}:
        raise TypeError("no kernel")
    return {result}
"""
LEAKS_NAN = "np.where(np.isnan(x), x, np.triu(x))"


@pytest.fixture
def check_numpy(brief, tmp_path):
    (tmp_path / "pyproject.toml").write_text(
        '[tool.opconform]\nplugins = "mine.py"\ntarget = "numpy"\nproperty = "values"'
    )

    def run(options="--seed 0", when="len(x) == 2", refuses=False, result=LEAKS_NAN):
        (tmp_path / "mine.py").write_text(NUMPY.format(when=when, refuses=refuses, result=result))
        return brief("check", options, folder=tmp_path)

    return run


def test_a_known_leak_of_nan_excuses_no_plain_error_and_no_lost_type(opconform, check_numpy):
    run = check_numpy()
    opconform("baseline update opconform-out/report.json --baseline known.toml", folder=run.folder)
    assert "values:nonfinite" in (run.folder / "known.toml").read_text()
    assert check_numpy("--baseline known.toml --seed 1").status == 0
    run = check_numpy("--baseline known.toml", refuses="x.size", result="np.full_like(x, 42)")
    assert (run.status, run.report["findings"][0]["status"]) == (1, "new")
    assert [lost["what"] for lost in run.report["lost"]] == [["int8"]]

    run = check_numpy("--baseline known.toml", when="len(x) == 3", result="np.triu(x)")
    assert (run.status, len(run.report["fixed"])) == (1, 1)


def test_a_kernel_that_no_call_reaches_is_not_green(check_numpy):
    run = check_numpy(when="False")
    assert (run.status, run.report["complete"]) == (3, False)
    (run.folder / "test_it.py").write_text(
        (ROOT / "examples/kernel/test_conformance.py").read_text()
    )
    assert run_pytest(run.folder)[0] == {"values": "failure"}


def test_the_workflow_runs_a_real_command():
    workflow = (ROOT / "examples/github-workflow.yml").read_text()
    (line,) = re.findall(r"run: opconform (.*)", workflow)
    name, *arguments = line.split()
    assert cli.main_group.commands[name].make_context(name, arguments).params["profile"] == "ci"
