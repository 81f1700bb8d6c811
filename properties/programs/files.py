"""The case file of a program. Like any other, it holds names and numbers only."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
import numpy as np

from ...adapters.staging import View
from ...adapters.targets import BACKENDS, Target, parse_target
from ...reference.catalogue import CATALOGUE
from ...reference.programs import Unfit
from .. import case_files, stored_files
from ..case_files import Operand, Place, Strict, named, require
from .blocks import usable
from .evaluating import Evaluated, evaluate
from .failures import ProgramFailure
from .program import PROGRAM, Program, Run, Size, Step, period
from .source import body, numbered

FORMAT = 1


class _Step(Strict):
    op: str
    api: str
    form: str
    operands: list[str]
    attrs: dict[str, Any]
    results: list[str]
    recipe: str | None = None


class _Input(Strict):
    dtype: str
    shape: list[case_files.Size]
    # In row-major order. They repeat until the shape is full.
    values: Annotated[list[case_files.Number], msgspec.Meta(min_length=1)]
    # Strides, an offset and the buffer's length; and the input whose buffer that is, if another's.
    view: tuple[tuple[int, ...], int, int] | None = None
    host: str | None = None


class _File(Strict):
    format: int
    op: str
    api: str
    property: str
    target: Place
    symptom: str
    steps: Annotated[list[_Step], msgspec.Meta(min_length=1, max_length=64)]
    outputs: list[str]
    runs: Annotated[list[dict[str, _Input]], msgspec.Meta(min_length=1, max_length=8)]
    wrt: list[str] = []
    flaky: bool = False
    timeout: Annotated[float, msgspec.Meta(gt=0)] | None = None


@dataclass(frozen=True)
class StoredProgram:
    target: Target
    program: Program
    prop: str
    symptom: str
    flaky: bool
    timeout: float | None
    version: str | None
    preload: str | None

    def evaluated(self, target: Target) -> Evaluated:
        """Raises ValueError."""
        try:
            evaluated = evaluate(self.program, target)
            body(evaluated, numbered([self.program])[0])
        except Unfit as refusal:
            raise ValueError(f"the program cannot be judged on {target}: {refusal}") from None
        return evaluated


class _Heading(msgspec.Struct):
    steps: msgspec.Raw = msgspec.Raw()


def is_of_a_program(text: str) -> bool:
    return bool(msgspec.json.decode(text, type=_Heading).steps)


def encode(target: Target, version: str, found: ProgramFailure) -> bytes:
    program, (_, api, prop, symptom) = found.program, found.key.split("/")
    (names,) = numbered([program])
    # A step that writes gives its operand, whose name the source goes on using.
    own = {x.results[0]: f"w{i}" for i, x in enumerate(program.steps) if x.form.in_place}
    names |= own

    def size(x: Size) -> object:
        return {"size": names[x.input], "axis": x.axis}

    steps = [
        _Step(
            step.binding.op,
            step.binding.api,
            step.form.name,
            [names[name] for name in step.operands],
            case_files.to_attributes(step.attrs_with(size)),
            [names[name] for name in step.results],
            step.recipe,
        )
        for step in program.steps
    ]
    runs = [
        {
            names[name]: _Input(
                x.dtype.name,
                list(x.shape),
                list(map(case_files.to_number, period(x).tolist())),
                tuple(run.views[name]) if name in run.views else None,  # type: ignore[arg-type]
                names.get(run.hosts.get(name, "")),
            )
            for name, x in run.arrays.items()
        }
        for run in program.runs
    ]
    outputs, wrt = ([names[name] for name in part] for part in (program.outputs, program.wrt))
    place, is_flaky = case_files.place_of(target, version), found.failed_runs < found.runs
    return case_files.as_lines(
        _File(
            FORMAT, PROGRAM, api, prop, place, symptom, steps, outputs, runs, wrt, is_flaky,
            found.timeout,
        )
    )  # fmt: skip


def decode(text: str) -> StoredProgram:
    stored = stored_files.decode(text, _File, FORMAT)
    place = stored.target
    backend = named(BACKENDS, place.framework, "framework")
    require(named(backend.modes, place.mode, "mode").stages, f"{place.mode} runs no programs")
    device = parse_target(f"{backend.name}@{place.device}")[2]
    target = Target(backend.name, place.mode, device, name=place.name, tf32=place.tf32)
    runs = tuple(_run(inputs, target) for inputs in stored.runs)
    kinds = {tuple((name, x.dtype, x.ndim) for name, x in run.arrays.items()) for run in runs}
    require(len(kinds) == 1, "each run must have the same inputs, of the same types and ranks")
    defined = set(runs[0].arrays)
    steps = tuple(_step(step, defined, runs[0], target) for step in stored.steps)
    require(defined.issuperset(stored.outputs), "each output must be an input or a result")
    require(runs[0].arrays.keys() >= set(stored.wrt), "wrt must name inputs")
    require(not stored.wrt or backend.vjp_source, f"{backend.name} has no derivatives")
    program = Program(steps, tuple(stored.outputs), runs, tuple(stored.wrt))
    require((stored.op, stored.api) == (PROGRAM, program.name), f"its api must be {program.name}")
    found = StoredProgram(
        target,
        program,
        stored.property,
        stored.symptom,
        stored.flaky,
        stored.timeout,
        place.version,
        place.preload,
    )
    found.evaluated(target)
    return found


def _run(inputs: dict[str, _Input], target: Target) -> Run:
    arrays, views, hosts = {}, {}, {}
    for name, x in inputs.items():
        shape = case_files.checked_shape(Operand(x.dtype, x.shape))
        flat = case_files.from_operand(Operand(x.dtype, [len(x.values)], [x.values]), 1)
        arrays[name] = np.resize(flat, shape.sizes)
        if x.view is not None:
            require(target.backend.view_source, f"{target.framework} has no strides")
            views[name] = View(*x.view)
            case_files.require_inside(shape, views[name])
        if x.host is not None:
            host = inputs.get(x.host)
            fits = host and host.view and x.view and not host.host and host.dtype == x.dtype
            require(fits and host.view[2] == x.view[2], f"{name} does not fit its host's buffer")  # type: ignore[union-attr, index]
            hosts[name] = x.host
    return Run(arrays, views, hosts)


def _step(stored: _Step, defined: set[str], first: Run, target: Target) -> Step:
    op = named(CATALOGUE, stored.op, "op")
    own = {x.api: x for x in target.backend.bindings if x.op == op.name}
    binding = named(own, stored.api, "api")
    form = named({form.name: form for _, form in usable([binding], target)}, stored.form, "form")
    require(defined.issuperset(stored.operands), "an operand must be an input or an earlier result")
    is_new = defined.isdisjoint(stored.results) and len({*stored.results}) == len(op.result_names)
    require(is_new, f"{op.name} needs a new name for each of its {len(op.result_names)} results")
    defined.update(stored.results)

    def attribute(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(attribute, value))
        if isinstance(value, dict) and "size" in value:
            size = Size(str(value["size"]), msgspec.convert(value.get("axis"), case_files.Size))
            is_axis = size.input in first.arrays and size.axis < first.arrays[size.input].ndim
            require(is_axis, "a size must name an input and one of its axes")
            return size
        return case_files.from_attribute(value)

    attrs = {name: attribute(value) for name, value in stored.attrs.items()}
    return Step(binding, form, tuple(stored.operands), attrs, tuple(stored.results), stored.recipe)
