"""Reading and updating baseline files, as people write and save them."""

import json
import re
import tomllib
from pathlib import Path

import msgspec
import pytest
import records

from opconform.adapters.targets import BACKENDS, Target
from opconform.properties import case_files
from opconform.properties.cases.subject import Subject
from opconform.properties.cases.traits import traits
from opconform.properties.stored_files import BadFile
from opconform.reports.findings import traits_line
from opconform.reports.record import TargetRecord
from opconform.runner.baselines import reading
from opconform.runner.baselines.baseline import decoded
from opconform.runner.baselines.cells import cells_of
from opconform.runner.baselines.format2 import Witness
from opconform.runner.commands.update_baseline import update
from opconform.runner.errors import Misuse

WRONG, ROUNDED = "values/wrong-values", "values/imprecise"
KEY = f"tril/torch.tril/{WRONG}"


def case(shape=(2, 1), mode="eager", api="torch.tril", fill=1):
    operand = {"dtype": "float32", "shape": shape, "values": [[fill] * (shape[0] * shape[1])]}
    fields = {"format": 1, "op": "tril", "api": api, "form": "plain", "property": "values"}
    fields["target"] = {"framework": "torch", "mode": mode, "device": "cpu"}
    fields |= {"symptom": "wrong-values", "call": {"inputs": [operand], "attrs": {"k": 0}}}
    return json.dumps(fields, separators=(",", ":"))


COVERAGE = """\
[[coverage]]
profile = "quick"
framework = "torch"
versions = ">=2.13.0"
mode = "eager"
device = "cpu"

[coverage.compared]
"tril/torch.tril/values" = "float16 float32"
"""
# Format 1, as released. Users keep such files, so this text must go on loading unchanged.
FORMAT_1 = f"""\
# Our known failures.
format = 1

# About tall matrices.
[[known]]
key = "tril/torch.tril/values/wrong-values"
reason = "Tall matrices lose their diagonal"  # ask Ana
link = "https://example.com/1"
framework = "torch"
versions = ">=2.13.0,<3"
modes = ["eager", "aot"]
devices = ["cpu"]
dtypes = ["float32", "int8"]
traits = "tall|square k=zero or empty"
witnesses = ['{case()}']

# About rounding.
[[known]]
key = "tril/torch.tril/values/imprecise"
reason = "Flushes subnormals"
framework = "torch"
versions = ""
modes = ["eager"]
devices = ["cpu", "gpu"]
flaky = true
depends_on_processor = true
witnesses = ['{case(fill=3)}']

{COVERAGE}"""

TALL = f"""\
# About tall matrices.
[[defect]]
id = "tall"
reason = "Tall matrices lose their diagonal"  # ask Ana
link = "https://example.com/1"
severity = "high"
framework = "torch"
versions = ">=2.13.0,<3"
devices = ["cpu"]
modes = ["eager", "aot"]
apis = ["tril/torch.tril"]
symptoms = ["{WRONG}"]
scope = ["tall|square k=zero float32|int8", "empty float32|int8"]
witnesses = [{{symptom = "{WRONG}", case = '{case()}'}}]
"""
# Its witness is a table of its own, as some formatters write it.
ROUNDING = f"""\
# About rounding.
[[defect]]
id        = 'rounding'
reason    = 'Flushes subnormals'
severity  = 'low'
framework = 'torch'
versions  = ''
devices   = [ 'cpu', 'gpu' ]
modes     = [ 'eager' ]
apis      = [ 'tril/torch.tril' ]
symptoms  = [ '{ROUNDED}' ]
flaky     = true
depends_on_processor = true

  [[defect.witnesses]]
  symptom = '{ROUNDED}'
  case = '{case(fill=3)}'
"""
HEAD = "# Our known failures.\nformat = 2\n"
FORMAT_2 = "\n".join([HEAD, TALL, ROUNDING, COVERAGE])
INTERLEAVED = "\n".join([HEAD, TALL, "# What ran.\n" + COVERAGE, ROUNDING, "# The end.\n"])
TARGET = TargetRecord("torch", "2.14.0.dev20261201+cpu", "eager", "cpu")
SAME_RELEASE = TargetRecord("torch", "2.13.0+cpu", "eager", "cpu")

