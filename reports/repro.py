"""Standalone scripts that show a finding. Each holds the very program that the worker ran."""

import textwrap
from collections.abc import Sequence

import numpy as np

from ..adapters.backend import array_source
from ..adapters.binding import literal
from ..properties.bench import Subject, lanes
from ..properties.cases import Case, Structure
from ..properties.verdicts import Failure
from ..reference import InvalidCall, dtypes
from ..reference.bounds import Expectation, as_double
from ..reference.dtypes import Array
from .record import Finding

_HEADLINES = {
    "wrong-values": "gives wrong values",
    "imprecise": "is imprecise",
    "wrong-shape": "gives the wrong shape",
    "wrong-dtype": "gives the wrong element type",
    "wrong-device": "puts its result on the wrong device",
    "accepts-invalid": "accepts an invalid call",
    "rejects-valid": "refuses a valid call",
    "crash": "kills the process",
    "timeout": "hangs",
}

_PRELOAD = """\
import importlib.machinery
import types

preload = sys.modules["preload"] = types.ModuleType("preload")
preload.__file__ = {path}
importlib.machinery.SourceFileLoader("preload", preload.__file__).exec_module(preload)
"""


def why_invalid(subject: Subject, structure: Structure) -> str:
    try:
        subject.op.result(structure.call)
    except InvalidCall as refusal:
        return str(refusal.args[1])
    raise ValueError("the call is valid")


def repro_script(subject: Subject, case: Case, failure: Failure, finding: Finding) -> str:
    program, preload = subject.program(case.structure), subject.target.preload
    body = program.body.removesuffix("\n\n\nrun = call")
    function = "call" if body != program.body else "run"
    if failure.expectation is None:
        check = _refusal_check(subject, case, function)
    else:
        check = _value_check(subject, case, failure, failure.expectation, function)
    if program.placement is not None and subject.target.device != "cpu":
        check = f"with {program.placement}:\n{textwrap.indent(check, '    ')}"
    header = "import sys\n\n" + (
        "" if preload is None else _PRELOAD.format(path=literal(preload)) + "\n"
    )
    imports = (
        "import numpy as np\n" if "np." in check.replace("jnp.", "") else ""
    ) + program.imports
    return f"{_heading(finding)}\n\n{header}{imports}\n\n\n{body}\n\n\n{check}\n"


def _heading(finding: Finding) -> str:
    target = finding.target
    subject = f"The gradient of {finding.api}" if finding.property == "gradients" else finding.api
    lines = [
        f"{subject} {_HEADLINES[finding.symptom]}.",
        f"Seen on {target.framework} {target.version}, {target.mode}, {target.device}. "
        "This script exits 0 once that is fixed.",
    ]
    if finding.flaky:
        lines.append(
            f"It failed in {finding.failed_runs} of {finding.runs} runs, so try a few times."
        )
    return "\n".join(f"# {' '.join(line.split())}" for line in lines)


def _elements(x: Array) -> str:
    return literal((as_double(x) if x.dtype.name in dtypes.INEXACT else x).tolist())


def _array(x: Array, dtype: str) -> str:
    return array_source(_elements(x), x.shape, f'"{dtype}"')


def _inputs(subject: Subject, case: Case, index: int, function: str) -> tuple[list[str], str]:
    """The statements that lead up to the failing call, and that call."""
    backend, device = subject.target.backend, subject.target.device
    names = [*subject.op.input_names(len(case.inputs)), "cotangent"][: len(case.arrays)]
    call = f"{function}({', '.join(names)})"

    def assign(arrays: Sequence[Array]) -> list[str]:
        return [
            f"{name} = {backend.tensor_source(_elements(x), x.shape, x.dtype.name, device)}"
            for name, x in zip(names, arrays, strict=True)
        ]

    if case.structure.mapped:
        return assign(lanes(case)), call
    lines = []
    for earlier in range(index):
        lines += [*assign([x[earlier, ...] for x in case.arrays]), f"{call}  # an earlier call"]
    return lines + assign([x[index, ...] for x in case.arrays]), call


def _refusal_check(subject: Subject, case: Case, function: str) -> str:
    lines, call = _inputs(subject, case, 0, function)
    expected = f"expected: an error, since {why_invalid(subject, case.structure)}"
    return "\n".join(
        [
            *lines,
            f"print({literal(expected)}, flush=True)",
            "try:",
            f"    result = {call}",
            "except Exception as error:",
            '    print("observed:", type(error).__name__, error)',
            "    sys.exit(0)",
            'print("observed:", result)',
            "sys.exit(1)",
        ]
    )


def _value_check(
    subject: Subject,
    case: Case,
    failure: Failure,
    expectation: Expectation,
    function: str,
) -> str:
    backend, dtype = subject.target.backend, expectation.dtype
    lines, call = _inputs(subject, case, failure.index, function)
    sets = slice(None) if case.structure.mapped else failure.index
    expected = expectation.values[sets, ...]
    stored = "float32" if expected.dtype.name == "bfloat16" else expected.dtype.name
    call += f"[{failure.output}]" if case.structure.wrt else ""
    lines += [
        f"expected = {_array(expected, stored)}",
        f'print("expected: {dtype}", expected.shape, expected.tolist(), flush=True)',
    ]
    if failure.symptom == "rejects-valid":
        lines += [
            "try:",
            f"    result = {call}",
            "except Exception as error:",
            '    print("observed:", type(error).__name__, error)',
            "    raise",
        ]
    else:
        lines.append(f"result = {call}")
    if case.structure.wrt and backend.omits_zero_gradients:
        lines += [
            "if result is None:",
            '    print("observed: None")',
            "    sys.exit(int(expected.any()))",
        ]
    observed_dtype = dtype if failure.observed is None else failure.observed.dtype.name
    lines += [
        f"observed = {backend.numpy_source('result', 'bfloat16' if 'bfloat16' in (dtype, observed_dtype) else dtype)}",
        'print("observed:", result.dtype, observed.shape, observed.tolist())',
        f"right = result.dtype == {backend.type_prefix}{dtype} and observed.shape == expected.shape",
    ]
    if failure.symptom == "wrong-device":
        lines.append(f'print("observed on", result.device, "and not on {subject.target.device}")')
        lines.append(
            f"right = right and {backend.on_device_source('result', subject.target.device)}"
        )
    return "\n".join([*lines, *_comparison(expectation, sets)])


def _comparison(expectation: Expectation, sets: slice | int) -> list[str]:
    if expectation.bound is None:
        # Text tells -0.0 from 0.0, and takes NaN as equal to NaN.
        same = "str(observed.tolist()) == str(expected.tolist())"
        return [f"sys.exit(0 if right and {same} else 1)"]
    bound = expectation.bound[sets, ...]
    lines = [f"bound = {_array(bound, 'float64')}  # the most that rounding can explain"]
    close = "abs(observed - expected) <= bound"
    if expectation.matrix is not None:
        matrix = expectation.matrix[sets, ...]
        lines.append(f"matrix = {_array(matrix, matrix.dtype.name)}")
        close = "abs(matrix @ (observed - expected)) <= bound"
    if not (np.isfinite(bound).all() and np.isfinite(expectation.values[sets, ...]).all()):
        same = "(observed == expected) | (np.isnan(observed) & np.isnan(expected))"
        close = f"({close}) | np.isinf(bound) | {same}"
    return [*lines, f"sys.exit(0 if right and np.all({close}) else 1)"]
