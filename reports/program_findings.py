"""The finding of a program, with its case file and a repro script that reads as typed."""

import re
from pathlib import Path

import numpy as np

from ..adapters.backend import EAGER
from ..adapters.binding import literal
from ..adapters.script import EntryPoint, Function, Spelling
from ..adapters.targets import Target
from ..properties.programs import files
from ..properties.programs.evaluating import Evaluated, evaluate
from ..properties.programs.failures import ProgramFailure
from ..properties.programs.judging import Failing
from ..properties.programs.program import PROGRAM, period
from ..properties.programs.source import Source
from ..reference.accuracy.expectation import Expectation
from ..reference.dtypes import Array
from . import repro
from .defects import name_defects
from .details import describe_wrong_elements
from .findings import Filed, show_arguments, show_array, traits_line
from .record import AlsoFails, Finding, TargetRecord
from .repro_imports import script_top
from .windows import window

# Of a larger result, a script checks the first wrong element alone.
_MOST_ELEMENTS_CHECKED = 64


def file(
    target: Target, record: TargetRecord, found: ProgramFailure, folder: Path, stem: str
) -> Filed:
    evaluated, failure, known = evaluate(found.program, target), found.failure, found.known
    failing, (_, api, prop, symptom) = Failing(evaluated, failure), found.key.split("/")
    expected, observed = answers(failing)
    source, run = (
        Source(target, [evaluated]),
        found.program.runs[failing.observed.run if failing.observed else -1],
    )
    is_general = found.general_key == found.key
    finding = Finding(
        key=found.key,
        op=PROGRAM,
        api=api,
        apis=found.program.apis,
        native=True,
        target=record,
        property=prop,
        symptom=symptom,
        status="known" if known else "new",
        flaky=found.failed_runs < found.runs,
        failed_runs=found.failed_runs,
        runs=found.runs,
        call=str(source.call),
        inputs=describe_inputs(evaluated),
        message=failure.message,
        expected=expected,
        observed=observed,
        dtype=evaluated.element_type,
        staging="the reverse derivative of its results" if found.program.wrt else "",
        arguments=show_arguments({source.names[0][name]: x for name, x in run.arrays.items()}),
        stage=found.stage if target.mode_spec.compiled else "",
        failing_structures=found.count,
        failing_forms=[],
        failing_dtypes=sorted(set().union(*found.traits)),
        others=[],
        case=f"cases/{stem}.json",
        repro=f"repros/{stem}.py",
        excess=None if failure.excess is None else float(f"{failure.excess:.3g}"),
        window=window(failure),
        elsewhere=[],
        suspect=False,
        depends_on_values=False,
        failing_traits=sorted(map(traits_line, found.traits)),
        reason=known.reason if known else None,
        link=known.link if known else None,
        wrong_elements=describe_wrong_elements(failure),
        also_fails=[]
        if is_general
        else [AlsoFails(found.general_key, target.mode, traits_line(failing.traits))],
    )
    if known:
        finding.defect, finding.severity = known.defect, known.severity
    else:
        name_defects([finding])
    script = _script(target, failing, found, finding, folder)
    return Filed(
        finding,
        {finding.case: files.encode(target, record.version, found), finding.repro: script.encode()},
    )


def describe_inputs(evaluated: Evaluated) -> str:
    program = evaluated.program
    (names,), lines = Source(evaluated.evaluations[0].target, [evaluated]).names, []
    for run in program.runs:
        parts = []
        for name, shape in run.shapes.items():
            note = ", differentiated in" if name in program.wrt else ""
            if view := run.views.get(name):
                note = f" with strides {list(view.strides)} at offset {view.offset}"
                note += f" in the buffer of {names[run.hosts[name]]}" if name in run.hosts else ""
            parts.append(f"{names[name]}: {shape}{note}")
        lines.append(", ".join(parts))
    return "; and then ".join(lines)