both_formats = pytest.mark.parametrize("text", [FORMAT_1, FORMAT_2], ids=["format-1", "format-2"])
any_editor = pytest.mark.parametrize(
    ("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")], ids=["clean", "windows"]
)


def result(dtypes=("float32",), unsupported=(), target=TARGET):
    return records.result(
        op="tril",
        api="torch.tril",
        target=target,
        dtypes=list(dtypes),
        unsupported_dtypes=list(unsupported),
    )


def words_of(text):
    stored = decoded(text)
    return traits(stored.subject, stored.case.structure)


def write_report(folder, shapes=(), message="is 0", target=TARGET, **fields):
    """A report with one finding for the float32 matrices of these shapes, if there are any."""
    findings = []
    if shapes:
        (folder / "case.json").write_text(json.dumps(json.loads(case(shapes[-1])), indent=2))
        lines = [traits_line(words_of(case(shape))) for shape in shapes]
        findings.append(
            records.finding(
                KEY, target=target, message=message, case="case.json", failing_traits=lines
            )
        )
    report = records.report(**{"results": [result()], "findings": findings} | fields)
    (folder / "report.json").write_bytes(msgspec.json.encode(report))
    return [folder / "report.json"]


def passes(*cases, target=SAME_RELEASE):
    """What a report says of these witnesses."""
    items = []
    for text in cases:
        _, api, mode = case_files.place(text)
        name, place = (
            Witness(symptom=WRONG, case=text).name,
            msgspec.structs.replace(target, mode=mode),
        )
        items.append(records.fixed(key=f"tril/{api}/{WRONG}", target=place, witness=name))
    return items


def known(path, *target, api="torch.tril", **options):
    (binding,) = [x for x in BACKENDS["torch"].bindings if (x.op, x.api) == ("tril", api)]
    return reading.load(str(path)).known(Subject(binding, Target("torch", *target, **options)))


def cells(path):
    return {cell for x in reading.load(str(path)).defects for cell in cells_of(x.rules)}


def defects(path):
    return tomllib.loads(path.read_text(encoding="utf-8-sig")).get("defect", [])


def updated(path, *arguments, **fields):
    """The text after an update, which a second one must leave as it is."""
    reports = write_report(path.parent, *arguments, **fields)
    update(reports, str(path))
    contents = path.read_bytes()
    update(reports, str(path))
    assert path.read_bytes() == contents
    return contents.decode()


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "known failures é.toml"
    path.write_text(FORMAT_2)
    return path


@any_editor
@pytest.mark.parametrize("name", ["format-1", "migrated", "format-2"])
def test_a_file_means_what_it_says(path, name, mark, line_end):
    path.write_text(mark + (FORMAT_2 if name == "format-2" else FORMAT_1), newline=line_end)
    if name == "migrated":
        assert "format = 2" in updated(path)
    tall, elusive = known(path)
    for words in "float32 tall k=zero", "int8 square k=zero batched", "int8 wide empty":
        assert tall.covers(frozenset(words.split()))
    for words in "float64 tall k=zero", "float32 wide k=zero", "float32 tall k=positive":
        assert not tall.covers(frozenset(words.split()))
    assert not tall.covers(frozenset(["float64", "empty"]))
    versions = ("2.12.1", "2.13.0+cpu", "2.14.0.dev1", "2.14-my build", "3.0.0", "3.0.0rc1")
    assert list(map(tall.applies_to, versions)) == [False, True, True, True, False, False]
    assert [x.key for x in known(path, "aot", "cpu:1", name="nightly")] == [KEY]
    assert known(path, "vmap") == known(path, "aot", "gpu") == ()
    assert (tall.elusive, elusive.elusive, elusive.applies_to("any text")) == (False, True, True)
    assert (tall.link, list(tall.witnesses)) == (
        "https://example.com/1",
        [passes(case())[0].witness],
    )


