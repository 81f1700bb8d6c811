"""Real defects of the releases in constraints.txt, reached by the ordinary generators."""

import pytest

DEFECTS = [
    ("tensorflow:eager", "tridiagonal_solve/tf.linalg.tridiagonal_solve/values/rejects-valid"),
    (
        "tensorflow:eager",
        "tridiagonal_solve/tf.linalg.tridiagonal_solve/gradients/wrong-values/reverse",
    ),
    ("tensorflow:eager", "matrix_diag/tf.raw_ops.MatrixDiagV2/gradients/wrong-values/reverse"),
    (
        "tensorflow:xla",
        "matrix_band_part/tf.linalg.band_part/rejection/accepts-invalid/num-lower-fits",
    ),
    ("tensorflow:graph", "matrix_diag/tf.linalg.diag/shapes/wrong-shape"),
    ("tensorflow:graph", "matrix_set_diag/tf.linalg.set_diag/shapes/rejects-valid"),
    ("torch:eager", "fill_diagonal/torch.Tensor.fill_diagonal_/memory/stray-write"),
    (
        "torch:eager",
        "matrix_set_diag/torch.diagonal_scatter/shapes/accepts-invalid/diagonal-length-matches",
    ),
]


@pytest.mark.parametrize(("target", "key"), DEFECTS)
def test_a_known_defect_is_found_and_its_repro_fails(opconform, target, key):
    _, api, prop = key.split("/")[:3]
    run = opconform(f"check --target {target} --api {api} --property {prop}")
    assert run.status == 1, run.stderr
    repro = run.repro(key)
    assert repro.returncode == 1
    assert "expected:" in repro.stdout
    assert "observed:" in repro.stdout
