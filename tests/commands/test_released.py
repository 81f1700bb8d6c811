"""What release 0.1.0 stored still opens whole, and programs that follow its docs still work."""

import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import jsonschema
import pytest
from junitparser import JUnitXml
from records import released_part

from opconform.properties import any_case, case_files
from opconform.runner.baselines import reading
from opconform.runner.baselines.cells import cells_of

STORED = Path(__file__).parents[1] / "stored" / "0.1.0"
CASES = sorted(STORED.glob("**/cases/*.json"))
KRON = "kron/torch.kron/memory/rejects-valid"
WIDENED = "einsum/torch.einsum/values/wrong-dtype"
REFUSED = "einsum/torch.einsum/values/rejects-valid"
NO_STAGING = {
    "mapped": [],
    "wrt": [],
    "views": [],
    "told": [],
    "inferring": False,
    "derivative": "reverse",
    "through": "",
}


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored é")


def read(path):
    return (tomllib if path.suffix == ".toml" else json).loads(path.read_text())


def cells(path):
    """All that the baseline excuses, each with its defect's reason, link and named target."""
    defects = reading.load(str(path)).defects
    return {(cell, x.reason, x.link, x.name) for x in defects for cell in cells_of(x.rules)}


def assert_follows_the_schema(report):
    # The schema allows added fields.
    jsonschema.validate(report, read(STORED / "report.schema.json"))


def test_merge_joins_the_shards_into_the_unsharded_report(opconform, stored):
    run = opconform("merge shard1/report.json shard2/report.json", folder=stored)
    assert (run.status, run.keys) == (1, {KRON, WIDENED, REFUSED}), run.stderr
    whole = read(stored / "report/report.json")
    for field in "complete", "profile", "seed", "machine", "results":
        assert released_part(run.report[field], whole[field]) == whole[field]
    for old in whole["findings"]:
        assert released_part(run.finding(old["key"]), old) == old
    assert len({finding["defect"] for finding in run.report["findings"]}) == 3
    assert {finding["severity"] for finding in run.report["findings"]} == {"medium"}
    for key in run.keys:
        for kind in "case", "repro":
            original = stored / "report" / run.finding(key)[kind]
            assert run.path(key, kind).read_text() == original.read_text()
    for name in "report.html", "junit.xml", "summary.md":
        assert "torch.kron" in (stored / "opconform-out" / name).read_text()
    assert_follows_the_schema(run.report)


@pytest.mark.parametrize("name", ["report", "gated"])
def test_diff_reads_a_report(opconform, stored, name):
    report = Path(name, "report.json")
    same = opconform("diff", report, report, folder=stored)
    assert same.status == 0, same.stdout + same.stderr
    (stored / "clean.json").write_text(json.dumps(read(stored / report) | {"findings": []}))
    worse = opconform("diff clean.json", report, folder=stored)
    assert (worse.status, REFUSED in worse.stdout) == (1, True), worse.stderr


def test_baseline_update_makes_defects_from_a_report(opconform, stored):
    run = opconform("baseline update report/report.json --baseline new.toml", folder=stored)
    assert run.status == 0, run.stderr
    new, old = read(stored / "new.toml"), read(stored / "known.toml")
    assert {cell.key for cell, *_ in cells(stored / "new.toml")} == {KRON, WIDENED, REFUSED}
    compared = old["coverage"][0]["compared"]
    assert released_part(new["coverage"][0]["compared"], compared) == compared


def test_baseline_update_accepts_a_fix_and_a_loss_and_keeps_the_rest(opconform, stored):
    baseline = stored / "known.toml"
    text, old = baseline.read_text(), cells(baseline)
    run = opconform("baseline update gated/report.json --baseline known.toml", folder=stored)
    assert run.status == 0, run.stderr
    comments = [line[line.index("# ") :] for line in text.splitlines() if "# " in line]
    assert len(comments) == 6
    assert [comment for comment in comments if comment not in baseline.read_text()] == []
    new = read(baseline)
    kept = {row for row in old if row[0].key != WIDENED}
    assert kept <= cells(baseline)
    assert {(row[0].key, row[-1]) for row in cells(baseline) - kept} == {(REFUSED, "changed")}
    assert {
        table.get("name"): "float16" in table["compared"]["einsum/torch.einsum/values"].split()
        for table in new["coverage"]
    } == {None: True, "changed": False}