def test_the_example_in_the_manual_loads(path):
    manual = (Path(__file__).parents[2] / "docs/baselines.md").read_text()
    path.write_text(manual.split("```toml")[1].split("```")[0])
    baseline = reading.load(str(path))
    ((witness,),) = [defect.witnesses for defect in baseline.defects]
    subject = decoded(witness.case).subject
    key = f"{subject.op.name}/{subject.binding.api}/{witness.symptom}"
    assert baseline.known_for(subject, "2.13.0", key, words_of(witness.case))


ALSO = """\
also = [
    {modes = ["vmap"], scope = []},  # any call
    {apis = ["tril/torch.Tensor.tril"], modes = ["eager"], devices = ["gpu"], flaky = true},
]
witnesses = ["""


def test_each_row_of_also_differs_from_the_first_rule_only_in_what_it_names(path):
    path.write_text(FORMAT_2.replace("witnesses = [", ALSO))
    wide, tall = (words_of(case(shape)) for shape in [(1, 2), (2, 1)])
    (mapped,), (method,) = known(path, "vmap"), known(path, "eager", "gpu", api="torch.Tensor.tril")
    assert (mapped.defect, mapped.covers(wide), mapped.applies_to("3.0")) == ("tall", True, False)
    assert (method.defect, method.covers(wide), method.covers(tall)) == ("tall", False, True)
    assert (mapped.elusive, method.elusive) == (False, True)
    assert not known(path, "aot")[0].covers(wide)
    assert known(path, api="torch.Tensor.tril") == known(path, "vmap", "gpu") == ()


@both_formats
def test_coverage_is_lost_only_by_what_was_tried_and_never_compared(path, text):
    def lost(*arguments, profile="quick", **options):
        found = baseline.lost(result(*arguments, **options), records.report(profile=profile))
        return [word for item in found for word in item.what]

    path.write_text(text)
    baseline, named = reading.load(str(path)), msgspec.structs.replace(TARGET, name="other")
    older, compiled = (
        TargetRecord("torch", *x, "cpu") for x in [("2.0.0", "eager"), ("2.14.0", "aot")]
    )
    assert lost(["float32"], ["float16", "uint8"]) == ["float16"]
    assert lost(["float32"], ["float16"], profile="ci") == ["float16"]
    assert lost([], ["float16"], target=named) == ["float16"]
    assert lost(["float32", "float16"], ["float16"]) == []
    assert lost(["float32"]) == []
    assert lost([], ["float16"], target=older) == ["float16"]
    assert lost([], ["float16"], target=compiled) == []


def test_a_type_is_not_lost_for_want_of_a_further_derivative(path):
    path.write_text(
        FORMAT_2.replace('values" = "float16 float32', 'gradients" = "float16 float32 forward')
    )
    refused = records.result(
        op="tril",
        api="torch.tril",
        property="gradients",
        derivatives=["forward"],
        unsupported_derivatives=["forward"],
        unsupported_traits=["float16 form:out forward nonempty"],
    )
    assert reading.load(str(path)).lost(refused, records.report()) == []


