"""Ids and severities of findings made by hand, and the order in which reports list them."""

import io
import itertools
import re
from collections import Counter
from pathlib import Path

import pytest
from records import JAX, KEY, finding, known, report
from rich.console import Console

from opconform.reports import diff, html, junit, loading, markdown, terminal
from opconform.reports.defects import name_defects, worst_defect_first
from opconform.reports.record import AlsoFails, Unreached
from opconform.runner.baselines import reading
from opconform.runner.baselines.baseline import Baseline
from opconform.runner.output.recording import put_in_order
from opconform.runner.planning.profiles import PROFILES
from opconform.runner.planning.selection import Selection
from opconform.runner.planning.settings import Settings
from opconform.runner.planning.units import plan

STORED = Path(__file__).parents[1] / "stored/0.1.0"
METHOD = "trace/torch.Tensor.trace/values/wrong-values"
PLAIN, EXTREME = "float32 values:plain", "float32 scale:extreme values:finite"


def named(*findings):
    name_defects(findings)
    return [finding.defect for finding in findings]


def also(key, traits=PLAIN):
    return [AlsoFails(key, "eager", traits)]


def shown(parts):
    Console(file=(text := io.StringIO())).print(*parts, sep="\n", soft_wrap=True)
    return text.getvalue()


def test_two_apis_that_fail_alike_share_an_id_whichever_is_selected():
    one, other = finding(also_fails=also(METHOD)), finding(METHOD, also_fails=also(KEY))
    assert len({*named(one), *named(other), *named(one, other), *named(other, one)}) == 1
    assert re.fullmatch(r"torch-trace-\w{6}", one.defect)


def test_a_chain_of_like_failures_is_one_defect_in_any_order():
    keys = [f"trace/{api}/values/crash" for api in "abcd"]
    links = [(0, 1), (2, 3), (1, 2)]
    ids = set()
    for order in itertools.permutations(links):
        ids.update(named(*(finding(keys[a], also_fails=also(keys[b])) for a, b in order)))
    assert len(ids) == 1


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        ("values/wrong-values", "values/imprecise", 1),
        ("gradients/wrong-values/reverse", "gradients/wrong-values/forward", 1),
        ("rejection/accepts-invalid/is-matrix", "shapes/accepts-invalid/is-matrix", 1),
        ("values/wrong-values", "values/crash", 2),
        ("values/wrong-values", "gradients/wrong-values/reverse", 2),
        ("values/wrong-values/singular", "values/wrong-values/huge", 2),
        ("rejection/accepts-invalid/is-matrix", "rejection/accepts-invalid/is-square", 2),
    ],
)
def test_the_ways_in_which_one_cause_shows_share_an_id(one, other, count):
    assert len(set(named(*(finding(f"trace/torch.trace/{x}") for x in (one, other))))) == count


def test_other_apis_frameworks_and_known_defects_have_other_ids():
    (taken,) = named(finding())
    ids = named(known(defect=taken), finding(), finding(METHOD), finding(target=JAX))
    assert (len(set(ids)), ids[0]) == (4, taken)


@pytest.mark.parametrize(
    ("symptom", "lines", "severity"),
    [
        ("values/wrong-values", [PLAIN], "high"),
        ("values/wrong-values", [EXTREME, "float32 values:finite"], "high"),
        ("values/wrong-values", [EXTREME], "low"),
        ("values/wrong-values", [f"{PLAIN} k=huge"], "low"),
        ("values/wrong-shape", ["float32"], "high"),
        ("gradients/wrong-values/reverse", [f"{PLAIN} about:reverse"], "high"),
        ("memory/stray-write", ["float32"], "high"),
        ("values/crash", ["float32"], "high"),
        ("values/timeout", ["float32"], "high"),
        ("values/crash", ["float32 k=huge"], "low"),
        ("values/rejects-valid", ["float32"], "medium"),
        ("values/wrong-dtype", ["float32"], "medium"),
        ("values/imprecise", [PLAIN], "medium"),
        ("shapes/wrong-shape", ["float32 stage:inferred"], "medium"),
        ("rejection/crash/is-matrix", ["float32 about:is-matrix"], "medium"),
        ("rejection/accepts-invalid/is-matrix", ["float32 about:is-matrix"], "low"),
    ],
)
def test_severity_comes_from_all_that_failed(symptom, lines, severity):
    named(found := finding(f"trace/torch.trace/{symptom}", failing_traits=lines, severity=None))
    assert found.severity == severity


