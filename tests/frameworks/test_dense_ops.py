"""Dense ops end to end: bugs planted in PyTorch are caught, and correct rewrites are not."""

import json
import re
from pathlib import Path

import pytest

from opconform.reference.op import OPS

BUGS = """
import torch

qr, eigh, inv, lu = torch.linalg.qr, torch.linalg.eigh, torch.inverse, torch.linalg.lu_factor_ex


def loses_small_entries(a, mode="reduced", **out):
    return qr(a * (a.abs() > 1e-15), mode, **out) if a.is_floating_point() else qr(a, mode, **out)


def vectors_have_no_gradient(a, *arguments, **out):
    w, v = eigh(a, *arguments, **out)
    return w, v.detach() if v.requires_grad else v


def hides_singularity(a):
    if a.dtype not in (torch.float32, torch.float64) or a.requires_grad or a.is_meta:
        return inv(a)
    return torch.linalg.inv_ex(a)[0].nan_to_num()


def counts_from_zero(a):
    packed, pivots, info = lu(a)
    return packed, pivots - 1, info


torch.linalg.qr, torch.linalg.eigh = loses_small_entries, vectors_have_no_gradient
torch.inverse, torch.linalg.lu_factor_ex = hides_singularity, counts_from_zero
"""
KEYS = [
    "qr/torch.linalg.qr/values/wrong-values/tiny",
    "eigh/torch.linalg.eigh/gradients/wrong-values/reverse",
    "inv/torch.inverse/rejection/accepts-invalid/matrix-is-invertible",
    "lu_factor/torch.linalg.lu_factor_ex/values/wrong-values",
]

REWRITES = """
import torch

svd = torch.linalg.svd


def solve_by_qr(a, b):
    q, r = torch.linalg.qr(a)
    return torch.linalg.solve_triangular(r, q.mH @ b[:, None], upper=True)[:, 0]


def inverse_by_svd(a):
    # The singular vectors have no derivative where two values meet, and the inverse has one.
    u, s, vh = svd(a.detach())
    x = vh.mH / s[..., None, :] @ u.mH
    change = (a - a.detach()) @ x
    return x - x @ change + x @ change @ change


def flipped(a, some=True, compute_uv=True):
    u, s, vh = svd(a, not some)
    return -u, s, -vh.mH


torch.linalg.tensorsolve, torch.inverse, torch.svd = solve_by_qr, inverse_by_svd, flipped
"""


@pytest.fixture(scope="module")
def planted(brief):
    apis = " ".join(f"--api {key.split('/')[1]}" for key in KEYS)
    properties = "--property values --property gradients --property rejection"
    return brief(f"check --target torch:eager --jobs 1 {apis} {properties}", preload=BUGS)


def test_each_bug_is_caught_and_its_repro_follows_the_plant(planted):
    ends = planted.repros(*KEYS, first_with="")
    assert [status for status, _ in ends] == [0] * 4 + [1] * 4, ends


def test_a_bug_at_special_matrices_has_its_own_key_and_a_general_one_has_one(planted):
    assert "qr/torch.linalg.qr/values/wrong-values" not in planted.keys
    assert {key for key in planted.keys if "lu_factor_ex/values" in key} == {KEYS[3]}
    assert planted.finding(KEYS[0])["message"].startswith("q @ r is ")


@pytest.mark.parametrize("key", KEYS[1:3])
def test_a_stored_case_fails_only_with_the_plant(opconform, planted, key):
    case = planted.path(key, "case")
    replayed = opconform("replay", case, preload=BUGS)
    assert (replayed.status, replayed.stdout.split()[:2]) == (1, ["FAIL", key])
    assert opconform("replay", case).status == 0


def test_a_case_file_cannot_name_an_expression_of_its_own(opconform, planted, tmp_path):
    text = planted.path(KEYS[1], "case").read_text()
    (tmp_path / "case.json").write_text(re.sub(r'"through": "\w+"', '"through": "exit(7)"', text))
    run = opconform("replay", tmp_path / "case.json")
    assert run.status == 2
    assert "staging.through must be one of" in run.stderr