MISTAKES_IN_BOTH = [
    ("format = ", "format = 9", "reads formats up to 2"),
    ("format = ", "# ", "names no format"),
    ("format = ", "knwon = []\nformat = ", "knwon"),
    ("depends_on_processor", "depends_on_procesor", "unknown field `depends_on_procesor`"),
    ('reason = "Tall', "# ", "`reason`"),
    ('modes = ["eager", "aot"]', 'modes = "eager"', "$.modes"),
    ('modes = ["eager", "aot"]', "modes = []", "$.modes"),
    ('"aot"]', '"aott"]', "unknown torch mode 'aott'; did you mean 'aot'?"),
    ('["cpu"]', '["cuda"]', "did you mean 'gpu'?"),
    ("int8", "int7", "'int8'"),
    ("tall|square", "tal|square", "unknown trait 'tal'; did you mean 'tall'?"),
    ("tall|square k=zero", "tall square", "at once"),
    ("k=zero", "k=postive", "did you mean 'k=positive'?"),
    ("k=zero", "from:plain", "unknown trait 'from:plain'"),
    (">=2.13.0,<3", "2.13", "Invalid specifier"),
    ("values/imprecise", "values/inexact", "unknown symptom"),
    ("values/imprecise", "values/imprecise/*", "wildcard"),
    ("[[3,3]]", "[[3]]", "witness 1: an array of shape [2, 1]"),
    ('mode = "eager"', 'mode = "jit"', "[[coverage]] number 1"),
    ('"float16 float32"', '"float16 flaot32"', "'float32'"),
]
MISTAKES_IN_FORMAT_1 = [
    ('"cpu", "gpu"]', '"cpu", "gpu"', "line 25"),
    ("flaky", "flakey", "[[known]] number 2 ('tril/torch.tril/values/imprecise'): "),
    ("or empty", "or", "unknown trait 'or'"),
    ("values/imprecise", "values", "is not op/api/property/symptom"),
    ("torch.tril/values/imprecise", "torch.triu/values/imprecise", "did you mean"),
    ("tril/torch.tril/values/imprecise", "triu/torch.triu/values/imprecise", "witness 1: it is"),
    ("format = 1", "format = 2", "`known`"),
]
MISTAKES_IN_FORMAT_2 = [
    ("flaky", "flakey", "[[defect]] number 2 ('rounding'): "),
    ("'rounding'", "'tall'", "2 defects have the id 'tall'"),
    ('id = "tall"', 'id = "tall ones"', "$.id"),
    ('id = "tall"', 'id = "tall\\n"', "$.id"),
    ('id = "tall"', "", "`id`"),
    ('"high"', '"severe"', "$.severity"),
    ('["tril/torch.tril"]', '["torch.tril"]', "did you mean 'tril/torch.tril'?"),
    ('["tril/torch.tril"]', '["tril/torch.Tensor.tril"]', "witness 1: it is about tril/torch.tril"),
    (f'["{WRONG}"]', '["wrong-values"]', "is not property/symptom"),
    ('scope = ["tall|square k=zero float32|int8", ', 'scope = "tall" #', "$.scope"),
    ('"empty float32|int8"', '""', "$.scope[1]"),
    ('"empty float32|int8"', '" "', "$.scope[1]"),
    ("witnesses = [{", "witnesses = [] #", "$.witnesses"),
    (f'symptom = "{WRONG}"', f'symptom = "{ROUNDED}"', f"{ROUNDED} is not listed"),
    ("witnesses = [", "rules = []\nwitnesses = [", "`rules`"),
    ("witnesses = [", 'also = {modes = ["vmap"]}\nwitnesses = [', "$.also"),
    ("witnesses = [", 'also = [{}, {mode = "vmap"}]\nwitnesses = [', "row 2 of `also`"),
    ("witnesses = [", 'also = [{severity = "low"}]\nwitnesses = [', "`severity`"),
    ("witnesses = [", 'also = [{modes = ["jit"]}]\nwitnesses = [', "unknown torch mode 'jit'"),
    ("format = 2", "format = 1", "`defect`"),
]


@pytest.mark.parametrize(
    ("number", "old", "new", "cause"),
    [(1, *row) for row in MISTAKES_IN_BOTH + MISTAKES_IN_FORMAT_1]
    + [(2, *row) for row in MISTAKES_IN_BOTH + MISTAKES_IN_FORMAT_2],
)
def test_a_mistake_names_the_file_the_place_and_the_cause_and_changes_nothing(
    path, number, old, new, cause
):
    path.write_text(text := {1: FORMAT_1, 2: FORMAT_2}[number].replace(old, new))
    with pytest.raises(Misuse, match="known failures é") as refusal:
        update(write_report(path.parent, [[1, 2]]), str(path))
    assert cause in refusal.value.message
    assert path.read_text() == text


