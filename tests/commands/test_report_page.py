"""report.html in headless Chromium, opened from a file as its readers open it."""

import math
import random
import re
import shutil

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright
from projects import RIGHT
from records import (
    AWKWARD,
    JAX,
    TORCH,
    finding,
    fixed,
    known,
    lost,
    report,
    report_full_of,
    result,
    unsupported,
)

from opconform.reference.dtypes import XLA_NAMES
from opconform.reports.record import AlsoFails, Elsewhere, Machine, Unreached, Window
from opconform.runner.output import writing

SCRIPT = '\n# é <b>\nprint("</script> &amp;")\n'
WRONG_GRADIENT = """
NumPy.vjp = staticmethod(lambda function, _, cotangents: [2 * x for x in function(*cotangents)])
kernel("triu", "numpy", api="mine.doubled", derivatives=["reverse"], **SMALL)(triu)
"""
ON_JAX = {"api": "jax.numpy.trace", "target": JAX}
EYE = {"op": "eye", "api": "torch.eye"}
RUN = report(
    [
        result(worst_errors={"float32": 0.5}),
        result(property="gradients", compared=7, undecided=3, undecided_reason="too vague"),
        result(**ON_JAX, known=2, worst_errors={"float32": 0.25}),
        result(**EYE, compared=1234, unsupported=138, unsupported_dtypes=["int8", "bool"]),
        result(op="eye", api="composed.eye", native=False, target=JAX, dtypes=["bfloat16"]),
        unsupported(op="tril", api="torch.tril", unsupported_reason="no kernel for Float"),
        result(op="tril", api="jax.numpy.tril", target=JAX),
    ],
    [
        finding("trace/torch.trace/values/imprecise", severity="low", flaky=True, excess=2.0),
        finding(
            dtype="float16",
            excess=1.9e3,
            staging="the reverse derivative of the result in x, given cotangent",
            arguments="x = f16[3,1] [[1.0], [2.0], [3.0]]",
            wrong_elements="2 of 36 elements, with axis 1 at 2",
            window=Window(
                origin=[4, 2],
                shape=[9, 4],
                expected=[["1.0", "inf"], ["2.0", "nan"]],
                observed=[["4.0", "inf"], ["nan", "nan"]],
                wrong=[[True, False], [True, False]],
            ),
            elsewhere=[
                Elsewhere(
                    framework="jax",
                    api="jax.numpy.trace",
                    outcome="passes",
                    message="",
                    mode="eager",
                    device="cpu",
                    alike=False,
                )
            ],
        ),
        # An alias, with the same cause.
        finding("trace/torch.trace_alias/values/wrong-values", case="cases/alias.json", excess=3.0),
        known(link="javascript:alert(1)", excess=3.0),
        known(
            "trace/jax.numpy.trace/values/crash",
            defect="dies",
            target=JAX,
            message="died of SIGSEGV",
            link="https://example.org/1?a=b&c",
        ),
        # `gradients` may meet a crash of the plain call in a run that has no result for it.
        finding("triu/torch.triu/values/crash"),
    ],
    lost=[lost(op="tril", api="jax.numpy.tril", target=JAX)],
    fixed=[fixed(key="eye/torch.eye/values/crash")],
    unreached=[Unreached("eye", "torch.eye", "gradients", "torch:aot", "budget")],
    command=["opconform", "check", "--out", "my out"],
    machine=Machine(
        processor="Z80", features=["AVX2"], system="Linux", python="3", numpy="2", flags={"A": "1"}
    ),
)
NEW = ["trace-wrong-values", "triu-crash", "trace-imprecise"]
DEFECTS = [*NEW, "wraps", "dies"]
MATRIX = {
    ("eye", "torch:eager"): ("1,234◐138", "cell passed"),
    ("eye", "torch:aot"): ("untried", "cell untried"),
    ("eye", "jax:jit"): ("40", "cell passed composed"),
    ("trace", "torch:eager"): ("2 new +1◐3", "cell new"),
    ("trace", "jax:jit"): ("1 known", "cell known"),
    ("tril", "torch:eager"): ("n/s", "cell unsupported"),
    ("tril", "jax:jit"): ("lost", "cell lost"),
    ("triu", "torch:eager"): ("1 new", "cell new"),
}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.fail("these tests need `chromium` on PATH; `make test` installs it", pytrace=False)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a record's page, and fails the test on any script error or request for another file."""
    folder, pages, faults = tmp_path / "out é", [], []
    (folder / "repros").mkdir(parents=True)
    (folder / "repros" / "a.py").write_text(SCRIPT, encoding="utf-8")
    address = (folder / "report.html").as_uri()

    def open_page(record, fragment="", **options):
        writing.write_report(folder, record)
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda r: faults.extend({re.split("[?#]", r.url)[0]} - {address}))
        page.goto(address + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def matrix(page):
    cells = page.locator("a.cell:visible").evaluate_all(
        "cells => cells.map(c => [c.dataset.op, c.dataset.target, c.textContent, c.className])"
    )
    return {(op, target): (label, classes) for op, target, label, classes in cells}


def cell(page, op, target):
    return page.locator(f"a.cell[data-op='{op}'][data-target='{target}']")


def defects(page):
    return [name.removeprefix("defect-") for name in ids(page.locator(".defect:visible"))]


def ids(nodes):
    return nodes.evaluate_all("nodes => nodes.map(node => node.id)")


def rows(page, section):
    return [" ".join(text.split()) for text in page.locator(f"#{section} tr").all_inner_texts()]


def table(page, section):
    """Each row as a dictionary, by the headings."""
    heading, *body = page.locator(f"#{section} tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )
    return [dict(zip(heading, row, strict=True)) for row in body]


def choose(page, control, value):
    field = page.locator("#filters").get_by_label(control, exact=True)
    (field.fill if control == "Text" else field.select_option)(value)


@pytest.mark.parametrize("scripts", [True, False])
def test_it_opens_on_the_verdict_and_the_worst_defects(show, scripts):
    page = show(RUN, java_script_enabled=scripts)
    expect(page.locator("h1")).to_have_text("Failed: 3 new defects, lost coverage in 1 unit")
    expect(page.locator("#new")).to_be_in_viewport(ratio=0.9)
    assert defects(page) == DEFECTS
    assert page.locator("#new .severity").all_inner_texts() == ["high", "high", "low"]
    assert "2 apis" in page.locator("#defect-trace-wrong-values > summary").inner_text()
    assert "flaky" in page.locator("#defect-trace-imprecise > summary").inner_text()
    assert matrix(page) == MATRIX


@pytest.mark.parametrize(
    ("record", "verdict"),
    [
        (report(), "Passed: no findings"),
        (report(findings=[known()], fixed=[fixed()]), "Passed: nothing new"),
        (report(fixed=[fixed()], strict=True), "Failed: 1 fixed witness still in the baseline"),
        (report(complete=False, problem="a worker died"), "Not trusted: a worker died"),
    ],
)
def test_it_gives_the_verdict(show, record, verdict):
    page = show(record)
    expect(page.locator("h1")).to_have_text(verdict)
    assert (page.locator("#new").count(), page.locator("#fixed li:visible").count()) == (
        0,
        len(record.fixed),
    )


def test_cells_differ_by_more_than_colour(show):
    signs = (
        show(RUN)
        .locator("a.cell")
        .evaluate_all(
            """cells => cells.map(c => [c.className,
           getComputedStyle(c, '::before').content + getComputedStyle(c, '::after').content])"""
        )
    )
    assert len(set(dict(signs).values())) == len(dict(signs)) == 7


def test_filters_hide_cells_and_defects_and_change_none(show):
    page, on_torch = show(RUN), [at for at in MATRIX if at[1].startswith("torch")]
    for control, value, cells, shown in [
        ("Text", "sigsegv JAX", [("trace", "jax:jit")], ["dies"]),
        ("Text", "triu-crash", [("triu", "torch:eager")], ["triu-crash"]),
        ("Text", "PyTorch", on_torch, [*NEW, "wraps"]),
        ("Text", "bfloat16", [("eye", "jax:jit"), ("tril", "jax:jit")], []),
        ("Text", "bf16", [("eye", "jax:jit"), ("tril", "jax:jit")], []),
        ("Text", "f16 trace", [("trace", "torch:eager")], ["trace-wrong-values"]),
        ("Text", "f16", [("trace", "torch:eager")], ["trace-wrong-values"]),
        ("Text", "pytorch kills", [("triu", "torch:eager")], ["triu-crash"]),
        ("Text", "no such words", [], []),
        ("Property", "gradients", [("trace", "torch:eager"), ("eye", "torch:aot")], []),
        ("Severity", "low", [("trace", "torch:eager")], ["trace-imprecise"]),
        ("Status", "passed", [("eye", "torch:eager"), ("eye", "jax:jit")], []),
        ("Status", "undecided", [("trace", "torch:eager")], []),
        ("Status", "unsupported", [("eye", "torch:eager"), ("tril", "torch:eager")], []),
        ("Status", "untried", [("eye", "torch:aot")], []),
        ("Status", "fixed", [("eye", "torch:eager")], []),
        ("Status", "known", [("trace", "torch:eager"), ("trace", "jax:jit")], ["wraps", "dies"]),
        ("Framework", "jax", [at for at in MATRIX if at not in on_torch], ["dies"]),
    ]:
        choose(page, control, value)
        assert (matrix(page), defects(page)) == ({at: MATRIX[at] for at in cells}, shown), value
        page.get_by_role("button", name="Clear").click()
    assert matrix(page) == MATRIX


def test_a_cell_leads_to_its_defects_or_to_why_calls_were_not_judged(show):
    page = show(RUN, viewport={"width": 1000, "height": 400})
    cell(page, "trace", "jax:jit").click()
    assert defects(page) == ["dies"]
    expect(page.locator("#defect-dies .reason")).to_be_in_viewport()

    cell(page, "eye", "torch:eager").click()
    assert rows(page, "types") == ["Api Op Framework f32 s8 pred", "torch.eye eye torch ● ◐ ○"]
    for op, target, reason in [
        ("tril", "torch:eager", "Unsupported: no kernel for Float"),
        ("trace", "torch:eager", "Undecided: too vague"),
        ("eye", "torch:aot", "Untried: the run's budget did not reach it"),
    ]:
        cell(page, op, target).click()
        assert reason in page.locator("#units tbody").inner_text()
    expect(page.locator("#units tbody")).to_be_in_viewport()

    cell(page, "tril", "jax:jit").click()
    expect(page.locator("#lost").get_by_text("bfloat16")).to_be_in_viewport()
    page.locator("#selection").click()
    assert defects(page) == DEFECTS


def test_no_cell_or_status_hides_what_its_units_came_to(show):
    aot, keys = replace(TORCH, mode="aot"), ["eye/a/b/values/crash", "triu/absent/values/crash"]
    record = report(
        [
            result(),
            result(op="eye", api="a/b", target=aot, avoided=2),
            result(op="tril", compared=0),
        ],
        [known(also_fails=[AlsoFails(key, "aot", "") for key in keys])],
        lost=[lost()],
    )
    page = show(record)
    assert {op: label for (op, _), (label, _) in matrix(page).items()} == {
        "trace": "lost +1",
        "eye": "40◇",
        "tril": "none",
    }
    for status, op in ("undecided", "tril"), ("untried", "eye"):
        choose(page, "Status", status)
        assert [op for op, _ in matrix(page)] == [op]
    page.locator("#units").get_by_role("link", name="wraps").click()
    expect(page.locator("#defect-wraps .call")).to_be_in_viewport()


def test_a_second_click_on_a_cell_keeps_the_filters_and_clearing_keeps_the_focus(show):
    page = show(RUN)
    for status in "new", "known":
        choose(page, "Status", status)
        cell(page, "trace", "torch:eager").click()
    assert (defects(page), "status=known" in page.url) == (["wraps"], True)
    for button in "#selection", "#clear":
        page.locator(button).press("Enter")
        page.keyboard.press("Tab")
        expect(page.locator("#text")).to_be_focused()


def test_the_address_holds_the_filters_and_a_cell_that_is_drawn(show):
    page = show(RUN, "?token=1")
    choose(page, "Status", "known")
    cell(page, "trace", "jax:jit").click()
    address = page.url.partition("report.html")[2]
    assert "token=1" in address
    again = show(RUN, address)
    assert (defects(again), again.locator("#status").input_value()) == (["dies"], "known")
    choose(again, "Text", "pytorch")
    expect(again.locator("#selection")).to_be_hidden()
    assert (defects(again), "op=" in again.url) == (["wraps"], False)


def test_a_link_finds_its_finding_in_another_run(show):
    fewer = replace(RUN, findings=RUN.findings[2:])
    for record in RUN, fewer:
        page = show(record, "?status=passed#finding-alias")
        expect(page.locator("#finding-alias .call")).to_be_in_viewport()


def test_a_finding_shows_its_case(show):
    page = show(RUN, "#defect-trace-wrong-values")
    card = page.locator("#defect-trace-wrong-values .finding").first
    maps = [
        (table.locator("td").all_inner_texts(), table.locator("td.wrong").all_inner_texts())
        for table in card.locator(".heat").all()
    ]
    assert maps == [
        (["1.0", "inf", "2.0", "nan"], ["1.0", "2.0"]),
        (["4.0", "inf", "nan", "nan"], ["4.0", "nan"]),
        (["3", "0", "nan", "0"], ["3", "nan"]),
    ]
    assert card.locator(".heat").first.locator("th").all_inner_texts() == ["", "2", "3", "4", "5"]
    for words in (
        "torch.trace(x)\n# the reverse derivative",
        "x = f16[3,1] [[1.0], [2.0], [3.0]]",
        "with axis 1 at 2",
        "1,900\xd7 the bound",
        "in float32, float16",
        "passes in jax.numpy.trace",
    ):
        assert words in card.inner_text()
    links = page.locator(".reason a").evaluate_all("links => links.map(a => a.href)")
    assert links == ["https://example.org/1?a=b&c"]
    terms = page.locator("a.term").evaluate_all("links => links.map(a => a.hash.slice(1))")
    assert (
        {"word-bound", "word-composed", "word-structure"} <= {*terms} <= {*ids(page.locator("dt"))}
    )


def test_a_real_run_shows_the_derivative_and_the_values_that_ran(project):
    project.configure('target = "numpy"\napi = "mine.doubled"\nproperty = "gradients"')
    project.write(RIGHT, WRONG_GRADIENT, dtypes=["float32"])
    project.run("check")
    (found,) = project.report["findings"]
    assert found["dtype"] == "float32"
    assert found["staging"] == "the reverse derivative of the result in x, given cotangent"
    x, cotangent = found["arguments"].splitlines()
    assert x.startswith(f"x = {found['inputs'].removeprefix('x: ')} ")
    assert cotangent == f"cotangent = {found['cotangent']}"
    page = (project.out / "report.html").read_text(encoding="utf-8")
    assert (f"# {found['staging']}<" in page, f">{found['arguments']}<" in page) == (True, True)


def test_a_program_is_shown_as_code(show):
    code = "def call(x0):\n    t0 = torch.abs(x0)\n    return [t0]"
    apis = ["torch.abs", "torch.sum"]
    found = finding("program/abs+sum/values/wrong-values", apis=apis, call=code, stage="Inductor")
    page = show(report([result(op="program", api="program")], [found]), "#finding-a")
    assert page.locator(".call").inner_text() == code
    text = page.locator("#new").inner_text()
    assert ("A program of torch.abs, torch.sum" in text, "Inductor is the first" in text) == (1, 1)
    assert [row["Status"] for row in table(page, "units")] == ["new"]


@pytest.mark.parametrize("clipboard_api", [True, False])
def test_the_buttons_copy_the_script_and_a_bug_report(show, clipboard_api):
    page = show(
        RUN, "#defect-trace-wrong-values", permissions=["clipboard-read", "clipboard-write"]
    )
    page.evaluate("window.board = navigator.clipboard; board.writeText('something else')")
    if not clipboard_api:
        page.evaluate("delete Navigator.prototype.clipboard")
    copied = []
    for button in page.locator("#defect-trace-wrong-values .copy").all():
        button.click()
        expect(button).to_have_text("Copied")
        copied.append(page.evaluate("board.readText()"))
    assert copied[1] == SCRIPT
    assert copied[0].endswith(f"```python\n{SCRIPT}```\n")
    for words in "torch.trace gives wrong values", "torch 2.13.0", "torch.trace_alias", "Z80":
        assert words in copied[0]


def test_it_shows_the_fixed_witnesses_and_the_run(show):
    page = show(RUN)
    assert "eye/torch.eye/values/crash" in page.locator("#fixed").inner_text()
    for words in "opconform check --out 'my out'", "quick, seed 0", "Z80", "A=1", "0.10.2":
        assert words in page.locator("#run").inner_text()


WORST = "the worst is 4e+08 times the bound"


def random_run(chance):
    """Its counts say less than its findings do, as when shrinking has changed an example's type."""
    types, places = ["float32", "float64", "bfloat16"], []
    for op in "det", "trace":
        for target, api in (TORCH, f"torch.{op}"), (JAX, f"jax.numpy.{op}"):
            places += [(op, api, prop, target) for prop in ("values", "gradients")]
    results = [
        result(op=op, api=api, property=prop, target=target, worst_errors={types[0]: 0.032})
        for op, api, prop, target in chance.sample(places, 6)
    ]
    findings = [
        chance.choice([finding, known])(
            f"{op}/{api}/{prop}/{chance.choice(['wrong-values', 'imprecise', 'crash'])}",
            target=target,
            defect=f"defect{number}",
            dtype=chance.choice(types),
            failing_dtypes=chance.sample(types, 1),
            excess=chance.choice([None, 1.5, 250.0, 3.21e7]),
            wrong_elements=chance.choice(["", f"all 2 elements; {WORST}"]),
        )
        for number, (op, api, prop, target) in enumerate(chance.choices(places, k=5))
    ]
    return report(results, findings)


@pytest.mark.parametrize("seed", range(8))
def test_every_table_agrees_with_the_examples_of_the_findings(show, seed):
    record = random_run(random.Random(seed))
    page = show(record)
    cells, units, types, errors = (
        matrix(page),
        *(table(page, x) for x in ("units", "types", "errors")),
    )
    for found in record.findings:
        target, short = str(found.target), XLA_NAMES[found.dtype]
        as_bad = {"new", found.status}
        assert cells[found.op, target][1].split()[1] in as_bad
        place = found.api, found.property, target
        (unit,) = [x for x in units if (x["Api"], x["Property"], x["Target"]) == place]
        assert unit["Status"] in as_bad
        assert [x[short] for x in types if x["Api"] == found.api] == ["✕"]
        assert found.dtype in page.locator(f"#defect-{found.defect} .extent").text_content()
        if found.symptom != "crash":
            (text,) = [x[short] for x in errors if x["Target"] == target]
            error = float(text.removesuffix(" ✕").replace(",", "").replace("∞", "inf"))
            assert error >= (found.excess or math.inf)
            assert error >= 4e8 or WORST not in found.wrong_elements


def test_only_known_defects_are_cut_short_and_the_focus_follows_show_all(show):
    findings = [make(defect=f"{make.__name__}{n}") for make in (finding, known) for n in range(40)]
    page = show(report(findings=findings))
    assert len(defects(page)) == 50
    page.locator("#known").get_by_role("button", name="Show all 40").press("Enter")
    assert len(defects(page)) == 80
    expect(page.locator("#known .defect > summary").nth(10)).to_be_focused()
    linked = show(report(findings=findings), "#defect-known9")
    expect(linked.locator("#defect-known9 .call")).to_be_in_viewport()


def test_only_a_run_that_can_be_trusted_has_any_green(show):
    def green_in(record):
        page = show(record)
        for scheme in "light", "dark":
            page.emulate_media(color_scheme=scheme)
            yield page.locator("body *").evaluate_all(
                """nodes => nodes.map(node => getComputedStyle(node))
                     .flatMap(style => [style.color, style.backgroundColor])
                     .map(colour => colour.match(/[\\d.]+/g).map(Number))
                     .some(([red, green, blue]) => green > red && green > blue)"""
            )

    assert all(green_in(report()))
    assert not any(green_in(report(complete=False, fixed=[fixed()])))
    assert not any(green_in(report([])))


def test_a_phone_needs_no_sideways_scrolling_of_the_page(show):
    wide = [result(target=replace(TORCH, mode=f"mode{n}")) for n in range(11)]
    long = finding(message="x" * 300, call="y" * 300, observed="z" * 300)
    crash = finding("trace/torch.trace/values/crash", target=wide[-1].target)
    record = replace(RUN, results=RUN.results + wide, findings=[long, crash])
    page = show(record, "#finding-a", viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    edges = page.locator("a.cell, .data td").evaluate_all(
        "all => all.map(x => x.getBoundingClientRect().right)"
    )
    assert max(edges) <= 360


def test_foreign_text_stays_text_in_the_page(show):
    page = show(report_full_of(AWKWARD))
    assert page.title().startswith("opconform failed")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 3)
    for part in (
        ".message",
        ".problem",
        ".bug-report",
        "#lost li p",
        "#fixed li p",
        "#run dd",
        "#units tbody",
    ):
        text = page.locator(part).first.text_content()
        assert AWKWARD[:40] in text, part
        assert r"\x1b[2J\x9b\x00\r\u202e\ud800\uffff é" in text, part
    links = page.locator("a").evaluate_all("links => links.map(a => a.protocol)")
    assert set(links) == {"file:"}
    page.locator("a.cell.new").click()
    assert page.locator(".defect:visible").count() == 1