def test_the_baseline_excuses_what_it_did(brief, stored):
    apis = "--api torch.kron --api torch.einsum --property values --property memory"
    options = "--profile quick --seed 0 --rounds 1 --timeout 60 --max-memory 4GB --no-tf32"
    run = brief(
        f"check --target torch:eager {apis} {options} --baseline known.toml --strict", folder=stored
    )
    report = run.report
    assert (report["complete"], report["fixed"], report["lost"]) == (True, [], []), run.stderr
    known = {f["key"]: f for f in report["findings"] if f["status"] == "known"}
    assert known.keys() == run.keys == {KRON, WIDENED, REFUSED}
    assert known[KRON]["reason"].startswith("It views its product")
    assert known[REFUSED]["link"] == "https://example.org/einsum"
    # Today's cases are others, and some lie outside its scopes. Those that it was made from do not.
    failed_then, new = (
        {(f["key"], line) for f in findings if f["status"] == "new" for line in f["failing_traits"]}
        for findings in (read(stored / "report/report.json")["findings"], report["findings"])
    )
    assert failed_then.isdisjoint(new)
    assert_follows_the_schema(run.report)


def test_the_baseline_shows_a_fix_and_a_loss_on_a_named_target(brief, stored):
    selection = "--target changed --api torch.einsum --property values"
    run = brief(f"check {selection} --baseline known.toml --strict", folder=stored)
    assert run.status == 1, run.stderr
    old = read(stored / "gated/report.json")
    for field in "fixed", "lost":
        assert released_part(run.report[field], old[field]) == old[field]
    assert_follows_the_schema(run.report)


def test_an_update_with_the_report_that_made_the_baseline_only_migrates_it(opconform, stored):
    old = cells(stored / "known.toml")
    run = opconform("baseline update report/report.json --baseline known.toml", folder=stored)
    assert (run.status, "from format 1 to 2" in run.stdout) == (0, True), run.stderr
    assert (read(stored / "known.toml")["format"], cells(stored / "known.toml")) == (2, old)


@pytest.mark.parametrize("path", CASES, ids=lambda path: str(path.relative_to(STORED)))
def test_a_case_loads_whole(path):
    case, old = any_case.load(path), read(path)
    text = case_files.encode(
        case.subject, case.prop, case.case, case.symptom, case.flaky, case.timeout
    )
    new = json.loads(text)
    # What has its default is no longer written.
    new["staging"] = NO_STAGING | new.get("staging", {})
    assert released_part(new, old) == old


@pytest.mark.parametrize(
    ("case", "options", "key"),
    [
        ("report/cases/kron-*.json", [], KRON),
        ("cases/mapped.json", [], "solve/torch.linalg.solve/values/wrong-shape"),
        ("cases/rejection.json", [], "torch.cholesky/rejection/accepts-invalid/matrix-is-square"),
        ("cases/timeout.json", ["--preload preloads/hangs.py"], "torch.trace/values/timeout"),
        ("cases/dense-layout.json", ["--preload preloads/layouts.py"], "shapes/wrong-layout"),
    ],
    ids=["memory", "values", "rejection", "timeout", "shapes"],
)
def test_a_case_replays(opconform, stored, case, options, key):
    run = opconform("replay", *stored.glob(case), *options, folder=stored)
    assert (run.status, key in run.stdout) == (1, True), run.stdout + run.stderr


def test_the_hunt_resumes_with_its_findings_and_counts(opconform, stored):
    state = stored / "hunt/hunt-state"
    old = read(state / "state.json")
    keys = {read(path)["finding"]["key"] for path in state.glob("findings/*.json")}
    assert len(keys) == 4
    run = opconform("hunt --resume --time 1s --out hunt", folder=stored)
    assert run.status == 1, run.stdout + run.stderr
    report = read(stored / "hunt/report.json")
    assert {finding["key"] for finding in report["findings"]} >= keys
    for finding in report["findings"]:
        assert (bool(finding["defect"]), "severity" in finding) == (True, True)
        assert (stored / "hunt" / finding["case"]).is_file()
        assert (stored / "hunt" / finding["repro"]).is_file()
    (before,), (after,) = old["results"], report["results"]
    for count in "compared", "structures", "failed":
        assert after[count] >= before[count] > 0
    assert (report["seed"], report["seconds"] > old["seconds"]) == (1, True)
    assert_follows_the_schema(report)


