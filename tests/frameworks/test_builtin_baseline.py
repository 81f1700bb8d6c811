"""The gate that `make check` runs, on the pinned releases."""

import os
from collections import Counter

from opconform.adapters.targets import BACKENDS
from opconform.runner.baselines import reading
from opconform.runner.planning.settings import Settings
from opconform.runner.planning.units import plan

DEFECTS = {
    "det/torch.linalg.det/gradients/wrong-values/reverse-at-singular",
    "cholesky_inverse/torch.cholesky_inverse/gradients/wrong-values/forward",
    "fill_diagonal/torch.Tensor.fill_diagonal_/memory/stray-write",
    "matrix_exp/jax.scipy.linalg.expm/values/wrong-values/large",
    "softmax/tf.nn.softmax/shapes/rejects-valid",
    "elu/tf.nn.elu/values/wrong-values",
    "ldexp/torch.ldexp/gradients/wrong-values/reverse",
    "rfftn/tf.signal.rfft2d/gradients/wrong-values/reverse",
    "hypot/tf.experimental.numpy.hypot/gradients/wrong-values/forward",
    "standardize/jax.nn.standardize/values/wrong-values",
}


def test_the_quick_gate_is_green(opconform):
    # conftest.py starts this first. It takes the cores that pytest's other workers leave.
    others = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1)) - 1
    jobs = min(max((os.cpu_count() or 1) - others, 1), 4)
    run = opconform(f"check --baseline builtin --jobs {jobs}")
    # The table of all ops would push the cause out of a CI log.
    said = run.stdout.rpartition("A cell gives")[2]
    assert run.status == 0, said + run.stderr[-2000:]
    assert {finding["status"] for finding in run.report["findings"]} == {"known"}
    units, _ = plan(Settings(baseline="builtin"), reading.load("builtin"))
    replayed = {
        (known.key, unit.subject.target.mode, name)
        for unit in units
        for known in unit.known
        for name, witness in known.witnesses.items()
        if witness.prop is unit.prop
    }
    witnesses = Counter((key, mode) for key, mode, _ in replayed)
    # A failing structure beyond the replayed witnesses was generated.
    generated = [
        f
        for f in run.report["findings"]
        if f["failing_structures"] > witnesses[f["key"], f["target"]["mode"]]
    ]
    assert len({f["defect"] for f in generated}) >= 100
    assert {f["key"] for f in generated} >= DEFECTS
    compared = [r for r in run.report["results"] if r["compared"] and r["property"] == "values"]
    for name, backend in BACKENDS.items():
        own = [r for r in compared if r["target"]["framework"] == name]
        native = [r for r in own if not r["api"].startswith("composed.")]
        ops = {r["op"] for r in native}
        compiled = {r["op"] for r in native if r["target"]["mode"] == backend.quick_mode}
        assert len(ops) >= 300
        assert len(compiled) >= 0.9 * len(ops)
        # The others have no kernel for the few calls that they get, or a known defect in them.
        assert len({(r["op"], r["api"]) for r in own}) >= 0.97 * len(backend.bindings)
