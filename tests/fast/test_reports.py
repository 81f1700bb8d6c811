"""Loading a record, its schema, and the files made from it that need no browser."""

import json
import math
import os
import resource
import runpy
import subprocess
import sys
import threading
from contextlib import nullcontext
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import msgspec
import pytest
from markdown_it import MarkdownIt
from records import (
    AWKWARD,
    JAX,
    KEY,
    finding,
    fixed,
    known,
    lost,
    released_part,
    report,
    report_full_of,
    result,
    unsupported,
)

from opconform.properties.stored_files import BadFile, read_text
from opconform.reports import html, junit, loading, markdown, page_defects
from opconform.reports.details import largest_error
from opconform.reports.heat_maps import heat_maps
from opconform.reports.loading import load
from opconform.reports.outcomes import place_of
from opconform.reports.record import TargetRecord, Window
from opconform.runner.errors import Misuse
from opconform.runner.output import writing
from opconform.runner.output.folder import claimed, withdraw_verdict

DOCS = Path(__file__).parents[2] / "docs"
FILES = {"report.json", "report.html", "junit.xml", "summary.md"}

RELEASED = (Path(__file__).parents[1] / "stored/0.1.0/gated/report.json").read_text()


@pytest.fixture(scope="module")
def validator():
    schema = json.loads((DOCS / "report.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def test_the_published_schema_is_current():
    render = runpy.run_path(str(DOCS.parent / "tools/generate_schema.py"))["render"]
    published = json.loads((DOCS / "report.schema.json").read_text())
    assert published == json.loads(render()), "run `python tools/generate_schema.py`"


def test_the_schema_takes_a_released_report_but_no_other_format_or_status(validator):
    assert validator.is_valid(json.loads(RELEASED))
    for edit in ('"format": 1', '"format": 2'), ('"format": 1,', ""), ('"known",', '"old",'):
        assert not validator.is_valid(json.loads(RELEASED.replace(*edit)))


@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_report_of_release_0_1_0_opens_whole(tmp_path, mark, line_end):
    path = tmp_path / "a ré port.json"
    path.write_text(mark + RELEASED, encoding="utf-8", newline=line_end)
    record = load(path)
    assert released_part(msgspec.to_builtins(record), json.loads(RELEASED)) == json.loads(RELEASED)


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (
            RELEASED.replace('"compared": ', '"compared": "", "x": ').encode(),
            ["$.results[0].compared", "`int`"],
        ),
        (RELEASED.replace('"runs"', '"x"').encode(), ["$.findings[0]", "`runs`"]),
        (b'{"format": 2, "results": {}}', ["has format 2", "reads format 1"]),
        (b'{"format": 1,, }', ["malformed", "byte 13"]),
        (RELEASED[:200].encode(), ["truncated"]),
        (RELEASED.encode("utf-16"), ["not UTF-8", "byte 0"]),
        (b"[]", ["Expected `object`"]),
        (b'{"a":' * 100_000, ["recursion"]),
    ],
    ids=["type", "missing", "newer", "syntax", "cut", "utf-16", "list", "deep"],
)
def test_a_bad_report_is_refused_with_its_file_place_and_cause(tmp_path, contents, words):
    path = tmp_path / "bad.json"
    path.write_bytes(contents)
    with pytest.raises(BadFile) as refusal:
        load(path)
    assert [word for word in [str(path), *words] if word not in str(refusal.value)] == []


def test_a_report_past_the_size_limit_is_refused_unread(tmp_path):
    path = tmp_path / "huge.json"
    # Reading would trip on this byte first.
    path.write_bytes(b"\xff")
    os.truncate(path, loading.MOST_BYTES + 1)
    with pytest.raises(BadFile, match="limit of 256 MB"):
        load(path)


@pytest.mark.parametrize("size", [2**20, 2**20 + 1])
def test_a_pipe_is_read_up_to_the_limit(tmp_path, size):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["x" * size], daemon=True).start()
    with pytest.raises(BadFile, match="limit of 1 MB") if size > 2**20 else nullcontext():
        assert len(read_text(pipe, "report", 2**20)) == size