def test_a_missing_oversized_or_undecodable_file_is_refused(path):
    with pytest.raises(Misuse, match="No such file"):
        reading.load(str(path.with_name("none.toml")))
    path.write_text(FORMAT_2, encoding="utf-16")
    with pytest.raises(Misuse, match="not UTF-8"):
        reading.load(str(path))
    with path.open("wb") as file:
        file.truncate(reading.MOST_BYTES + 1)
    with pytest.raises(Misuse, match="limit of 16 MB"):
        reading.load(str(path))


def entry(key=KEY, witness=None, versions=">=2.13.0", devices='["cpu"]'):
    return f"""\
[[known]]
key = "{key}"
reason = "Tall matrices lose their diagonal"
link = "https://example.com/1"
framework = "torch"
versions = "{versions}"
modes = ["eager"]
devices = {devices}
witnesses = ['{witness or case((1, 2))}']
"""


def commented_everywhere(text):
    """With a numbered comment above and after each line, and inside each short array."""
    text = re.sub(r'(?m)^(modes|devices|dtypes) = \[("\w+")', r"\1 = [\n# was \2\n\2\n", text)
    lines = [f"# above\n{line}  # after" if line else "\n# apart\n" for line in text.splitlines()]
    numbers = iter(range(10_000))
    return re.sub("(?m)#.*$", lambda x: f"{x[0]} <{next(numbers)}>", "\n".join(lines) + "\n# last")


@any_editor
def test_a_migration_joins_entries_and_keeps_every_comment(path, mark, line_end):
    method = entry(f"tril/torch.Tensor.tril/{WRONG}", case(api="torch.Tensor.tril"))
    text = commented_everywhere(f"{FORMAT_1}\n{method}")
    path.write_text(mark + text, newline=line_end)
    before, after = cells(path), updated(path)
    assert cells(path) == before
    assert [(x["reason"][:4], len(x["witnesses"])) for x in defects(path)] == [
        ("Tall", 2),
        ("Flus", 1),
    ]
    assert sorted(re.findall("#.*>", after)) == sorted(re.findall("#.*>", text))
    assert after.startswith(f"{mark}#")
    assert after.count("\n") == after.count(line_end)


@pytest.mark.parametrize("change", [{"versions": "<2.13.0"}, {"devices": '["gpu"]'}], ids=str)
def test_the_witness_of_another_release_or_device_is_not_replayed_here(path, change):
    path.write_text(f"format = 1\n{entry(witness=case())}{entry(**change)}")
    for _ in "before the migration", "after it":
        (here,) = [x for x in known(path) if x.applies_to("2.13.0")]
        assert list(here.witnesses) == [passes(case())[0].witness]
        updated(path)


@pytest.mark.parametrize(
    "text", [FORMAT_2, FORMAT_2.rstrip(), INTERLEAVED], ids=["plain", "no-line-end", "interleaved"]
)
def test_an_update_with_nothing_new_leaves_the_file_alone(path, text):
    path.write_text(text)
    assert updated(path, [[3, 1], [2, 2]]) == text


@any_editor
@pytest.mark.parametrize(
    "text",
    [FORMAT_2, INTERLEAVED, commented_everywhere(INTERLEAVED)],
    ids=["plain", "interleaved", "commented"],
)
def test_an_update_adds_a_defect_widens_none_and_keeps_every_line(path, text, mark, line_end):
    path.write_text(mark + text, newline=line_end)
    old, message = defects(path), 'is \x1b[2J "quoted" \'\'\' \\ \n[[defect]]\nid = "x"'
    lines = iter(updated(path, [[3, 1], [1, 2]], message).split(line_end))
    assert all(line in lines for line in (mark + text).splitlines())
    *kept, added = defects(path)
    assert (kept, added["reason"].endswith(message)) == (old, True)
    assert (added["versions"], added["scope"]) == (">=2.14.0", ["wide unbatched float32 nonempty"])
    assert (added["id"], added["severity"]) == ("tril-wrong-values", "high")
    assert {file.name for file in path.parent.iterdir()} == {path.name, "case.json", "report.json"}


