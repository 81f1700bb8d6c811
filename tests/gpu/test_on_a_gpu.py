"""For `tox -e gpu`. Without a GPU these fail, and are never skipped."""

import pytest

from opconform.adapters.targets import BACKENDS

PRODUCTS = {"tensorflow": "tf.linalg.matmul", "torch": "torch.matmul", "jax": "jax.numpy.matmul"}


@pytest.mark.parametrize("framework", BACKENDS)
def test_every_op_and_property_runs_beside_the_cpu(opconform, framework):
    run = opconform(f"check --target {framework} --target {framework}@gpu --baseline builtin")
    # The builtin baseline is for the CPU, so a finding on the GPU is the user's to triage.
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


@pytest.mark.parametrize("framework", BACKENDS)
@pytest.mark.parametrize("option", ["--no-tf32", "--tf32"])
def test_a_float32_product_keeps_to_the_declared_bound(opconform, framework, option):
    selection = f"--target {framework}@gpu --api {PRODUCTS[framework]} --property values"
    run = opconform(f"check {selection} {option}")
    assert run.status in (0, 1), run.stderr
    assert all("float32" in result["dtypes"] for result in run.report["results"])
    assert [f["key"] for f in run.report["findings"] if "float32" in f["failing_dtypes"]] == []
