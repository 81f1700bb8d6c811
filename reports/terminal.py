"""The report in a terminal. Frameworks' messages go in as Text, so none is read as markup."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from .defects import by_defect, new_defects_by_severity, other_places
from .details import further_rows
from .outcomes import SUSPECT, failing_types, gpus, half_levels, in_type_order
from .plain_text import counted, printable, printable_line
from .record import HUNT, Finding, Report, Result

_LEGEND = (
    "A cell gives the calls compared, then !N for new findings or ~N for known ones. "
    "* composed bindings only, n/s no kernel, - nothing to run."
)


def render(report: Report, folder: Path, width: int) -> Iterator[RenderableType]:
    if report.results:
        yield from _matrices(report, width)
        yield Text(_LEGEND, "dim")
        yield from _precision(report.results)
    yield from problems(report, folder)
    yield from _gaps(report)
    yield from (Text(printable_line(line)) for line in (*half_levels(report), *gpus(report)))
    yield Text(_summary(report), "bold")
    yield Text(f"Report: {folder / 'report.html'}")


def problems(report: Report, folder: Path) -> Iterator[RenderableType]:
    new = by_defect(finding for finding in report.findings if finding.status == "new")
    for number, findings in enumerate(new.values(), 1):
        yield Text()
        yield from _defect(number, findings, _known_by_key(report, findings), folder)
    yield Text()
    yield from _against_baseline(report, folder)


def _against_baseline(report: Report, folder: Path) -> Iterator[Text]:
    for lost in report.lost:
        what = f"{lost.op}/{lost.api}/{lost.property} on {lost.target}"
        yield Text(
            printable_line(f"Coverage lost: {what} no longer supports {', '.join(lost.what)}"),
            "bold red",
        )
    for fixed in report.fixed:
        doubt = "" if fixed.is_certain else ", unless this processor hides it"
        yield Text(
            printable_line(f"Fixed: {fixed.defect}, as {fixed.key} on {fixed.target}{doubt}"),
            "bold red" if fixed in report.failing_fixed else "green",
        )
    if report.baseline not in ("none", "builtin") and (report.fails or report.fixed):
        words = ["opconform", "baseline", "update", str(folder / "report.json")]
        yield Text(f"To accept this run: {shlex.join([*words, '--baseline', report.baseline])}")


def _matrices(report: Report, width: int) -> Iterator[Table]:
    """One table, or several where the targets do not fit side by side."""
    cells: dict[tuple[str, object], list[Result]] = defaultdict(list)
    for result in report.results:
        cells[result.op, result.target].append(result)
    found = Counter((f.op, f.target, f.status) for f in report.findings)
    ops = sorted({result.op for result in report.results})
    targets = list(dict.fromkeys(result.target for result in report.results))
    fit = max((width - max(map(len, ops))) // 12, 1)
    tables = -(-len(targets) // fit)
    per_table = -(-len(targets) // tables)
    for start in range(0, len(targets), per_table):
        table = Table(
            "op", box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1), pad_edge=False, show_edge=False
        )
        shown = targets[start : start + per_table]
        for target in shown:
            table.add_column(Text(str(target).replace(":", "\n", 1)), justify="right", min_width=10)
        for op in ops:
            row = (_cell(cells[op, t], found[op, t, "new"], found[op, t, "known"]) for t in shown)
            table.add_row(op, *row)
        table.add_row()
        yield table


def _precision(results: Sequence[Result]) -> Iterator[Text]:
    inferable, inferred = Counter[str](), Counter[str]()
    for result in results:
        inferable[str(result.target)] += result.inferable
        inferred[str(result.target)] += result.inferred
    shares = [f"{target} {inferred[target] / count:.0%}" for target, count in (+inferable).items()]
    if shares:
        yield Text(f"Inferable ranks and sizes that were inferred: {', '.join(shares)}", "dim")


def _cell(results: Sequence[Result], new: int, known: int) -> Text:
    compared = sum(result.compared for result in results)
    if not compared:
        return Text("n/s" if any(result.unsupported for result in results) else "-", "dim")
    text = f"{compared}{'' if any(result.native for result in results) else '*'}"
    if new:
        return Text(f"{text} !{new}", "bold red")
    return Text(f"{text} ~{known}", "yellow") if known else Text(text, "green")


def _known_by_key(report: Report, findings: Sequence[Finding]) -> list[str]:
    """The baseline's defects that have one of these keys, and so may have the same cause."""
    keys = {finding.key for finding in findings}
    return sorted({f.defect for f in report.findings if f.status == "known" and f.key in keys})


