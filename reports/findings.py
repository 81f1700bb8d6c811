"""Turns what a search found into parts of the record, with their case files and repro scripts."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..properties import case_files
from ..properties.cases.case import Case, Structure
from ..properties.cases.subject import Subject
from ..properties.cases.traits import Traits, failure_traits
from ..properties.cases.unknown_sizes import as_told
from ..properties.cases.verdicts import OF_A_LATER_CALL, Failure, describe_claim, one_line
from ..properties.judging.executor import lanes
from ..properties.programs.failures import ProgramFailure
from ..properties.search.confirming import ConfirmedFailure
from ..properties.search.failures import FailureGroup
from ..properties.search.units import UnitResult
from ..reference.dtypes import Array
from ..reference.rules.shapes import Shape
from .coverage import telling_lines
from .defects import name_defects
from .details import describe_staging, describe_values, describe_wrong_elements
from .record import AlsoFails, Finding, Result, Sighting, TargetRecord
from .repro import repro_script
from .windows import window

_MOST_OTHERS = 5
# In bytes. It leaves room for the endings of a draft's name, within the usual 255.
_LONGEST_NAME = 200


class Filed(NamedTuple):
    finding: Finding
    # The contents of each file, by its path in the output folder.
    files: dict[str, bytes]


def traits_line(words: Traits) -> str:
    return " ".join(sorted(words))


def result(done: UnitResult, target: TargetRecord) -> Result:
    tally = done.tally
    counts: dict[str, Any] = {
        name: sorted(x) if isinstance(x, set) else x for name, x in vars(tally).items()
    }
    lines = map(traits_line, tally.unsupported_traits)
    counts["unsupported_traits"] = telling_lines(lines, tally.compared_traits)
    binding = done.unit.subject.binding
    return Result(
        op=binding.op,
        api=binding.api,
        native=binding.native,
        property=done.unit.prop.name,
        target=target,
        passing_traits=sorted(map(traits_line, done.passing)),
        **counts,
    )


def file_name(text: str) -> str:
    name = re.sub(r"[^\w.]+", "-", text).encode()
    if len(name) <= _LONGEST_NAME:
        return name.decode()
    digest = hashlib.sha256(name).hexdigest()[:8]
    return f"{name[: _LONGEST_NAME - 9].decode(errors='ignore')}-{digest}"


def file_stem(found: ConfirmedFailure | ProgramFailure, target: TargetRecord) -> str:
    return file_name("-".join(filter(None, [found.key, str(target), found.known_id])))


def file(
    subject: Subject, target: TargetRecord, confirmed: ConfirmedFailure, folder: Path, stem: str
) -> Filed:
    """Its files are to go into the output `folder`, under the name `stem`."""
    prop, case, failure = confirmed.failing.prop, confirmed.failing.case, confirmed.failing.failure
    name, known, sightings = confirmed.group.key, confirmed.group.known, confirmed.group.seen
    structure, flaky = case.structure, confirmed.failed_runs < confirmed.runs
    expected, observed = answers(subject, structure, failure)
    dtype = subject.op.element_type(structure.neighbour or structure.call)
    finding = Finding(
        key=name,
        op=subject.op.name,
        api=subject.binding.api,
        native=subject.binding.native,
        target=target,
        property=prop.name,
        symptom=failure.symptom,
        status="known" if known else "new",
        flaky=flaky,
        failed_runs=confirmed.failed_runs,
        runs=confirmed.runs,
        call=subject.spelled(structure),
        inputs=describe_inputs(subject, structure),
        message=failure.message,
        expected=expected,
        observed=observed,
        failing_structures=len(sightings),
        failing_forms=sorted({structure.form.name, *(x.form.name for x, _ in sightings)}),
        failing_dtypes=sorted({dtype, *(subject.op.element_type(x.call) for x, _ in sightings)}),
        others=_others(
            subject, confirmed.group, describe_inputs(subject, structure), failure.message
        ),
        case=f"cases/{stem}.json",
        repro=f"repros/{stem}.py",
        excess=None if failure.excess is None else float(f"{failure.excess:.3g}"),
        window=window(failure),
        elsewhere=[],
        suspect=False,
        depends_on_values=False,
        failing_traits=[traits_line(failure_traits(subject, case, failure))],
        reason=known.reason if known else None,
        link=known.link if known else None,
        values=describe_values(subject, case, failure) if subject.binding.is_users else "",
        wrong_elements=describe_wrong_elements(failure),
        cotangent=describe_cotangent(case, failure),
        traceback=failure.traceback,
        dtype=dtype,
        staging=describe_staging(subject, structure),
        arguments=_describe_arguments(subject, case, failure),
        also_fails=[
            AlsoFails(x.key, x.mode, traits_line(x.traits)) for x in confirmed.group.also_fails
        ],
    )
    if known:
        finding.defect, finding.severity = known.defect, known.severity
    else:
        # The run's other findings may yet change both.
        name_defects([finding])
    files = {
        finding.case: case_files.encode(
            subject, prop, case, failure.symptom, flaky, confirmed.timeout, target.version
        ),
        finding.repro: repro_script(subject, confirmed, finding, folder).encode(),
    }
    return Filed(finding, files)


def describe_inputs(subject: Subject, structure: Structure) -> str:
    staging, call = structure.staging, structure.call
    notes = [""] * len(call.inputs)
    if staging.told:
        notes = [f" traced as {told}" for told in as_told(call, staging.told)]
    elif staging.views:
        notes = [
            f" with strides {list(v.strides)} at offset {v.offset}"
            for v in staging.views[: len(notes)]
        ]
    elif staging.mapped:
        notes = [" unmapped" if axis is None else f" mapped at {axis}" for axis in staging.mapped]
    described = zip(subject.op.input_names(len(call.inputs)), call.inputs, notes, strict=True)
    return ", ".join(f"{name}: {shape}{note}" for name, shape, note in described)


def _describe_arguments(subject: Subject, case: Case, failure: Failure) -> str:
    """Where the values matter: those of the inputs, tangents and cotangents of the failing call."""
    staging = case.structure.staging
    if staging.inferring or failure.claims is not None:
        return ""
    names = subject.site(case.structure.call, staging).parameters
    arrays = lanes(case) if staging.mapped else [x[failure.index, ...] for x in case.arrays]
    return show_arguments(dict(zip(names, arrays, strict=True)))


def show_arguments(arrays: Mapping[str, Array]) -> str:
    """Of a large array, its corners."""
    filled = ((name, x) for name, x in arrays.items() if x.size)
    return "\n".join(f"{name} = {one_line(show_array(x, x.dtype.name), 300)}" for name, x in filled)


def describe_cotangent(case: Case, failure: Failure) -> str:
    staging = case.structure.staging
    if not staging.wrt or not staging.derivative.endswith("reverse") or not case.directions:
        return ""
    cotangent = case.directions[0][failure.index, ...]
    strides = f" with strides {list(staging.views[-1].strides)}" if staging.views else ""
    return show_array(cotangent, cotangent.dtype.name) + strides


def answers(subject: Subject, structure: Structure, failure: Failure) -> tuple[str, str]:
    """What was expected and what came, in a line each."""
    observed = failure.message
    if failure.detail == OF_A_LATER_CALL:
        return "a process that is still sound after the call", observed
    if failure.claims is not None:
        right, claim = failure.claims
        return describe_claim(right), observed if claim is None else describe_claim(claim)
    if failure.observed is not None:
        observed = show_array(failure.observed, failure.observed.dtype.name)
    if failure.expectation is None:
        signal = "an error or a NaN" if subject.op.flaw(structure.call) else "an error"
        return f"{signal}, since {subject.why_invalid(structure.call)}", observed
    return show_array(
        failure.expectation.values[failure.index, ...], failure.expectation.dtype
    ), observed


def show_array(x: Array, dtype: str) -> str:
    formatter = {"all": lambda element: repr(element.item())}
    text = np.array2string(x, separator=", ", threshold=24, edgeitems=2, formatter=formatter)  # type: ignore[arg-type]
    return f"{Shape(dtype, x.shape)} {' '.join(text.split())}"


def extend(finding: Finding, subject: Subject, group: FailureGroup) -> None:
    """Adds further failures of the finding's key."""
    structures = [structure for structure, _ in group.seen]
    finding.failing_structures += len(structures)
    finding.failing_forms = sorted({*finding.failing_forms, *(s.form.name for s in structures)})
    dtypes = {*finding.failing_dtypes, *(subject.op.element_type(s.call) for s in structures)}
    finding.failing_dtypes = sorted(dtypes)
    finding.others = _others(subject, group, finding.inputs, finding.message, finding.others)


def _look(inputs: str, message: str) -> tuple[str, bool]:
    """Messages that differ only in sizes, types and values tell of one cause."""
    numbers = r"\[[^\]]*\]|\([^)]*\)|\b\w*\d[\w.+-]*|\bnan\b|\binf\b|\bat\b|True|False|\W"
    is_empty = bool(re.search(r"\w\[(\d+,)*0[],]", inputs))
    return re.sub(numbers, "", message)[:80], is_empty


def _others(
    subject: Subject,
    group: FailureGroup,
    inputs: str,
    message: str,
    earlier: Sequence[Sighting] = (),
) -> list[Sighting]:
    """The failures that do not look like the one with these inputs and this message."""
    distinct = {_look(other.inputs, other.message): other for other in earlier}
    for structure, its_message in sorted(group.seen, key=lambda seen: seen[0].elements):
        its_inputs = describe_inputs(subject, structure)
        if (appearance := _look(its_inputs, its_message)) not in distinct:
            distinct[appearance] = Sighting(subject.spelled(structure), its_inputs, its_message)
    distinct.pop(_look(inputs, message), None)
    return list(distinct.values())[:_MOST_OTHERS]
