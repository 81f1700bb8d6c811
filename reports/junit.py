"""junit.xml: a suite for each target, and a test case for each api and property."""

import io
import shlex
from collections import defaultdict
from collections.abc import Mapping

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from . import outcomes
from .details import further_rows
from .outcomes import Place, UnitOutcome
from .plain_text import counted, printable, printable_line
from .record import Finding, Report


def render(report: Report, seconds: Mapping[Place, float] | None = None) -> bytes:
    """`seconds` are apart from the report, which is the same however fast a run goes."""
    by_target: dict[str, list[TestCase]] = defaultdict(list)
    for unit in outcomes.units(report).values():
        case = _case(unit, report.strict)
        case.time = round((seconds or {}).get(unit.place, 0), 3)
        by_target[unit.place.target].append(case)
    versions = {str(target): target.version for target in outcomes.targets(report)}
    suites = [
        _suite(target, cases, _settings(report) | {"version": versions[target]})
        for target, cases in by_target.items()
    ]
    if why := outcomes.doubt(report):
        run = TestCase("run", "opconform")
        run.result = [Error(printable_line(why), "untrusted")]
        suites.insert(0, _suite("opconform", [run], _settings(report)))
    document = JUnitXml("opconform")
    document.extend(suites)  # type: ignore[no-untyped-call]
    document.update_statistics()  # type: ignore[no-untyped-call]
    document.time = report.seconds
    # The schema has this count only on a suite.
    del document._elem.attrib["skipped"]
    contents = io.BytesIO()
    document.write(contents)
    return contents.getvalue() + b"\n"


def _settings(report: Report) -> dict[str, str]:
    return {
        "command": shlex.join(report.command),
        "profile": report.profile,
        "seed": str(report.seed),
        "baseline": report.baseline,
    }


def _suite(name: str, cases: list[TestCase], properties: dict[str, str]) -> TestSuite:
    suite = TestSuite(printable_line(name))
    for key, value in properties.items():
        suite.add_property(key, printable_line(value))
    suite.add_testcases(cases)
    return suite


def _case(unit: UnitOutcome, strict: bool) -> TestCase:
    op, api, prop, target = map(printable_line, unit.place)
    # An api may serve two ops, and servers need distinct names.
    case = TestCase(f"{api} {prop} on {target}", f"opconform.{op}")
    fixed = [f"fixed, and still in the baseline: {item.key}" for item in unit.fixed]
    problems = [
        *(f"{finding.key}: {finding.message}" for finding in unit.having("new")),
        *(f"lost coverage: {', '.join(lost.what)}" for lost in unit.lost),
        *(text for text, item in zip(fixed, unit.fixed, strict=True) if strict and item.is_certain),
    ]
    outcome: Failure | Skipped
    if problems:
        kind = unit.status if unit.status in ("new", "lost") else "fixed"
        outcome = Failure(printable_line("; ".join(problems)), kind)
    elif excuse := _excuse(unit):
        outcome = Skipped(printable_line(excuse), unit.status)
    else:
        if fixed:
            case.system_out = printable("\n".join(fixed))
        return case
    outcome.text = printable("\n\n".join([*map(_details, unit.findings), *fixed]))
    case.result = [outcome]
    return case


def _excuse(unit: UnitOutcome) -> str | None:
    if unit.status == "known":
        reasons = [" ".join(filter(None, [f.reason or f.key, f.link])) for f in unit.findings]
        count = f"{counted(unit.total('known'), 'structure')} failed as the baseline expects"
        return f"known: {'; '.join(dict.fromkeys(reasons)) or count}"
    if unit.status == "unsupported":
        lacking = unit.named("unsupported_dtypes") + unit.named("unsupported_derivatives")
        return f"unsupported: {', '.join(lacking) or 'every call'}"
    if unit.status == "undecided" and not unit.fixed:
        return "undecided: no call could be judged"
    return None


def _details(finding: Finding) -> str:
    rows = {
        finding.status: finding.key,
        "defect": f"{finding.defect}, severity {finding.severity}",
        "reason": finding.reason,
        "link": finding.link,
        "flaky": f"failed in {finding.failed_runs} of {finding.runs} runs" if finding.flaky else "",
        "call": finding.call,
        "inputs": finding.inputs,
        "expected": finding.expected,
        "observed": finding.observed,
        "problem": "" if finding.message == finding.observed else finding.message,
        **further_rows(finding),
        "repro": finding.repro,
    }
    hanging = "\n" + " " * 10
    return "\n".join(
        f"{name:<10}" + text.replace("\n", hanging) for name, text in rows.items() if text
    )
