"""Case files: JSON with explicit values, since a seed would not outlive a change to the generators.

A file holds names and numbers only. Replaying one never runs text from it.
"""

import hashlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from ..adapters.staging import Derivative, Staging, View
from ..adapters.targets import BACKENDS, Target, parse_target, require_known
from ..reference import dtypes
from ..reference.calls import Call
from ..reference.catalogue import CATALOGUE
from ..reference.dtypes import Array
from ..reference.op import Op
from ..reference.rules.shapes import Dense, Shape, Sparse
from . import stored_files
from .cases.case import Case, Step, Structure
from .cases.subject import Subject
from .cases.views import offsets
from .judging.property import Property
from .judging.registry import PROPERTIES, property_of

FORMAT = 1
MOST_BYTES = 256 * 2**20
MOST_ELEMENTS = 2**25

# JSON has no NaN, infinity or complex number, so those are strings that Python's complex() reads.
Number = bool | int | float | str
Size = Annotated[int, msgspec.Meta(ge=0)]


class Strict(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Operand(Strict):
    dtype: str
    shape: list[Size]
    # One flat list in row-major order for each value set.
    values: list[list[Number]] = []
    # A dense minor_to_major, or a sparse layout's most elements.
    layout: list[int] | Size | None = None


class _Call(Strict):
    inputs: list[Operand]
    attrs: dict[str, Any]
    recipe: str | None = None


class Place(Strict):
    framework: str
    mode: str
    device: str
    tf32: bool = False
    # The rest says where it was found: a named target, the release, and the preload's digest.
    name: str | None = None
    version: str | None = None
    preload: str | None = None


class _Staging(Strict):
    mapped: tuple[int | None, ...] = ()
    wrt: tuple[int, ...] = ()
    # Each is strides, an offset and the buffer's length.
    views: tuple[tuple[tuple[int, ...], int, int], ...] = ()
    told: tuple[tuple[int | None, ...] | None, ...] = ()
    inferring: bool = False
    derivative: Derivative = "reverse"
    through: str = ""


class _File(Strict):
    format: int
    op: str
    api: str
    form: str
    property: str
    target: Place
    call: _Call
    # The symptom that it showed, and whether it failed on only some runs.
    symptom: str
    flaky: bool = False
    # For a hang, the seconds that it outlasted.
    timeout: Annotated[float, msgspec.Meta(gt=0)] | None = None
    staging: _Staging = msgspec.field(default_factory=_Staging)
    cotangent: Operand | None = None
    neighbour: _Call | None = None
    # For any derivative but the first reverse one, which has `cotangent`.
    directions: list[Operand] = []
    # For a call that damages its process, the calls that follow it.
    later: list["_File"] = []


def to_number(value: dtypes.Scalar) -> Number:
    if isinstance(value, complex) or not math.isfinite(value):
        return repr(value).strip("()")
    return value


def _from_number(value: Number) -> dtypes.Scalar:
    if isinstance(value, str):
        return complex(value) if "j" in value else float(value)
    return value


def _to_operand(shape: Shape, stack: Array | None) -> Operand:
    rows = [] if stack is None else stack.reshape(len(stack), -1).tolist()
    operand = Operand(shape.dtype, list(shape.sizes), [list(map(to_number, row)) for row in rows])
    if isinstance(shape.layout, Dense):
        operand.layout = list(shape.layout.minor_to_major)
    elif shape.layout is not None:
        operand.layout = shape.layout.max_elements
    return operand


def _to_call(call: Call, stacks: tuple[Array, ...] = ()) -> _Call:
    inputs = [_to_operand(s, stacks[i] if stacks else None) for i, s in enumerate(call.inputs)]
    return _Call(inputs, to_attributes(call.attrs), call.recipe)


def to_attributes(given: Mapping[str, Any]) -> dict[str, Any]:
    attrs = dict(given)
    for name, value in attrs.items():
        if isinstance(value, float | complex) and isinstance(text := to_number(value), str):
            attrs[name] = {"number": text}
    return attrs


def from_attribute(value: Any) -> Any:
    return _from_number(str(value.get("number"))) if isinstance(value, dict) else value


def _to_staging(x: Staging) -> _Staging:
    views = tuple((view.strides, view.offset, view.length) for view in x.views)
    return _Staging(x.mapped, x.wrt, views, x.told, x.inferring, x.derivative, x.through)


def _from_staging(x: _Staging) -> Staging:
    views = tuple(View(*view) for view in x.views)
    return Staging(x.mapped, x.wrt, views, x.told, x.inferring, x.derivative, x.through)


def encode(
    subject: Subject,
    prop: Property,
    case: Case,
    symptom: str,
    flaky: bool,
    timeout: float | None = None,
    version: str | None = None,
) -> bytes:
    stored = _to_file(subject, prop, case, symptom)
    stored.flaky, stored.timeout, stored.target = flaky, timeout, place_of(subject.target, version)
    return as_lines(stored)


def place_of(target: Target, version: str | None) -> Place:
    where = target.framework, target.mode, target.device, target.tf32
    return Place(*where, target.name, version, preload_digest(target.preload))


def as_lines(stored: Strict) -> bytes:
    lines = [
        b'  "%s": %s' % (name.encode(), msgspec.json.format(msgspec.json.encode(value), indent=0))
        for name, value in msgspec.to_builtins(stored).items()
    ]
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def preload_digest(path: str | None) -> str | None:
    return path and hashlib.sha256(Path(path).read_bytes()).hexdigest()[:12]


def _to_file(subject: Subject, prop: Property, case: Case, symptom: str) -> _File:
    structure, target = case.structure, subject.target
    directions = list(map(_to_operand, subject.direction_shapes(structure), case.directions))
    cotangent = (
        directions.pop() if directions and structure.staging.derivative == "reverse" else None
    )
    return _File(
        FORMAT,
        subject.op.name,
        subject.binding.api,
        structure.form.name,
        prop.name,
        Place(target.framework, target.mode, target.device, target.tf32),
        _to_call(structure.call, case.inputs),
        symptom,
        staging=_to_staging(structure.staging),
        cotangent=cotangent,
        neighbour=None if structure.neighbour is None else _to_call(structure.neighbour),
        directions=directions,
        later=[
            _to_file(subject.for_step(step), property_of(step.case.structure), step.case, symptom)
            for step in case.later
        ],
    )


class StoredCase(msgspec.Struct):
    subject: Subject
    prop: Property
    case: Case
    symptom: str
    flaky: bool
    timeout: float | None
    # Where it was found, if the file says: the release, and the preload's digest.
    version: str | None = None
    preload: str | None = None

    @property
    def target(self) -> Target:
        return self.subject.target


class _Heading(msgspec.Struct):
    op: str
    api: str
    target: Place


@lru_cache(maxsize=4096)
def place(text: str) -> tuple[str, str, str]:
    """A case's op, api and mode, which cost far less to read than the whole."""
    heading = msgspec.json.decode(text, type=_Heading)
    return heading.op, heading.api, heading.target.mode


def decode(text: str) -> StoredCase:
    return _from_file(stored_files.decode(text, _File, FORMAT))


def require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def named(options: Mapping[str, Any], name: str, what: str) -> Any:
    require_known(name, options, what)
    return options[name]


def _shape(operand: Operand) -> Shape:
    dtype, sizes, layout = operand.dtype, tuple(operand.shape), operand.layout
    if layout is None:
        return Shape(dtype, sizes)
    return Shape(dtype, sizes, Dense(tuple(layout)) if isinstance(layout, list) else Sparse(layout))


def _require_fitting(stored: _File, subject: Subject, prop: Property, structure: Structure) -> None:
    """A file that was edited must still describe something that its property could have made."""
    staging, inputs = structure.staging, structure.call.inputs
    invalid = subject.site(structure.call).broken is not None
    require(invalid == (structure.neighbour is not None), "only an invalid call has a neighbour")
    kind = "invalid" if invalid else "valid"
    require(kind in prop.calls, f"{prop.name} is not about {kind} calls")
    require(structure.form in prop.forms(subject), f"{prop.name} does not apply to this form")
    for name, value in asdict(staging).items():
        allowed = name in prop.stagings or value == getattr(Staging(), name)
        require(allowed, f"a {prop.name} case has no staging.{name}")
    lays_out = structure.form.oracle in ("dense", "sparse")
    layouts = [x.layout and type(x.layout).__name__.lower() for x in inputs]
    require(
        set(layouts) <= {structure.form.oracle if lays_out else None},
        "a layout does not suit the form",
    )
    has_views = prop.name == "memory" or bool(staging.views)
    needed = {"mapped": stored.target.mode == "vmap", "views": has_views, "told": staging.told}
    require(
        not staging.views or staging.derivative == "reverse", "only a gradient has staging.views"
    )
    for name, wanted in needed.items():
        cotangents = name == "views" and bool(staging.wrt)
        fits = len(getattr(staging, name)) == (len(inputs) + cotangents if wanted else 0)
        require(
            fits,
            f"staging.{name} must have {'an entry for each input' if wanted else 'no entries'}",
        )
    require(set(staging.mapped) <= {0, -1, None}, "staging.mapped may hold 0, -1 and null")
    require(
        list(staging.wrt) == sorted(set(staging.wrt) & set(range(len(inputs)))),
        "staging.wrt must hold positions of inputs, in order",
    )
    differentiates = bool(staging.wrt) or prop.name == "gradients"
    require(
        differentiates == bool(staging.wrt) == bool(stored.cotangent or stored.directions),
        "a derivative needs both staging.wrt and a cotangent or directions",
    )
    through = (
        list(subject.op.invariants(structure.call))
        if staging.wrt
        else ["", *subject.op.result_names]
    )
    require(
        staging.through in (through or [""]), f"staging.through must be one of {through or ['']}"
    )
    for x, told in zip(inputs, staging.told, strict=False):
        require(
            told is None
            or (
                len(told) == x.rank
                and all(n in (None, m) for n, m in zip(told, x.sizes, strict=True))
            ),
            f"staging.told contradicts {x}",
        )
    viewed = (*inputs, *subject.direction_shapes(structure)) if staging.views else ()
    for x, view in zip(viewed, staging.views, strict=True):
        require_inside(x, view)


def require_inside(x: Shape, view: View) -> None:
    require(
        len(view.strides) == x.rank
        and min(view.offset, *view.strides, 0) >= 0
        and max(view.length, *view.strides, 0) <= MOST_ELEMENTS
        and (offsets(x.sizes, view) < view.length).all(),
        f"the view of {x} does not fit its buffer",
    )


def checked_shape(operand: Operand) -> Shape:
    require(operand.dtype in dtypes.ALL, f"unknown element type {operand.dtype!r}")
    _require_small([shape := _shape(operand)])
    return shape


def _from_call(op: Op, stored: _Call) -> Call:
    attrs = {name: from_attribute(value) for name, value in stored.attrs.items()}
    return op.complete(Call(tuple(map(checked_shape, stored.inputs)), attrs, stored.recipe))


def _require_small(shapes: Iterable[Shape]) -> None:
    for shape in shapes:
        # An empty batch of vast matrices still makes the reference build vast masks.
        require(
            math.prod(max(size, 1) for size in shape.sizes) <= MOST_ELEMENTS,
            f"an array has more than the limit of {MOST_ELEMENTS} elements, with 0 counted as 1",
        )


def from_operand(operand: Operand, sets: int) -> Array:
    size = math.prod(operand.shape)
    require(
        sets and [len(row) for row in operand.values] == [size] * sets,
        f"an array of shape {operand.shape} needs {sets or 1} lists of {size} values",
    )
    values = [_from_number(value) for row in operand.values for value in row]
    for value in values:
        require(dtypes.holds(operand.dtype, value), f"{operand.dtype} cannot hold {value}")
    return np.array(values, dtypes.numpy_type(operand.dtype)).reshape(sets, *operand.shape)


def _from_file(stored: _File) -> StoredCase:
    op, prop = named(CATALOGUE, stored.op, "op"), named(PROPERTIES, stored.property, "property")
    backend = named(BACKENDS, stored.target.framework, "framework")
    named(backend.modes, stored.target.mode, "mode")
    binding = named({b.api: b for b in backend.bindings if b.op == op.name}, stored.api, "api")
    form = named({form.name: form for form in binding.forms}, stored.form, "form")
    device = parse_target(f"{backend.name}@{stored.target.device}")[2]
    found_on = stored.target
    subject = Subject(
        binding, Target(backend.name, found_on.mode, device, name=found_on.name, tf32=found_on.tf32)
    )

    call = _from_call(op, stored.call)
    neighbour = None if stored.neighbour is None else _from_call(op, stored.neighbour)
    _require_small(op.results(neighbour or call))
    structure = Structure(call, form, _from_staging(stored.staging), neighbour)
    _require_fitting(stored, subject, prop, structure)

    sets = len(stored.call.inputs[0].values) if call.inputs else 1
    inputs = tuple(from_operand(operand, sets) for operand in stored.call.inputs)
    if neighbour is None and op.values.has_recipes:
        # This refuses values that lie outside the op's domain, such as a singular matrix.
        op.apply_all(inputs, call.attrs, sets)
    given = [stored.cotangent] if stored.cotangent else stored.directions
    needed = subject.direction_shapes(structure)
    require(
        list(map(_shape, given)) == needed,
        f"the cotangent or directions must be {', '.join(map(str, needed))}",
    )
    directions = tuple(from_operand(operand, sets) for operand in given)
    later = []
    for step in map(_from_file, stored.later):
        fits = step.subject.target.framework == backend.name and not step.case.later
        require(fits, "a later call must be of the same framework, and have no later calls")
        later.append(Step(step.subject.binding, step.subject.target.mode, step.case))
    case = Case(structure, sets, inputs, directions, later=tuple(later))
    return StoredCase(
        subject,
        prop,
        case,
        stored.symptom,
        stored.flaky,
        stored.timeout,
        found_on.version,
        found_on.preload,
    )
