"""Standalone scripts that show a finding. Each holds the very script that the worker ran."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..adapters.backend import array_source
from ..adapters.binding import literal
from ..adapters.script import Script
from ..adapters.workers.outcomes import NO_REFUSAL
from ..adapters.workers.supervision import RUNAWAY, RUNAWAY_GROWTH
from ..properties.cases.case import Case
from ..properties.cases.subject import Subject
from ..properties.cases.verdicts import Failure
from ..properties.judging.executor import arguments, lanes
from ..properties.search.confirming import ConfirmedFailure
from ..reference import dtypes
from ..reference.accuracy.expectation import Expectation
from ..reference.dtypes import Array, as_double
from ..reference.expressions import definitions
from .details import headline
from .record import Finding
from .repro_imports import script_top

_MEMORY_WATCH = f"""\
def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def check_memory(start=peak()):
    if peak() - start > {RUNAWAY_GROWTH}:
        print("observed: the call takes more than 2 GB", flush=True)
        os._exit(1)


def watch_memory():
    while True:
        check_memory()
        time.sleep(0.05)


atexit.register(check_memory)
threading.Thread(target=watch_memory, daemon=True).start()"""


def repro_script(
    subject: Subject, confirmed: ConfirmedFailure, finding: Finding, folder: Path
) -> str:
    """`folder` is the output folder."""
    case, failure = confirmed.failing.case, confirmed.failing.failure
    steps = [(subject, case), *((subject.for_step(step), step.case) for step in case.later)]
    scripts = [own.script(its_case.structure) for own, its_case in steps]
    if case.later:
        expected = 'print("expected: each call returns or raises", flush=True)'
        calls = [_unchecked(*step, script) for step, script in zip(steps, scripts, strict=True)]
        parts = [expected, *calls, 'print("observed: the process lives")\nsys.exit(0)']
    else:
        parts = _checked(subject, case, failure, scripts[0])
    modules = set[str]()
    if confirmed.timeout is not None:
        modules.add("faulthandler")
        watchdog = f"faulthandler.dump_traceback_later({confirmed.timeout:g}, exit=True)"
        hang = 'print("observed: a hang, if a timeout follows", flush=True)'
        parts[-1] = f"{hang}\n{watchdog}\n{parts[-1]}"
    if RUNAWAY in failure.message:
        modules |= {"atexit", "os", "resource", "threading", "time"}
        parts.insert(-1, _MEMORY_WATCH)
    uses_numpy = bool(re.search(r"\bnp\.", "".join(parts)))
    top = script_top(subject.target, scripts, modules | {"sys"}, uses_numpy, folder / finding.repro)
    title = heading(finding)
    return "\n\n\n".join([f"{title}\n\n{top}", *parts]) + "\n"


def placed(script: Script, statements: str) -> str:
    if script.placement is None:
        return statements
    return f"with {script.placement}:\n{textwrap.indent(statements, '    ')}"


def _checked(subject: Subject, case: Case, failure: Failure, script: Script) -> list[str]:
    body, function = script.render_definitions(), script.entry_name
    helpers: list[str] = []
    if failure.claims is not None:
        check = _claim_check(subject, case, failure.claims[0], function)
    elif failure.expectation is None:
        check = _refusal_check(subject, case, failure, function)
    elif failure.expectation.is_relation:
        check = _relation_check(subject, case, failure, failure.expectation, function)
        helpers += definitions(str(failure.expectation.expression))
    else:
        check = _value_check(subject, case, failure, failure.expectation, function)
    return [body, *helpers, placed(script, check)]


def _unchecked(subject: Subject, case: Case, script: Script) -> str:
    body, function = script.render_definitions(), script.entry_name
    lines, call = _inputs(subject, case, case.sets - 1, function)
    calls = textwrap.indent("\n".join([*lines, call]), "    ")
    attempt = f'try:\n{calls}\nexcept Exception as error:\n    print("raised:", repr(error))'
    return f"{body}\n\n\n{placed(script, attempt)}"


def heading(finding: Finding) -> str:
    target = finding.target
    lines = [
        f"{headline(finding)}.",
        f"Seen on {target.framework} {target.version}, {target.mode}, {target.device}. "
        "This script exits 0 once that is fixed.",
    ]
    if finding.stage:
        lines.append(f"The first stage to go wrong is {finding.stage}.")
    if finding.flaky and not finding.failed_runs:
        lines.append(f"It was seen among other calls, and not again alone: {finding.message}")
    elif finding.flaky:
        lines.append(
            f"It failed in {finding.failed_runs} of {finding.runs} runs, so try a few times."
        )
    return "\n".join(f"# {' '.join(line.split())}" for line in lines)


def elements(x: Array) -> str:
    return literal((as_double(x) if x.dtype.name in dtypes.INEXACT else x).tolist())


def array(x: Array, dtype: str) -> str:
    return array_source(elements(x), x.shape, f'"{dtype}"')


def _inputs(subject: Subject, case: Case, index: int, function: str) -> tuple[list[str], str]:
    """The statements that lead up to the failing call, and that call."""
    backend, device = subject.target.backend, subject.target.device
    names = subject.site(case.structure.call, case.structure.staging).parameters
    names = [f"{name}_buffer" for name in names] if case.structure.staging.views else names
    call, stacks = f"{function}({', '.join(names)})", arguments(case)

    def assign(arrays: Sequence[Array]) -> list[str]:
        return [
            f"{name} = {backend.tensor_source(elements(x), x.shape, x.dtype.name, device)}"
            for name, x in zip(names, arrays, strict=True)
        ]

    if case.structure.staging.mapped:
        return assign(lanes(case)), call
    lines = []
    for earlier in range(index):
        lines += [*assign([x[earlier, ...] for x in stacks]), f"{call}  # an earlier call"]
    return lines + assign([x[index, ...] for x in stacks]), call


def _refusal_check(subject: Subject, case: Case, failure: Failure, function: str) -> str:
    flawed = subject.op.flaw(case.structure.call) is not None
    case = case if case.structure.staging.mapped else case.keeping([failure.index])
    lines, call = _inputs(subject, case, 0, function)
    signal = "an error or a NaN" if flawed else "an error"
    expected = f"expected: {signal}, since {subject.why_invalid(case.structure.call)}"
    status = "0"
    if late := NO_REFUSAL.search(failure.message.partition("which raises ")[2]):
        status = f"1 if {literal(late[0])} in repr(error) else 0"
    lines += [
        f"print({literal(expected)}, flush=True)",
        *_tried(subject, call),
        f"    sys.exit({status})",
        'print("observed:", result)',
    ]
    if not flawed:
        return "\n".join([*lines, "sys.exit(1)"])
    lane = f"[{failure.index}]" if case.structure.staging.mapped else ""
    as_numpy = subject.target.backend.numpy_source("x", case.inputs[0].dtype.name)
    results = "result" if len(subject.op.result_names) > 1 else "[result]"
    finite = f"finite = all(np.isfinite({as_numpy}{lane}).all() for x in {results})"
    return "\n".join([*lines, finite, "sys.exit(1 if finite else 0)"])


def _relation_check(
    subject: Subject, case: Case, failure: Failure, expectation: Expectation, function: str
) -> str:
    lines, call = _inputs(subject, case, failure.index, function)
    sets = slice(None) if case.structure.staging.mapped else failure.index
    names, relation = expectation.result_names, str(expectation.expression)
    expected, several = (
        expectation.values[sets, ...],
        len(names) > 1 or case.structure.staging.views,
    )
    lines += [
        f"expected = {array(expected, expected.dtype.name)}",
        f"print({literal(f'expected: {relation} =')}, expected.tolist(), flush=True)",
        f"results = {call}" if several else f"results = [{call}]",
    ]
    types = subject.result_dtypes(case.structure)
    for position, (name, dtype) in enumerate(zip(names, types, strict=True)):
        wide = (
            "complex" if dtype in dtypes.COMPLEX else "float" if dtype in dtypes.FLOATS else "int"
        )
        if dtype == "uint64":
            wide = "np.uint64"
        as_numpy = subject.target.backend.numpy_source(f"results[{position}]", dtype)
        lines.append(f"{name} = {as_numpy}.astype({wide})")
    if expectation.given is not None:
        lines.append(f"given = {array(expectation.given[sets, ...], expectation.given.dtype.name)}")
    lines += [
        f"observed = {relation}",
        'print("observed:", observed.tolist())',
        "right = observed.shape == expected.shape",
    ]
    return "\n".join([*lines, *comparison(expectation, sets)])


def _claim_check(subject: Subject, case: Case, right: dict[str, Any], function: str) -> str:
    lines, call = _inputs(subject, case, 0, function)
    lines += [
        f"expected = {right}".replace("'", '"'),
        'print("expected:", expected, flush=True)',
        *_tried(subject, call),
        "    raise",
    ]
    lines.append('print("observed:", result)')
    if case.structure.form.oracle:
        return "\n".join([*lines, "sys.exit(0 if result == expected else 1)"])
    return "\n".join(
        [
            *lines,
            "# An unknown size or rank is vague, but not wrong.",
            'sizes = expected["shape"] if result["shape"] is None else result["shape"]',
            'right = result["dtype"] == expected["dtype"] and len(sizes) == len(expected["shape"])',
            'right = right and all(n in (None, m) for n, m in zip(sizes, expected["shape"]))',
            "sys.exit(0 if right else 1)",
        ]
    )


def _tried(subject: Subject, call: str) -> list[str]:
    """The call, and the start of a handler that shows its error."""
    lines = ["try:", f"    result = {call}"]
    if subject.target.backend.adapter_source:
        # A user's backend may compute nothing until a result is read.
        lines.append("    for x in result if isinstance(result, (list, tuple)) else [result]:")
        lines.append("        adapter.to_numpy(x)")
    return [
        *lines,
        "except Exception as error:",
        '    print("observed:", type(error).__name__, error)',
    ]


def _value_check(
    subject: Subject,
    case: Case,
    failure: Failure,
    expectation: Expectation,
    function: str,
) -> str:
    backend, dtype = subject.target.backend, expectation.dtype
    lines, call = _inputs(subject, case, failure.index, function)
    sets = slice(None) if case.structure.staging.mapped else failure.index
    expected = expectation.values[sets, ...]
    stored = "float32" if expected.dtype.name == "bfloat16" else expected.dtype.name
    staging = case.structure.staging
    if staging.wrt or staging.views or len(subject.op.result_names) > 1:
        call += f"[{failure.output}]"
    lines += [
        f"expected = {array(expected, stored)}",
        f'print("expected: {dtype}", expected.shape, expected.tolist(), flush=True)',
    ]
    if failure.symptom == "rejects-valid":
        lines += [*_tried(subject, call), "    raise"]
    else:
        lines.append(f"result = {call}")
    if failure.symptom == "wrong-device":
        lines.append('print("observed: on", result.device)')
        lines += [
            f"if not ({backend.on_device_source('result', subject.target.device)}):",
            "    sys.exit(1)",
        ]
    elif failure.symptom == "wrong-dtype" and failure.observed is None:
        lines.append('print("observed:", repr(result))')
    seen = dtype if failure.observed is None else failure.observed.dtype.name
    observed = backend.numpy_source("result", "bfloat16" if "bfloat16" in (dtype, seen) else dtype)
    shown = "observed" if backend.adapter_source else "result"
    typed = backend.has_type_source("result", dtype)
    lines += [
        f"observed = {observed}",
        f'print("observed:", {shown}.dtype, observed.shape, observed.tolist())',
        f"right = {typed} and observed.shape == expected.shape",
    ]
    return "\n".join([*lines, *comparison(expectation, sets)])


def comparison(expectation: Expectation, sets: slice | int) -> list[str]:
    if expectation.bound is None:
        # Text tells -0.0 from 0.0, and takes NaN as equal to NaN.
        same = "str(observed.tolist()) == str(expected.tolist())"
        return [f"sys.exit(0 if right and {same} else 1)"]
    bound = expectation.bound[sets, ...]
    lines = [f"bound = {array(bound, 'float64')}  # the most that rounding can explain"]
    close = "abs(observed - expected) <= bound"
    if expectation.matrix is not None:
        matrix = expectation.matrix[sets, ...]
        lines.append(f"matrix = {array(matrix, matrix.dtype.name)}")
        error = "(observed - expected)"
        vector = bound.ndim < matrix.ndim
        residual = f"(matrix @ {error}[..., None])[..., 0]" if vector else f"matrix @ {error}"
        close = f"abs({residual}) <= bound"
    if not (np.isfinite(bound).all() and np.isfinite(expectation.values[sets, ...]).all()):
        same = "(observed == expected) | (np.isnan(observed) & np.isnan(expected))"
        close = f"({close}) | np.isinf(bound) | {same}"
    return [*lines, f"sys.exit(0 if right and np.all({close}) else 1)"]