@pytest.mark.parametrize("depends_on_values", [False, True])
@pytest.mark.parametrize("are_all_extreme", [False, True])
def test_failures_at_extreme_values_excuse_no_ordinary_ones(
    path, depends_on_values, are_all_extreme
):
    (report,) = write_report(path.parent, [(2, 3), (3, 4)])
    record = json.loads(report.read_text())
    (finding,) = record["findings"]
    first, second = finding["failing_traits"]
    finding["depends_on_values"] = depends_on_values
    finding["failing_traits"] = [
        f"{first} values:finite scale:extreme",
        f"{second} values:finite" + " scale:extreme" * are_all_extreme,
    ]
    report.write_text(json.dumps(record))
    path.write_text("format = 2\n")
    update([report], str(path))
    (line,) = defects(path)[0]["scope"]
    assert ("scale:extreme" in line.split()) == are_all_extreme


def test_a_new_defect_takes_no_id_that_the_baseline_has(path):
    path.write_text(FORMAT_2.replace('"tall"', '"tril-wrong-values"'))
    updated(path, [[1, 2]])
    assert defects(path)[-1]["id"] == "tril-wrong-values-2"


def test_a_fixed_defect_goes_with_its_own_comment_and_no_other(path):
    path.write_text("\n".join([HEAD, TALL, "# A note.\n", ROUNDING, COVERAGE]))
    rest = "\n".join([HEAD, "# A note.\n", ROUNDING, COVERAGE])
    assert updated(path, fixed=passes(case())) == rest


@pytest.mark.parametrize(
    ("old", "new", "target", "left"),
    [
        ("<3", "<3", TARGET, {("cpu", ">=2.13.0,<2.14.0")}),
        ("<3", "!=2.13.1", TARGET, {("cpu", ">=2.13.0,!=2.13.1,<2.14.0")}),
        ('["cpu"]', '["cpu", "gpu"]', SAME_RELEASE, {("gpu", ">=2.13.0,<3")}),
        (
            '["cpu"]',
            '["cpu", "gpu"]',
            TARGET,
            {("gpu", ">=2.13.0,<3"), ("cpu", ">=2.13.0,<2.14.0")},
        ),
    ],
)
def test_a_fix_in_a_later_release_or_on_one_device_only_narrows(path, old, new, target, left):
    path.write_text("\n".join([HEAD, TALL.replace(old, new), COVERAGE]))
    before = cells(path)
    updated(path, fixed=passes(case(), target=target))
    assert cells(path) == {x._replace(device=d, versions=v) for x in before for d, v in left}
    assert len(defects(path)[0]["witnesses"]) == 1


WITNESSES = {
    "tall": case(),
    "wide": case((1, 2)),
    "aot": case(mode="aot"),
    "method": case(api="torch.Tensor.tril"),
}
SEVERAL = (
    f"""\
{HEAD}
[[defect]]
id = "several"
reason = "One cause"  # ask Ana
severity = "high"
framework = "torch"
versions = ">=2.13.0"
devices = ["cpu"]
modes = ["eager"]
apis = ["tril/torch.Tensor.tril", "tril/torch.tril"]  # both
symptoms = ["{WRONG}"]
scope = ["square", "tall", "wide"]

# When compiled.
[[defect.also]]
modes = ["aot", "vmap"]  # vmap has no witness
apis = ["tril/torch.tril"]
scope = ["tall"]
"""
    + "".join(
        f"\n[[defect.witnesses]]  # {name}\nsymptom = '{WRONG}'\ncase = '{text}'\n"
        for name, text in WITNESSES.items()
    )
    + f"\n{ROUNDING}\n{COVERAGE}"
)


