"""The manual's commands run, its links lead somewhere, and its findings are the baseline's."""

import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from opconform.runner import cli
from opconform.runner.baselines import reading

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These need a GPU, a cluster, another release or a compiler. Other tests run their like.
NEEDS_MORE = re.compile("@gpu|--scheduler|bisect|jax-old|--programs")
NARROW = "[tool.opconform]\ntarget = 'torch:eager'\nproperty = ['values', 'memory']\njobs = 1\n"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def command_lines(page):
    return re.findall(r"^opconform (.*)", "".join(blocks(page, "sh")), re.MULTILINE)


@pytest.mark.parametrize("page", list(filter(command_lines, PAGES)), ids=lambda page: page.name)
def test_the_commands_run(brief, environment_with, tmp_path, page):
    # A page about baselines needs a defect to record, and the others an op that has none.
    op = "vecdot" if "baseline update" in "".join(command_lines(page)) else "tril"
    # Two properties are work for two shards.
    selection = f"{NARROW}op = '{op}'\npython = '{environment_with('torch')}'"
    (tmp_path / "pyproject.toml").write_text(selection)
    for source in blocks(page, "python"):
        if named := re.match(r"# (\w+\.py)\n", source):
            (tmp_path / named[1]).write_text(source)
    for line in command_lines(page):
        name, *words = shlex.split(re.sub(r"--time \w+", "--time 10s", line), comments=True)
        if NEEDS_MORE.search(line):
            assert cli.main_group.commands[name].make_context(name, words).params
            continue
        run = brief(name, *words, folder=tmp_path)
        said = re.search(r"# exits (\d)", line)
        status = int(said[1]) if said else int("--preload" in words)
        assert run.status == status, line + run.stdout + run.stderr


def test_the_transcripts_are_true(opconform):
    text = "".join(block for page in PAGES for block in blocks(page, "console"))
    transcripts = re.findall(r"^\$ opconform (.*)\n([^$]*)", text, re.MULTILINE)
    assert transcripts
    for line, output in transcripts:
        assert opconform(*shlex.split(line)).stdout == output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "x", page.read_text(), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            titles = re.findall("^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_findings_page_has_each_cause_of_the_baseline_once():
    page = (ROOT / "docs/findings.md").read_text()
    defects = reading.load("builtin").defects
    scripts = re.findall(r"\[Script\]\(\.\./(.*?)\)", page)
    uncounted = re.findall("^- `(.*?)`", page.partition("## Not counted")[2], re.MULTILINE)
    assert [defect.id for defect in defects if defect.reason not in page] == []
    assert sorted([*(Path(x).stem for x in scripts), *uncounted]) == sorted(x.id for x in defects)
    assert sorted(ROOT / name for name in scripts) == sorted(ROOT.glob("repros/*.py"))
    counts = Counter(defect.severity for defect in defects if defect.id not in uncounted)
    readme = " ".join((ROOT / "README.md").read_text().split())
    assert f"found {len(scripts)} distinct defects" in page
    assert f"{len(scripts)} distinct defects" in readme
    assert "{high} of high severity, {medium} of medium and {low} of low".format(**counts) in readme


def test_the_finding_in_the_readme_is_real():
    readme = (ROOT / "README.md").read_text()
    (script,) = re.findall(r"\((repros/.*?)\)", readme)
    done = subprocess.run([sys.executable, ROOT / script], capture_output=True, text=True)
    assert (done.returncode, "observed:" in done.stdout) == (1, True)