def answers(failing: Failing) -> tuple[str, str]:
    """What was expected and what came, in a line each."""
    failure, observed = failing.failure, failing.observed
    if observed is None or failure.observed is None or observed.kind == "sharing":
        return "what each call gives on its own", failure.message
    right = observed.expectation
    seen = show_array(failure.observed, failure.observed.dtype.name)
    return show_array(right.values[0, ...], right.dtype), seen


def _script(
    target: Target, failing: Failing, found: ProgramFailure, finding: Finding, folder: Path
) -> str:
    source, observed = Source(target, [failing.evaluated]), failing.observed
    whole = target.mode_spec.stages[-1]

    def tensor(x: Array) -> str:
        repeated = period(x)
        elements = repro.elements(x)
        if repeated.size < x.size:
            elements = f"np.resize({repro.elements(repeated)}, {x.shape})"
        return target.backend.tensor_source(elements, x.shape, x.dtype.name, target.device)

    last = source.runs - 1 if observed is None else observed.run
    lines = [line for index in range(last + 1) for line in source.run(index, "function", tensor)]
    returned = "results" if observed is None else source.expression(0, observed)
    definitions = [
        *source.helpers([] if observed is None else [observed]),
        Function("observe", ["function"], Spelling(tuple(lines), returned)),
    ]
    script = source.with_entry(EntryPoint("observe", definitions), whole is not EAGER)
    compiled = f"observe({whole.template.format(source.function)})"
    if observed is not None:
        check = _check(target, failing, observed.expectation, compiled, source.function)
    else:
        check = ['print("expected: it returns", flush=True)']
        if found.stage not in ("", EAGER.name):
            check += [f"observe({source.function})", 'print("eager:    it returns", flush=True)']
        if found.timeout is not None:
            check.append('print("observed: a hang, if a timeout follows", flush=True)')
            check.append(f"faulthandler.dump_traceback_later({found.timeout:g}, exit=True)")
        check += ["try:", f"    {compiled}", "except Exception as error:"]
        check += ['    print("observed:", type(error).__name__, error)', "    raise"]
    parts = [script.render_definitions(), repro.placed(script, "\n".join(check))]
    modules = set() if found.timeout is None else {"faulthandler"}
    if observed is not None:
        modules.add("sys")
    uses_numpy = bool(re.search(r"\bnp\.", "".join(parts)))
    top = script_top(target, [script], modules, uses_numpy, folder / finding.repro)
    return "\n\n\n".join([f"{repro.heading(finding)}\n\n{top}", *parts]) + "\n"


def _check(
    target: Target, failing: Failing, right: Expectation, compiled: str, function: str
) -> list[str]:
    backend, failure, place = target.backend, failing.failure, ""
    if failure.wrong is not None and failure.wrong.size > _MOST_ELEMENTS_CHECKED:
        index = tuple(np.argwhere(failure.wrong)[0].tolist())
        bound = None if right.bound is None else right.bound[(slice(None), *index)]
        right = Expectation(right.dtype, right.values[(slice(None), *index)], bound)
        place = literal(list(index))
    seen = right.dtype if failure.observed is None else failure.observed.dtype.name
    lines = [
        f"expected = {repro.array(right.values[0, ...], right.values.dtype.name)}",
        f'print("expected: {right.dtype}{place and " at "}{place}", expected.tolist(), flush=True)',
    ]
    if compiled != f"observe({function})":
        eager = backend.numpy_source(f"observe({function})", right.dtype)
        lines.append(f'print("eager:   ", {eager}{place}.tolist(), flush=True)')
    typed = backend.has_type_source("result", right.dtype)
    return [
        *lines,
        f"result = {compiled}",
        f"observed = {backend.numpy_source('result', seen)}{place}",
        'print("observed:", result.dtype, observed.tolist())',
        f"right = {typed} and observed.shape == expected.shape",
        *repro.comparison(right, 0),
    ]