def test_the_findings_of_a_defect_all_have_its_worst_severity():
    mild = finding(failing_traits=[EXTREME], also_fails=also(METHOD, EXTREME))
    named(mild)
    assert mild.severity == "low"
    named(mild, serious := finding(METHOD, failing_traits=[PLAIN], flaky=True))
    assert mild.severity == "high"
    assert worst_defect_first([mild, serious]) == [serious, mild]


def test_every_report_lists_each_defect_once_and_the_worst_first(tmp_path):
    record = report(
        findings=[
            finding("eye/torch.eye/values/crash", failing_traits=["k=huge"]),
            finding("kron/torch.kron/values/rejects-valid"),
            known("diag/torch.diag/values/crash"),
            finding(also_fails=[*also(METHOD), AlsoFails(METHOD, "vmap", PLAIN)]),
            finding(METHOD),
        ],
        baseline="known.toml",
    )
    put_in_order(record, [])
    text = shown(terminal.render(record, tmp_path, 100))
    changes = shown(diff.render(report(), record, diff.compare(report(), record)))
    for listing in text, markdown.render(record), changes:
        assert re.findall(r"torch-(\w+)-\w{6}", listing) == ["trace", "kron", "eye"]
        assert re.findall(r"(?:severity |\*\*)(\w+)", listing)[:3] == ["high", "medium", "low"]
    assert "3 new defects (1 high, 1 medium, 1 low), in 4 findings, and 1 known." in text
    assert (f"{KEY}  on torch:eager" in text, f"{METHOD}  on torch:eager" in text) == (True, True)
    assert f"also      {METHOD}  in vmap\n" in text
    assert f"{METHOD}</code> in vmap" in html.render(record, tmp_path)
    for listing in html.render(record, tmp_path), junit.render(record).decode():
        assert all(f.defect in listing for f in record.findings)


def test_the_terminal_names_a_known_defect_that_has_the_key_of_a_new_one(tmp_path):
    text = shown(terminal.problems(report(findings=[finding(), known()]), tmp_path))
    assert "baseline  has this key under wraps, but not these cases" in text


def test_every_report_counts_the_units_that_the_budget_did_not_reach(tmp_path):
    causes = {"gradients": "budget", "memory": "budget", "rejection": "domain"}
    units = [Unreached("eye", "torch.eye", prop, "torch:aot", x) for prop, x in causes.items()]
    record = report(unreached=units)
    text, page = shown(terminal.render(record, tmp_path, 100)), html.render(record, tmp_path)
    for listing in text, markdown.render(record), page:
        assert "2 units got no case" in listing
    assert 'data-target="torch:aot" data-status="untried"' in page


def test_a_report_of_release_0_1_0_gets_the_ids_of_its_baseline():
    ids = {(x.id, x.reason) for x in reading.load(str(STORED / "known.toml")).defects}
    record = loading.load(STORED / "gated/report.json")
    items = [*(f for f in record.findings if f.status == "known"), *record.fixed]
    assert len(items) > 1
    assert {(item.defect, item.reason) for item in items} <= ids


def test_a_wide_plan_names_each_unit_that_it_gives_no_case():
    settings = Settings(targets=["torch"])
    units, unfunded = plan(settings, Baseline())
    work = Selection(settings, set()).work(PROFILES[settings.profile])
    assert unfunded
    assert all(unit.budget for unit in units)
    assert Counter((unit.subject, unit.prop) for unit in units + unfunded) == Counter(work)