def _defect(
    number: int, findings: Sequence[Finding], known: Sequence[str], folder: Path
) -> Iterator[RenderableType]:
    """Shows the case of its first finding."""
    first = findings[0]
    yield Text.assemble((f"{number}. {first.defect}", "bold red"), f"  severity {first.severity}")
    targets: dict[str, list[str]] = defaultdict(list)
    for finding in findings:
        targets[finding.key].append(f"{finding.target}{_doubt(finding)}")
    rows = {
        "fails": "\n".join(f"{key}  on {', '.join(own)}" for key, own in targets.items()),
        "also": "\n".join(
            f"{key}  in {', '.join(modes)}" for key, modes in other_places(findings).items()
        ),
        "program" if first.apis else "call": first.call,
        "inputs": first.inputs,
        "expected": first.expected,
        "observed": first.observed,
    }
    if first.message != first.observed and first.symptom != "accepts-invalid":
        rows["problem"] = first.message
    rows |= further_rows(first)
    if len(dtypes := in_type_order(x for f in findings for x in failing_types(f))) > 1:
        rows["types"] = ", ".join(dtypes)
    if known:
        rows["baseline"] = f"has this key under {', '.join(known)}, but not these cases"
    rows |= _agreement(first)
    rows["repro"] = f"python {shlex.quote(str(folder / first.repro))}"
    for name, text in rows.items():
        if text:
            indented = printable(text).replace("\n", "\n" + " " * 13)
            yield Text.assemble((f"   {name:<10}", "dim"), indented)


def _doubt(finding: Finding) -> str:
    if finding.flaky:
        return f" (flaky: {finding.failed_runs} of {finding.runs} runs)"
    return "" if finding.runs else " (not yet confirmed)"


def _agreement(finding: Finding) -> dict[str, str]:
    rows: dict[str, list[str]] = {"right": [], "alike": [], "unlike": []}
    for other in finding.elsewhere:
        if other.outcome == "passes":
            rows["right"].append(other.target)
        elif other.outcome == "fails":
            rows["alike" if other.alike else "unlike"].append(other.target)
    phrases = {
        "right": "agree with the reference",
        "alike": "fail in the same way",
        "unlike": "fail in another way",
    }
    lines = [f"{phrases[name]}: {', '.join(where)}" for name, where in rows.items() if where]
    return {"others": "\n".join(lines), "suspect": SUSPECT if finding.suspect else ""}


def _gaps(report: Report) -> Iterator[Text]:
    results = report.results
    idle = {r.api for r in results} - {r.api for r in results if r.compared}
    if idle:
        yield Text(f"Nothing was compared for {', '.join(sorted(idle))}.", "yellow")
    if count := sum(unit.cause == "budget" for unit in report.unreached):
        remedy = "use --resume" if report.profile == HUNT else "select less"
        text = (
            f"{counted(count, 'unit')} got no case. The report says which; {remedy} to reach more."
        )
        yield Text(text, "yellow")
    if over_cap := sum(result.over_cap for result in results):
        yield Text(f"{over_cap:,} structures were not judged, for want of --max-memory.", "yellow")
    if too_slow := sum(result.too_slow for result in results):
        yield Text(
            f"{counted(too_slow, 'structure')} would take an interpreter too long.", "yellow"
        )
    if avoided := sum(result.avoided for result in results):
        what = "a finding" if report.profile == HUNT else "a crash or hang"
        yield Text(f"{avoided:,} structures were left out for resembling {what}.", "yellow")


def _summary(report: Report) -> str:
    def total(name: str) -> str:
        return f"{sum(getattr(result, name) for result in report.results):,}"

    compared = (result for result in report.results if result.compared)
    apis = len({(r.target.framework, api) for r in compared for api in r.apis or [r.api]})
    noun = "programs" if report.selection and report.selection.programs else "structures"
    text = (
        f"{total('compared')} calls compared, in {total('structures')} {noun} of "
        f"{counted(apis, 'api')} ({total('unsupported')} unsupported, "
        f"{total('undecided')} undecided), in {report.seconds:.0f} s. "
    )
    if any(result.screened for result in report.results):
        text += f"{total('screened')} more went through Inductor's graph passes alone. "
    new = [finding for finding in report.findings if finding.status == "new"]
    noun = "defect" if report.baseline == "none" else "new defect"
    if new:
        text += f"{counted(len(by_defect(new)), noun)} ({new_defects_by_severity(new)}), "
        text += f"in {counted(len(new), 'finding')}"
    else:
        text += f"No {noun}s"
    known = by_defect(finding for finding in report.findings if finding.status == "known")
    text += "." if report.baseline == "none" else f", and {len(known)} known."
    if report.shard:
        text = f"Shard {report.shard.index}/{report.shard.count}. {text}"
    return text if report.complete else f"INCOMPLETE. {text}"
