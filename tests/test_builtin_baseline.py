"""The gate that `make check` runs, on the pinned releases."""

from opconform.runner import baseline


def test_the_quick_gate_is_green(opconform):
    run = opconform("check --baseline builtin --jobs 2")
    assert run.status == 0, run.stdout + run.stderr
    assert {finding["status"] for finding in run.report["findings"]} == {"known"}
    compared = {result["api"] for result in run.report["results"] if result["compared"]}
    assert len(compared) > 150


def test_every_entry_is_triaged_and_claims_only_what_was_run():
    entries = [entry for entry, _ in baseline.load("builtin").entries]
    assert entries
    assert [entry.key for entry in entries if "Not triaged" in entry.reason] == []
    assert all(entry.versions and entry.devices == ["cpu"] for entry in entries)
