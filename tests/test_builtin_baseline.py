"""The gate that `make check` runs, on the pinned releases."""

from opconform.runner import baseline

DEFECTS = {
    "tridiagonal_solve/tf.linalg.tridiagonal_solve/values/rejects-valid",
    "tridiagonal_solve/tf.linalg.tridiagonal_solve/gradients/wrong-values/reverse",
    "tridiagonal_solve/tf.linalg.tridiagonal_solve/gradients/wrong-values/forward",
    "matrix_band_part/tf.linalg.band_part/rejection/accepts-invalid/num-upper-fits",
    "matrix_set_diag/torch.diagonal_scatter/shapes/accepts-invalid/diagonal-length-matches",
}


def test_the_quick_gate_is_green(opconform):
    run = opconform("check --baseline builtin --jobs 2")
    assert run.status == 0, run.stdout + run.stderr
    assert {finding["status"] for finding in run.report["findings"]} == {"known"}
    # One failing structure may be the stored witness, so a second one was generated.
    assert {f["key"] for f in run.report["findings"] if f["failing_structures"] > 1} >= DEFECTS
    compared = {result["api"] for result in run.report["results"] if result["compared"]}
    assert len(compared) > 150


def test_every_entry_is_triaged_and_claims_only_what_was_run():
    entries = [entry for entry, _ in baseline.load("builtin").entries]
    assert entries
    assert [entry.key for entry in entries if "Not triaged" in entry.reason] == []
    assert all(entry.versions and entry.devices == ["cpu"] for entry in entries)
