"""Bugs planted in the real frameworks are caught under the right key, with working repros."""

import json
import re
from pathlib import Path

import pytest

PLANTED = [
    ("torch:eager", "tril/torch.tril/memory/stray-write"),
    ("torch:eager", "triu/torch.triu/memory/wrong-values"),
    ("torch:eager", "matmul/torch.mm/values/imprecise"),
    ("torch:eager", "matmul/torch.mv/values/wrong-values"),
    ("torch:eager", "trace/torch.trace/gradients/wrong-values/reverse"),
    ("torch:eager", "diag_embed/torch.diagflat/gradients/wrong-values/reverse"),
    ("torch:eager", "diagonal/torch.diagonal/shapes/wrong-shape"),
    ("torch:eager", "strip_degenerate_dimensions/torch.squeeze/shapes/wrong-layout"),
    (
        "torch:eager",
        "matrix_set_diag/torch.diagonal_scatter/rejection/accepts-invalid/diagonal-length-matches",
    ),
    ("torch:eager", "matmul/torch.bmm/rejection/accepts-invalid/batch-dims-match"),
    ("torch:eager", "diag_embed/torch.diag_embed/values/wrong-device"),
    ("tensorflow:eager", "matrix_set_diag/tf.linalg.set_diag/values/rejects-valid"),
    ("tensorflow:eager", "matrix_diag_part/tf.linalg.diag_part/values/wrong-values"),
    ("tensorflow:graph", "matrix_band_part/tf.linalg.band_part/shapes/wrong-shape"),
    ("jax:jit", "trace/jax.numpy.trace/values/rejects-valid"),
    ("jax:jit", "tril/jax.numpy.tril/values/wrong-dtype"),
    ("jax:vmap", "triu/jax.numpy.triu/values/wrong-values"),
    (
        "jax:eager",
        "strip_degenerate_dimensions/jax.experimental.sparse.bcoo_squeeze/shapes/wrong-layout",
    ),
]
SMALLEST = {
    "trace/torch.trace/gradients/wrong-values/reverse": [[3, 1]],
    "matmul/torch.mv/values/wrong-values": [[1, 17], [17]],
}


def check_planted(opconform, target, key):
    op, api, prop = key.split("/")[:3]
    preload = (Path(__file__).parent / "planted" / f"{target.split(':')[0]}_bugs.py").read_text()
    return opconform(
        f"check --target {target} --op {op} --api {api} --property {prop}", preload=preload
    )


@pytest.mark.parametrize(("target", "key"), PLANTED)
def test_a_planted_bug_is_caught_and_its_repro_follows_it(opconform, target, key):
    run = check_planted(opconform, target, key)
    assert run.status == 1, run.stderr
    finding = run.finding(key)
    assert (finding["status"], finding["flaky"]) == ("new", False)
    assert key in run.stdout
    assert "\x1b" not in run.stdout

    script = run.path(key, "repro").read_text()
    assert not re.search(r"(import|from) opconform", script)
    broken = run.repro(key)
    assert broken.returncode == 1, broken.stderr
    assert "expected:" in broken.stdout
    assert "observed:" in broken.stdout

    case = run.path(key, "case")
    if key in SMALLEST:
        inputs = json.loads(case.read_text())["call"]["inputs"]
        assert [x["shape"] for x in inputs] == SMALLEST[key]
        assert {(x["dtype"], len(x["values"])) for x in inputs} == {("float32", 1)}
    if target.startswith("torch"):
        replayed = opconform("replay", case, "--preload", run.folder / "plant.py")
        assert (replayed.status, replayed.stdout.split()[:2]) == (1, ["FAIL", key])
        assert opconform("replay", case).status == 0

    (run.folder / "plant.py").write_text("")
    mended = run.repro(key)
    assert mended.returncode == 0, mended.stdout + mended.stderr


def test_a_correct_rewrite_raises_no_alarm(opconform):
    preload = """
import torch
dot = torch.dot
def backwards(a, b, **out):
    return dot(a.flip(0), b.flip(0), **out) if a.is_floating_point() else dot(a, b, **out)
torch.dot = backwards
"""
    run = opconform("check --target torch:eager --api torch.dot", preload=preload)
    assert run.status == 0, run.stdout
    compared = {r["property"] for r in run.report["results"] if r["compared"] > 20}
    assert compared == {"values", "gradients", "rejection", "shapes", "memory"}


def test_a_binding_that_refuses_everything_earns_no_rejections(opconform):
    preload = "import torch\ntorch.mm = lambda a, b, **out: 1 / 0"
    run = opconform(
        "check --target torch:eager --api torch.mm --property rejection", preload=preload
    )
    assert run.status == 3
    assert "nothing was compared" in run.stderr


def test_silent_wrong_answers_come_first(opconform):
    preload = """
import torch
tril, triu = torch.tril, torch.triu
torch.tril = lambda x, k, **out: tril(x, k, **out) if x.ndim == 2 else 1 / 0
torch.triu = lambda x, k, **out: triu(x, 0, **out)
"""
    run = opconform(
        "check --target torch:eager --api torch.tri? --property values", preload=preload
    )
    assert [f["symptom"] for f in run.report["findings"]] == ["wrong-values", "rejects-valid"]
