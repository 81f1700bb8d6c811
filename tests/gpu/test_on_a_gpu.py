"""For `tox -e gpu`. Without a GPU these fail, and are never skipped.

Each framework gets an environment of its own, since they need different releases of CUDA.
"""

import shutil
import subprocess
from pathlib import Path

import pytest
from uv import find_uv_bin

from opconform.adapters.targets import BACKENDS

PRODUCTS = {"tensorflow": "tf.linalg.matmul", "torch": "torch.matmul", "jax": "jax.numpy.matmul"}
PACKAGES = {"tensorflow": "tensorflow[and-cuda]", "torch": "torch", "jax": "jax[cuda13]"}
CONSTRAINTS = Path(__file__).parents[2] / "constraints.txt"


@pytest.fixture(scope="module", params=BACKENDS)
def framework(request):
    return request.param


@pytest.fixture(scope="module")
def python(framework, tmp_path_factory):
    assert shutil.which("nvidia-smi"), "there is no GPU: NVIDIA's driver is not installed"
    assert b"GPU 0" in subprocess.check_output(["nvidia-smi", "-L"]), "there is no GPU"
    python = tmp_path_factory.mktemp(framework) / "bin/python"
    packages = ["--constraint", CONSTRAINTS, PACKAGES[framework], "numpy", "setuptools"]
    subprocess.run([find_uv_bin(), "venv", python.parents[1]], check=True)
    subprocess.run([find_uv_bin(), "pip", "install", "--python", python, *packages], check=True)
    return python


def test_every_op_and_property_runs_beside_the_cpu(opconform, framework, python):
    targets = f"--target {framework} --target {framework}@gpu"
    run = opconform(f"check {targets} --baseline builtin --python", python)
    # The builtin baseline has nothing that only a GPU shows, so a finding is the user's to triage.
    assert run.status in (0, 1), run.stderr
    compared = [result for result in run.report["results"] if result["compared"]]
    properties = {
        device: {r["property"] for r in compared if r["target"]["device"] == device}
        for device in ("cpu", "gpu")
    }
    assert properties["gpu"] == properties["cpu"]
    for result in (r for r in compared if r["target"]["device"] == "gpu"):
        assert result["target"]["gpu"]["precision"] == "full"
        assert "unknown" not in result["target"]["gpu"].values()
    assert [f["key"] for f in run.report["findings"] if f["symptom"] == "wrong-device"] == []


@pytest.mark.parametrize("option", ["--no-tf32", "--tf32"])
def test_a_float32_product_keeps_to_the_declared_bound(opconform, framework, python, option):
    selection = f"--target {framework}@gpu --api {PRODUCTS[framework]} --property values"
    run = opconform(f"check {selection} {option} --python", python)
    assert run.status in (0, 1), run.stderr
    assert all("float32" in result["dtypes"] for result in run.report["results"])
    assert [f["key"] for f in run.report["findings"] if "float32" in f["failing_dtypes"]] == []