@pytest.mark.parametrize(
    ("names", "is_gone"),
    [
        (["wide"], lambda x: (x.key, x.scope) == (KEY, "wide")),
        (["tall", "wide"], lambda x: (x.key, x.mode) == (KEY, "eager")),
        (["aot"], lambda x: x.mode == "aot"),
        (["method"], lambda x: "Tensor" in x.api),
        (list(WITNESSES), lambda x: x.symptom == WRONG),
    ],
    ids=["a-line", "a-key", "a-mode", "an-api", "all"],
)
def test_a_fix_takes_out_exactly_what_its_witness_spoke_for(path, names, is_gone):
    path.write_text(SEVERAL)
    before = cells(path)
    text = updated(path, fixed=passes(*(WITNESSES[name] for name in names)))
    assert cells(path) == {cell for cell in before if not is_gone(cell)}
    assert {name for name, x in WITNESSES.items() if x not in text} == set(names)
    assert text.endswith(f"\n\n{ROUNDING}\n{COVERAGE}")
    if len(names) < len(WITNESSES):
        assert sorted(re.findall("#.*", text)) == sorted(re.findall("#.*", SEVERAL))


def test_a_witness_that_stays_for_older_releases_keeps_nothing_known_in_later_ones(path):
    path.write_text(SEVERAL)
    for witness in WITNESSES.values():
        updated(path, fixed=passes(witness, target=TARGET))
    assert {x.versions for x in cells(path) if x.symptom == WRONG} == {">=2.13.0,<2.14.0"}


@pytest.mark.parametrize(
    ("shapes", "scope"),
    [([[3, 2]], ["tall"]), ([[0, 2]], ["empty"]), ([[0, 2], [3, 2]], ["empty", "tall"])],
)
def test_a_defect_that_is_fixed_in_part_gets_a_new_witness(path, shapes, scope):
    updated(path, shapes, target=SAME_RELEASE, fixed=passes(case()))
    tall, _ = defects(path)
    assert (tall["id"], tall["reason"]) == ("tall", "Tall matrices lose their diagonal")
    assert [witness["case"] for witness in tall["witnesses"]] == [case(shapes[-1])]
    eager = [x.scope for x in cells(path) if (x.key, x.mode) == (KEY, "eager")]
    assert sorted(re.match(r"\w+", line)[0] for line in eager) == scope


@pytest.mark.parametrize(
    "text",
    ["format = 1", "format = 1\nknown = []  # none yet\ncoverage = []\n", "format = 2", None],
)
def test_an_update_starts_from_nothing(path, text):
    path.unlink() if text is None else path.write_text(text)
    after = updated(path, [[3, 1]])
    assert re.search(r"format = 2\n(# none yet\n)?\n\[\[defect\]\]\n", after)
    assert ("# none yet" in after) == ("# none yet" in (text or ""))
    assert "]\n\n[[coverage]]\n" in after
    assert len(reading.load(str(path)).defects) == 1


def test_an_update_accepts_lost_coverage_and_records_only_whole_support(path):
    text = updated(path, results=[result(["float32", "int8", "uint8"], ["float16", "uint8"])])
    assert text == FORMAT_2.replace('"float16 float32"', '"float32 int8"')


@both_formats
def test_an_update_refuses_what_it_cannot_trust(path, text):
    path.write_text(text)
    with pytest.raises(Misuse, match="did not finish"):
        update(write_report(path.parent, complete=False), str(path))
    reports = write_report(path.parent, [[1, 2]])
    with pytest.raises(Misuse, match="--baseline FILE"):
        update(reports, "builtin")
    (path.parent / "case.json").unlink()
    with pytest.raises(BadFile, match=r"case\.json"):
        update(reports, str(path))
    assert path.read_text() == text
