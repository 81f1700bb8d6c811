"""`--programs`: bugs that need several calls, from the finding to the baseline."""

import json
import shutil

import pytest

ONLY_AFTER_ABS = """
import torch
real_abs, real_exp = torch.abs, torch.exp
def marking_abs(x):
    result = real_abs(x)
    result.is_from_abs = True
    return result
torch.abs, torch.exp = marking_abs, lambda x: real_exp(x) + hasattr(x, "is_from_abs")
"""
WRONG_TANH = """
import torch
real_tanh = torch.tanh
torch.tanh = lambda x: real_tanh(x) + 0.5
"""
KEY, SINGLE = "program/abs+exp/values/wrong-values", "tanh/torch.tanh/values/wrong-values"
APIS = " ".join(f"--api torch.{name}" for name in ("abs", "exp", "tanh", "add", "flip", "sum"))
CHECK = f"check --programs --target torch:eager --property values {APIS} --jobs 1"
UPDATE = "baseline update opconform-out/report.json --baseline known.toml"


@pytest.fixture(scope="module")
def found(brief):
    run = brief(CHECK, preload=ONLY_AFTER_ABS + WRONG_TANH)
    assert (run.status, run.keys) == (1, {KEY, SINGLE}), run.stdout + run.stderr
    return run


def test_a_finding_has_only_the_calls_that_it_needs(found):
    program, single = found.finding(KEY), found.finding(SINGLE)
    assert (program["op"], program["apis"]) == ("program", ["torch.abs", "torch.exp"])
    assert program["call"].splitlines() == [
        "def call(x0):",
        "    t0 = torch.abs(x0)",
        "    t1 = torch.exp(t0)",
        "    return [t1]",
    ]
    assert (single["op"], single["call"], single["apis"]) == ("tanh", "torch.tanh(x)", [])
    (result,) = found.report["results"]
    assert (result["op"], result["structures"] > 20) == ("program", True)
    assert len(found.path(KEY, "repro").read_text().splitlines()) < 60
    statuses = [status for status, _ in found.repros(KEY, SINGLE, first_with="")]
    assert statuses == [0, 0, 1, 1]


def test_a_case_replays_while_the_bug_is_there(found, opconform):
    case = found.path(KEY, "case")
    failing = opconform("replay", case, preload=ONLY_AFTER_ABS)
    assert (failing.status, f"FAIL {KEY}" in failing.stdout) == (1, True)
    assert opconform("replay", case).status == 0
    assert opconform("replay --target jax", case).status == 2


def test_a_known_single_call_excuses_no_program_and_a_fixed_program_is_noticed(
    found, brief, tmp_path
):
    shutil.copytree(found.folder, folder := tmp_path / "project")
    report = found.report
    report["findings"] = [found.finding(SINGLE)]
    (folder / "opconform-out/report.json").write_text(json.dumps(report))
    assert brief(UPDATE, folder=folder).status == 0
    gate = f"{CHECK} --baseline known.toml"
    run = brief(gate, folder=folder, preload=ONLY_AFTER_ABS + WRONG_TANH)
    assert {f["key"] for f in run.report["findings"] if f["status"] == "new"} >= {KEY}
    assert brief(UPDATE, folder=folder).status == 0
    assert brief(gate, folder=folder, preload=ONLY_AFTER_ABS + WRONG_TANH).status == 0
    run = brief(gate, folder=folder, preload=WRONG_TANH)
    assert (run.status, [fixed["key"] for fixed in run.report["fixed"]]) == (1, [KEY])


def test_a_hunt_resumes_with_its_findings_and_counts(brief):
    hunt = f"hunt --programs --target torch:eager --property values {APIS} --jobs 1 --seed 1"
    first = brief(f"{hunt} --time 12s", preload=ONLY_AFTER_ABS)
    before = first.report["results"][0]["structures"]
    run = brief("hunt --resume --time 8s --jobs 1", folder=first.folder, preload=ONLY_AFTER_ABS)
    assert (run.status, run.keys) == (1, {KEY}), run.stdout + run.stderr
    assert run.report["results"][0]["structures"] > before


def test_shards_of_right_programs_merge_to_a_green_run(brief, tmp_path):
    for index in 1, 2:
        options = (
            f"--target torch:eager --shard {index}/2 --out part{index} --jobs 1 --api torch.[a-c]??"
        )
        run = brief(
            f"check --programs --baseline builtin --api torch.Tensor.[a-m]??_ {options}",
            folder=tmp_path,
        )
        assert run.status == 0, run.stdout + run.stderr
    run = brief("merge part1/report.json part2/report.json", folder=tmp_path)
    results = {result["property"]: result for result in run.report["results"]}
    assert (run.status, set(results)) == (0, {"values", "gradients", "memory"})
    assert all(result["structures"] > 5 + 10 * result["undecided"] for result in results.values())


def test_merged_shards_keep_a_failing_program(brief, tmp_path):
    check = CHECK.replace(" --property values", "")
    for index in 1, 2:
        brief(f"{check} --shard {index}/2 --out {index}", folder=tmp_path, preload=ONLY_AFTER_ABS)
    run = brief("merge 1/report.json 2/report.json", folder=tmp_path)
    assert (run.status, KEY in run.keys) == (1, True), run.stdout + run.stderr
    assert "torch.exp(t0)" in run.path(KEY, "repro").read_text()


def test_inductors_graph_passes_choose_a_program_that_the_whole_compiler_gets_wrong(opconform):
    apis = "--api torch.zeros --api torch.cumsum"
    run = opconform(f"check --programs --target torch:inductor --property values {apis} --jobs 1")
    finding = run.finding("program/cumulative_sum+zeros/values/wrong-dtype")
    assert (finding["stage"], finding["failed_runs"]) == ("Inductor's graph passes", 1)
    assert run.report["results"][0]["screened"] > 0


def test_an_api_that_no_program_can_call_is_not_green(brief):
    run = brief(
        "check --programs --target torch:eager --jobs 1 --api torch.exp --api torch.fft.fft"
    )
    assert (run.status, "nothing was compared for torch.fft.fft" in run.stderr) == (3, True)