SELECTION = "--target torch --op tril --api torch.tril"
WORKERS = "--python python --preload plant.py"
RUN = (
    f"{SELECTION} {WORKERS} --property values --out out --seed 1 --jobs 1 --timeout 9 "
    "--scheduler cluster.invalid:8786 --max-memory 2GB --baseline builtin "
    "--strict --no-strict --tf32 --no-tf32"
)


@pytest.mark.parametrize(
    "line",
    [
        f"check {RUN} --profile ci --rounds 2 --shard 1/2",
        f"hunt {RUN} --time 1h30m --resume",
        "merge a.json b.json --out out",
        f"replay case.json --target jax --timeout 9 {WORKERS}",
        "bisect case.json --versions 1..2 --dry-run --target jax --timeout 9 --preload plant.py",
        "baseline update a.json b.json --baseline known.toml",
        "diff a.json b.json",
        "infer tril f32[2,2] k=1",
        f"list {SELECTION} --domains",
        f"doctor {WORKERS}",
        "-h",
        "--version",
    ],
    ids=lambda line: line.split()[0],
)
def test_a_command_takes_its_flags(opconform, line):
    # An unknown flag is refused before --help is answered.
    run = opconform(line, "--help")
    assert run.status == 0, run.stderr


EVERY_KEY = """
[tool.opconform]
target = ["jax", "next:aot"]
op = "tril"
api = ["*.tril"]
property = ["values", "gradients", "memory", "rejection", "shapes"]
profile = "deep"
out = "out"
seed = 1
rounds = 2
jobs = 1
timeout = 9.5
python = '{python}'
preload = "preloads/hangs.py"
baseline = "known.toml"
strict = true
tf32 = true
time = "10m"
max-memory = "2GB"
shard = "1/2"
scheduler = "cluster.invalid:8786"
plugins = []

[tool.opconform.targets.next]
target = "torch"
python = '{python}'
preload = "preloads/changed.py"
tf32 = false
env = {{ OMP_NUM_THREADS = "1" }}
"""


def test_the_configuration_takes_its_keys(opconform, stored):
    (stored / "pyproject.toml").write_text(EVERY_KEY.format(python=sys.executable))
    run = opconform("list", folder=stored)
    assert run.status == 0, run.stderr
    assert ("torch.tril" in run.stdout, "torch.triu" in run.stdout) == (True, False)


def test_evaluate_and_infer(stored):
    script = stored / "programs/reference/use_reference.py"
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=stored)
    assert (done.returncode, done.stdout) == (0, "contracted-sizes-match\n"), done.stderr


def test_a_kernel_is_gated_through_pytest(stored):
    folder = stored / "programs/kernel"
    command = [sys.executable, "-m", "pytest", "--junitxml=junit.xml"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder)
    (suite,) = JUnitXml.fromfile(str(folder / "junit.xml"))
    assert {case.name: case.is_passed for case in suite} == {
        f"test_conformance[triu-my_kernels.upper_triangle-torch:eager-{name}]": True
        for name in ("values", "gradients", "memory", "shapes")
    }, done.stdout
    assert len(list(folder.glob("opconform-out/pytest/quick-*/report.json"))) == 4


def test_a_users_op_shows_a_wrong_kernel(brief, stored):
    run = brief("check --property values --jobs 1", folder=stored / "programs/op")
    wrong = "roll/rolling.roll_by_slices/values/wrong-values"
    assert (run.status, run.keys) == (1, {wrong}), run.stderr
    assert_follows_the_schema(run.report)


def test_a_users_backend_shows_a_wrong_gradient(brief, stored):
    selection = "--api autograd.numpy.diag --property gradients"
    run = brief(f"check {selection} --jobs 1", folder=stored / "programs/backend")
    assert run.status == 1, run.stderr
    assert "diagonal/autograd.numpy.diag/gradients/wrong-shape/reverse" in run.keys


def test_the_other_names_for_defining_ops_and_kernels(brief, stored):
    run = brief("check --jobs 1", folder=stored / "programs/vocabulary")
    assert run.status == 0, run.stdout + run.stderr
    assert {(r["api"], r["property"]) for r in run.report["results"] if r["compared"]} == {
        ("mine.row_sums", "values"),
        ("mine.row_sums", "rejection"),
        ("mine.flip", "values"),
    }
