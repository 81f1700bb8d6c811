"""What a hunt keeps and concludes, without running one."""

import json
import pickle
import shutil
import sys
from pathlib import Path

import pytest
import records

from opconform.adapters.targets import Target
from opconform.properties.search.history import PastFailure
from opconform.properties.search.rounds import UnitMemory
from opconform.properties.search.steering import WorstError
from opconform.properties.stored_files import BadFile
from opconform.runner.hunt.state import StateFolder
from opconform.runner.hunt.state_files import SavedFinding
from opconform.runner.hunt.tried import Tried
from opconform.runner.hunt.unit_state import UnitState
from opconform.runner.jobs import elsewhere

RELEASED = Path(__file__).parents[1] / "stored/0.1.0/hunt"


def test_the_state_of_release_0_1_0_is_saved_again_whole(tmp_path):
    folder = StateFolder(shutil.copytree(RELEASED, tmp_path / "hunt"))
    state = folder.load()
    folder.save(state)
    assert folder.load() == state
    old, new = (
        json.loads((x / "hunt-state/state.json").read_text()) for x in (RELEASED, folder.out)
    )
    for field in "quarry", "laps", "results", "tried", "seconds":
        assert records.released_part(new[field], old[field]) == old[field]
    assert new["standings"].keys() == old["standings"].keys()


def test_a_unit_recalls_its_memory_from_a_small_part_of_its_size():
    words = [f"word{number}" for number in range(25)]
    passing = [frozenset([*words, f"rank:{number}"]) for number in range(100)]
    memory = UnitMemory(
        turns=7,
        worst_errors={"float32": WorstError(0.3, {"rows": 2}, "plain", 1, 12)},
        failing=[PastFailure("crash", None, "singular", frozenset(words))],
        passing=passing,
    )
    state = UnitState(credit=1)
    state.remember(memory)
    assert UnitState.restored(state.saved()).recall() == memory
    assert state.turns == 7
    assert len(pickle.dumps(state)) < sum(map(sys.getsizeof, passing)) / 100


def test_a_damaged_memory_is_refused_with_the_name_of_its_file(tmp_path):
    folder = StateFolder(shutil.copytree(RELEASED, tmp_path / "hunt"))
    path = folder.out / "hunt-state/state.json"
    path.write_text(path.read_text().replace('"has_replayed"', '"other"'))
    with pytest.raises(BadFile, match=r"state\.json .*has_replayed"):
        folder.load()


def test_the_findings_of_release_0_1_0_get_ids_and_severities():
    findings = [saved.finding for saved in StateFolder(RELEASED).saved_findings()]
    assert [f.severity for f in findings] == ["high"] * 4
    # Two kinds of derivative fail for any matrix, and two others only for a singular one.
    assert len({f.defect for f in findings}) == 2
    assert len({(f.defect, f.key.endswith("-at-singular")) for f in findings}) == 2


def test_a_start_that_met_only_known_findings_does_not_push_out_new_ones(tmp_path):
    state = StateFolder(tmp_path)
    for finding in records.finding(), records.known():
        state.open()
        state.save_finding(SavedFinding(finding=finding))
        state.set_aside()
    (kept,) = tmp_path.glob("hunt-state.previous/findings/*.json")
    assert json.loads(kept.read_text())["finding"]["status"] == "new"


@pytest.mark.parametrize(("prop", "is_suspect"), [("rejection", True), ("shapes", False)])
def test_only_calls_that_run_speak_against_the_reference(prop, is_suspect):
    finding, jax = records.finding(f"trace/torch.trace/{prop}/accepts-invalid"), Target("jax")
    answer = elsewhere.unanswered(jax)
    answer.outcome, answer.alike = "fails", True
    elsewhere.add_answer(finding, answer, [jax])
    assert finding.suspect == is_suspect


def test_a_structure_counts_once_even_after_resuming():
    tried = Tried()
    assert tried.add(map(str, range(1000))) == 1000
    assert Tried(tried.to_bytes()).add(map(str, range(900, 1100))) == 100