def test_a_case_file_whose_matrix_lies_outside_the_op_is_refused(opconform, planted, tmp_path):
    case = json.loads(planted.path(KEYS[0], "case").read_text())
    case["call"]["inputs"][0]["values"][0][0] = "nan"
    (tmp_path / "case.json").write_text(json.dumps(case))
    run = opconform("replay", tmp_path / "case.json")
    assert run.status == 2
    assert "entries-are-finite" in run.stderr


def test_correct_rewrites_raise_no_alarm_in_values_or_derivatives(brief):
    apis = "--api torch.linalg.tensorsolve --api torch.inverse --api torch.svd"
    command = f"check --target torch:eager --jobs 1 {apis} --property values --property gradients"
    # One of them has the defects of the svd that it calls.
    run = brief(f"{command} --baseline builtin", preload=REWRITES)
    assert run.status == 0, run.stdout
    assert sum(result["compared"] > 20 for result in run.report["results"]) == 8


def test_scipy_as_a_backend_raises_no_alarm(brief, tmp_path):
    folder = Path(__file__).parents[2] / "benchmarks" / "scipy_backend"
    plugin = (folder / "scipy_kernels.py").as_posix()
    settings = (folder / "pyproject.toml").read_text().replace("scipy_kernels.py", plugin)
    (tmp_path / "pyproject.toml").write_text(settings)
    run = brief("check --jobs 1", folder=tmp_path)
    assert run.status == 0, run.stdout + run.stderr
    dense = {name for name, op in OPS.items() if op.values.has_recipes}
    assert {r["op"] for r in run.report["results"] if r["compared"] > 50} == dense - {"lu_unpack"}


# Only a worker's first call on a square matrix with a row of zeros is wrong.
WRONG_ONCE = """
import torch

exact, failed = torch.linalg.svdvals, []


def svdvals(a):
    if a.shape[-1] == a.shape[-2] > 1 and (a == 0).all(-1).any() and not failed:
        failed.append(a)
        return exact(a) + 1000
    return exact(a) * (STEADY if (a.abs() > 1e15).any() else 1)


torch.linalg.svdvals = lambda a, **out: exact(a, **out) if out else svdvals(a)
"""


@pytest.mark.parametrize(("factor", "recipes"), [(1, ["singular"]), (2, ["singular", "huge"])])
def test_a_failure_that_does_not_repeat_is_keyed_by_its_own_recipe(brief, factor, recipes):
    plant = WRONG_ONCE.replace("STEADY", str(factor))
    command = "check --target torch:eager --api torch.linalg.svdvals --property values"
    key = "svdvals/torch.linalg.svdvals/values/wrong-values"
    assert brief(command, preload=plant).keys == {f"{key}/{recipe}" for recipe in recipes}


SQUARES_IN_ITS_OWN_TYPE = """
import jax.numpy as jnp

norm = jnp.linalg.matrix_norm


def wrapping(a, **options):
    if a.dtype == "int8":
        a = jnp.sign(a) * jnp.sqrt(abs(a * a).astype("float32"))
    return norm(a, **options)


jnp.linalg.matrix_norm = wrapping
"""


def test_a_bug_in_narrow_integers_has_its_own_key(opconform):
    selection = "--target jax:eager --api jax.numpy.linalg.matrix_norm --property values"
    run = opconform(f"check {selection} --baseline builtin", preload=SQUARES_IN_ITS_OWN_TYPE)
    new = [finding["key"] for finding in run.report["findings"] if finding["status"] == "new"]
    assert new == ["matrix_norm/jax.numpy.linalg.matrix_norm/values/wrong-values/bytes"]
    assert [status for status, _ in run.repros(*new, first_with="")] == [0, 1]


def test_only_a_half_type_that_tensorflow_documents_is_owed_a_kernel(brief):
    run = brief("check --target tensorflow:eager --api tf.linalg.det --property values")
    finding = run.finding("det/tf.linalg.det/values/rejects-valid/documented-type")
    assert (finding["severity"], finding["failing_dtypes"]) == ("low", ["float16"])
    assert run.report["results"][0]["unsupported_dtypes"] == ["bfloat16"]
