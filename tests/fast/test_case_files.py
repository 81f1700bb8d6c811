import itertools
import json

import numpy as np
import pytest
from released_case import FORMAT_1

from opconform.adapters.targets import BACKENDS, Target
from opconform.properties import any_case, case_files
from opconform.properties.cases.subject import Subject
from opconform.properties.judging.registry import PROPERTIES
from opconform.properties.search.candidates import candidates
from opconform.properties.search.pools import pool
from opconform.properties.stored_files import BadFile
from opconform.runner.planning.profiles import PROFILES


@pytest.mark.parametrize(
    ("target", "api"),
    [
        (Target("torch"), "torch.Tensor.fill_diagonal_"),
        (Target("torch"), "torch.squeeze"),
        (Target("jax", "vmap"), "jax.lax.dot_general"),
        (Target("jax"), "jax.experimental.sparse.bcoo_squeeze"),
        (Target("tensorflow", "graph", "gpu:1"), "tf.linalg.diag"),
        (Target("tensorflow"), "tf.linalg.tridiagonal_solve"),
        (Target("tensorflow", "xla"), "tf.eye"),
    ],
    ids=str,
)
@pytest.mark.thorough
def test_a_case_comes_back_exactly(tmp_path, target, api):
    path, seen = tmp_path / "case.json", 0
    subjects = [Subject(b, target) for b in BACKENDS[target.framework].bindings if b.api == api]
    for subject, prop in itertools.product(subjects, PROPERTIES.values()):
        if not prop.applies(subject):
            continue
        offered = candidates(subject, prop, pool(subject.op, PROFILES["quick"].pool_size))
        for candidate in itertools.islice(offered, 15):
            case = prop.fill(subject, candidate.structure, np.random.default_rng(0))
            path.write_bytes(case_files.encode(subject, prop, case, "crash", False))
            stored = any_case.load(path)
            assert (stored.subject, stored.prop) == (subject, prop)
            assert stored.case.structure.identity == case.structure.identity
            assert [(x.dtype, x.shape, repr(x.tolist())) for x in stored.case.arrays] == [
                (x.dtype, x.shape, repr(x.tolist())) for x in case.arrays
            ]
            seen += 1
    assert seen >= 15


def edited(change):
    stored = json.loads(FORMAT_1)
    change(stored)
    return json.dumps(stored)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "truncated"),
        ("[]", "Expected `object`"),
        (edited(lambda s: s.update(format=2)), "format 2"),
        (edited(lambda s: s.pop("api")), "`api`"),
        (edited(lambda s: s.update(op="matrix_diag_prat")), "'matrix_diag_part'"),
        (edited(lambda s: s.update(form="exit()")), "unknown form"),
        (edited(lambda s: s.update(property="gradients")), "cotangent"),
        (edited(lambda s: s.update(staging={"mapped": [0]})), "staging.mapped"),
        (edited(lambda s: s["target"].update(device='cpu"); exit("')), "unknown device"),
        (edited(lambda s: s["call"]["attrs"].update(k="exit()")), "attribute-type"),
        (edited(lambda s: s["call"]["attrs"].update(k=5)), "offset-is-inside"),
        (edited(lambda s: s["call"]["inputs"][0].update(shape=[2, 3])), "6 values"),
        (edited(lambda s: s["call"]["inputs"][0].update(shape=[10**9, 10**9])), "limit"),
        (edited(lambda s: s["call"]["inputs"][0].update(values=[[1, 2, 3, "4j"]])), "cannot hold"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, text, cause):
    path = tmp_path / "case.json"
    path.write_text(text)
    with pytest.raises(BadFile, match=r"case\.json") as refusal:
        any_case.load(path)
    assert cause in str(refusal.value)


def test_replay_refuses_a_missing_or_oversized_file(opconform, tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(case_files.MOST_BYTES + 1)
    for name, cause in ("huge.json", "limit of 256 MB"), ("none.json", "No such file"):
        run = opconform("replay", tmp_path / name)
        assert run.status == 2
        assert cause in run.stderr