def test_a_folder_is_held_by_one_run_and_not_by_the_processes_that_it_forked(tmp_path):
    script = """
import os, pathlib, sys
from opconform.runner.output.folder import claimed
with claimed(pathlib.Path(sys.argv[1]), "hunt"):
    if not os.fork():
        print(flush=True)
    sys.stdin.read()
    os._exit(0)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], **pipes) as holder:
        holder.stdout.readline()
        for _ in range(2):
            with pytest.raises(Misuse, match="another hunt is running"), claimed(tmp_path, "check"):
                pass
        holder.kill()
        holder.wait()
        with claimed(tmp_path, "check"):
            pass
    assert {path.name for path in tmp_path.iterdir()} == {"cases", "repros"}


def test_the_first_write_of_a_run_replaces_every_passing_file(tmp_path):
    writing.write_report(tmp_path, report())
    writing.write_report(tmp_path, report([], complete=False))
    assert {path.name for path in tmp_path.iterdir()} == FILES
    assert load(tmp_path / "report.json") == report([], complete=False)
    for name in FILES - {"report.json"}:
        assert "the run is incomplete" in (tmp_path / name).read_text()


def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    writing.write_report(tmp_path, report())
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    # A write now stops partway, as on a full disk.
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            writing.write_report(tmp_path, report(seed=1))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path.name for path in tmp_path.iterdir()} == FILES
    assert load(tmp_path / "report.json") == report()


def test_a_folder_in_a_report_s_place_is_refused_before_the_run(tmp_path):
    (tmp_path / "junit.xml").mkdir()
    with pytest.raises(Misuse, match=r"junit\.xml is a folder"):
        withdraw_verdict(tmp_path, "check")


def test_a_record_with_text_that_is_not_unicode_can_be_read_back(tmp_path, validator):
    writing.write_report(tmp_path, report_full_of(AWKWARD))
    assert load(tmp_path / "report.json") == report_full_of(AWKWARD.replace("\ud800", "?"))
    validator.validate(json.loads((tmp_path / "report.json").read_text()))


@pytest.mark.parametrize(
    ("record", "outcome", "words"),
    [
        (report(), None, ""),
        (report(findings=[finding()]), "failure", f"{KEY}: is 4.0, not 1.0"),
        (report([], [finding()]), "failure", KEY),
        (report(findings=[known(), finding()]), "failure", KEY),
        (report(findings=[known()], lost=[lost()]), "failure", "lost coverage: bfloat16"),
        (report(findings=[known(link="https://a.example")]), "skipped", "tall matrices https://a."),
        (report([result(known=3)]), "skipped", "known: 3 structures"),
        (report([result(unsupported=9)]), None, ""),
        (report(fixed=[fixed()]), None, ""),
        (report(fixed=[fixed()], strict=True), "failure", f"still in the baseline: {KEY}"),
        (
            report([result(api="a/b")], fixed=[fixed(key="trace/a/b/values/crash")], strict=True),
            "failure",
            "fixed",
        ),
    ],
)
def test_junit_has_one_case_for_a_unit(record, outcome, words):
    root = ElementTree.fromstring(junit.render(record))
    (case,) = root.iter("testcase")
    told = [(e.tag, words in e.get("message")) for e in case if e.tag != "system-out"]
    assert told == [(outcome, True)] * (outcome is not None)
    assert (root.get("tests"), root.get("errors")) == ("1", "0")
    assert root.get("failures") == str(int(record.fails))


def test_junit_has_times_and_only_the_counts_of_its_schema():
    record = report()
    root = ElementTree.fromstring(junit.render(record, {place_of(record.results[0]): 1.5}))
    assert set(root.attrib) == {"name", "tests", "failures", "errors", "time"}
    assert [x.get("time") for x in (root[0], *root.iter("testcase"))] == ["1.5", "1.5"]


def test_junit_names_each_case_apart_and_skips_the_unsupported():
    results = [result(), result(op="diagonal"), result(target=JAX), unsupported(property="memory")]
    root = ElementTree.fromstring(junit.render(report(results)))
    assert [suite.get("name") for suite in root] == ["torch:eager", "jax:jit"]
    assert len({(case.get("classname"), case.get("name")) for case in root.iter("testcase")}) == 4
    (skip,) = root.findall(".//testcase[@name='torch.trace memory on torch:eager']/skipped")
    assert skip.get("message") == "unsupported: float32"


@pytest.mark.parametrize(
    ("record", "why"),
    [
        (report(complete=False), "the run is incomplete"),
        (report([]), "nothing was compared"),
        (report([unsupported()]), "nothing was compared"),
        (report([], [known()]), "nothing was compared"),
        (report([result(), unsupported(target=JAX)]), "nothing was compared on jax:jit"),
    ],
)
def test_a_run_that_cannot_be_trusted_passes_in_no_format(tmp_path, record, why):
    root = ElementTree.fromstring(junit.render(record))
    assert (root.get("errors"), root.find(".//error").get("message")) == ("1", why)
    heading = markdown.render(record).splitlines()[0]
    assert heading.replace("`", "").endswith(f"not trusted: {why}")
    assert f"<span>Not trusted:</span> {why}<" in html.render(record, tmp_path)


def test_foreign_text_stays_text_in_xml():
    root = ElementTree.fromstring(junit.render(report_full_of(AWKWARD)))
    plain = ElementTree.fromstring(junit.render(report_full_of("a/b/c")))
    assert {e.tag for e in root.iter()} == {e.tag for e in plain.iter()}
    message = root.find(".//failure").get("message")
    assert AWKWARD[:80] in message
    assert r"\x1b[2J\x9b\x00\r\u202e\ud800\uffff é" in message


@pytest.mark.parametrize(
    ("record", "heading"),
    [
        (report(), "passed: no findings"),
        (report(findings=[known()], fixed=[fixed()]), "passed: nothing new"),
        (report(findings=[known(), finding()]), "failed: 1 new defect"),
        (report(lost=[lost()]), "failed: lost coverage in 1 unit"),
        (report(fixed=[fixed()], strict=True), "failed: 1 fixed witness still in the baseline"),
    ],
)
def test_the_summary_opens_with_the_verdict(record, heading):
    assert markdown.render(record).splitlines()[0].endswith(f"opconform {heading}")


def test_the_summary_lists_what_needs_doing_and_only_counts_the_known():
    findings = [finding(), finding(target=JAX, flaky=True), known("eye/torch.eye/values/crash")]
    text = markdown.render(report(findings=findings, lost=[lost()], fixed=[fixed()]))
    assert f"- **high** `trace-wrong-values`: `{KEY}` on `torch:eager, jax:jit (flaky)`" in text
    assert "- `torch.trace values` on `torch:eager`: `bfloat16`" in text
    assert f"- `wraps`, as `{KEY}` on `torch:eager`: `wrapped`" in text
    assert "| `torch:eager` | `2.13.0` | 40 | 0 | 1 | 1 |" in text
    assert "torch.eye" not in text


@pytest.mark.parametrize("text", [AWKWARD, AWKWARD[90:], "`", "a\\", "\\|`|", " ", "- [x] #1"])
def test_foreign_text_stays_code_in_markdown(text):
    def outside_code(record):
        blocks = MarkdownIt("commonmark").enable("table").parse(markdown.render(record))
        inline = [child for block in blocks for child in block.children or []]
        return [b.type for b in blocks], [t.content for t in inline if t.type != "code_inline"]

    assert outside_code(report_full_of(text)) == outside_code(report_full_of("plain"))
    assert markdown.render(report_full_of(text)).replace("\n", "").isprintable()


@pytest.mark.parametrize("letter", ["`", "😀", "|", "\x1b"])
def test_the_summary_fits_in_a_comment_whatever_the_run(letter):
    long = letter * 1000
    targets = [TargetRecord(f"{n}{long}", long, "eager", "cpu") for n in range(100)]
    record = report(
        [unsupported(target=target) for target in [*targets, JAX]],
        [finding(f"{t.framework}/b/c/d", target=t, message=long) for t in targets[:50]],
        lost=[lost(api=long, target=target, what=[long]) for target in targets],
        fixed=[fixed(key=long, target=target, reason=long) for target in targets],
        profile=long,
        baseline=long,
    )
    text = markdown.render(record)
    assert len(text.encode()) < 65_536
    assert text.count(" more.") == 4


@pytest.mark.parametrize(
    ("expected", "observed", "difference", "shade"),
    [
        ("18446744073709551615", "18446744073709551614", "-1", "n4"),
        ("-9223372036854775808", "9223372036854775807", "18446744073709551615", "p4"),
        ("False", "True", "1", "p4"),
        ("1.0", "nan", "nan", "odd"),
        ("inf", "-inf", "-inf", "odd"),
        ("nan", "nan", "0", "zero"),
        ("inf", "inf", "0", "zero"),
        ("0.0", "-0.0", "-0", "zero"),
        ("1+2j", "1-2j", "0-4j", "p4"),
        ("1j", "nan+infj", "nan+infj", "odd"),
        ("1.7e+308+1.7e+308j", "0j", "-1.7e+308-1.7e+308j", "p4"),
        ("5e-324", "1e-323", "4.941e-324", "p4"),
    ],
)
def test_heat_maps_subtract_every_kind_of_number(expected, observed, difference, shade):
    window = Window(origin=[], shape=[], expected=[[expected]], observed=[[observed]], wrong=[[1]])
    (before,), (after,), (change,) = (rows[0] for rows in heat_maps(window).values())
    assert (before.label, after.label) == (expected, observed)
    assert (change.label, change.shade) == (difference, shade)


@pytest.mark.parametrize(("is_wrong", "error"), [(False, 1.2e3), (True, math.inf)])
def test_a_finding_s_error_is_that_of_its_worst_element(is_wrong, error):
    numbers = {"expected": [["1.0", "2.0"]], "observed": [["4.0", "nan"]]}
    window = Window(origin=[0], shape=[9], wrong=[[True, is_wrong]], **numbers)
    words = "3 of 9 elements, all over; the worst is 1.2e+03 times the bound"
    assert largest_error(finding(excess=2.0, window=window, wrong_elements=words)) == error


def test_a_bug_report_claims_no_more_than_was_seen_and_needs_no_script_for_its_values():
    lead = finding(flaky=True, failed_runs=2, suspect=True, arguments="x = f32[] 7.0")
    alias = finding("trace/torch.alias/values/wrong-values", target=JAX)
    text, _ = page_defects.Defect([lead, alias], None).bug_report(report())
    for words in "2 of 5 runs", "is suspect", "x = f32[] 7.0", "torch.trace on torch:eager\n":
        assert words in text


def test_the_page_shows_the_strides_of_a_cotangent(tmp_path):
    found = finding(arguments="cotangent = f32[1] [1.0]", cotangent="f32[1] [1.0] with strides [0]")
    assert f"<dd>{found.cotangent}" in html.render(report(findings=[found]), tmp_path)


def test_the_page_embeds_only_small_scripts_from_its_own_folder(tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    scripts = {
        "small.py": "small = 1\n",
        "huge.py": "huge = 1\n" * page_defects.MOST_SCRIPT_BYTES,
        "garbled.py": "garbled = 1\0",
        "../outside.py": "outside = 1\n",
    }
    for name, script in scripts.items():
        (folder / name).write_text(script)
    names = [*scripts, "missing é.py"]
    page = html.render(
        report(findings=[finding(repro=name, defect=name) for name in names]), folder
    )
    assert [name for name, script in scripts.items() if script[:9] in page] == ["small.py"]
    assert page.count("Copy script</button>") == 1
    assert 'href="./huge.py">Script to attach' in page
    assert 'href="./missing%20%C3%A9.py"' in page


def test_the_page_of_a_whole_ci_run_is_small(tmp_path):
    (tmp_path / "a.py").write_text("x = 1\n" * 200)
    targets = [msgspec.structs.replace(JAX, mode=f"mode{n}") for n in range(11)]
    results = [
        result(op=f"op{n % 50}", api=f"jax.numpy.api{n}", target=target, compared=n)
        for n in range(240)
        for target in targets
    ]
    page = html.render(report(results, [finding(repro="a.py")] * 300), tmp_path)
    assert len(page.encode()) < 2**20
