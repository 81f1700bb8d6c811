"""Further calls of one compiled function: with other values, sizes, strides or overlaps."""

import random
from collections.abc import Callable
from dataclasses import replace

from ...adapters.staging import View
from ...adapters.targets import Target
from ...reference.catalogue import CATALOGUE
from ...reference.inputs.roles import Data
from ...reference.inputs.value_classes import general, small_integers
from ...reference.programs import Unfit
from ...reference.rules.shapes import Shape
from ..cases.views import ARRANGEMENTS, as_viewed, make_view
from .building import refilled
from .program import Program, Run, Size, Step

# More values cost no compile, but a large program's cost more to work out than one does.
_MOST_ELEMENTS_REFILLED = 2000
# Each gives the program with other runs, or raises `Unfit`.
Further = Callable[[Program, Target, random.Random], Program]


def other_values(program: Program, target: Target, chance: random.Random) -> Program:
    if sum(x.size for x in program.runs[0].arrays.values()) > _MOST_ELEMENTS_REFILLED:
        return program
    kind = chance.choice((general, small_integers))
    run = refilled(program, program.runs[0].shapes, target, chance.getrandbits(63), kind)
    return replace(program, runs=(*program.runs, run))


def other_sizes(program: Program, target: Target, chance: random.Random) -> Program:
    """One length changes wherever it stands. Where the code can read it, attributes may be it."""
    first, reads = program.runs[0], target.backend.reads_sizes
    if not first.arrays and reads:
        # A program of constants gets an input for its length alone.
        first = refilled(
            replace(program, steps=()), {"n": Shape("float32", (3,))}, target, 0, general
        )
    sizes = [
        Size(x, axis) for x, s in first.shapes.items() for axis, n in enumerate(s.sizes) if n > 1
    ]
    if not sizes:
        raise Unfit("no input has a length that could change")
    size = chance.choice(sizes)
    old = first.arrays[size.input].shape[size.axis]
    new = old + chance.choice((1, 2, old if old < 100 else 7))
    steps = tuple(_reading(step, size, old, chance) if reads else step for step in program.steps)
    program = replace(program, steps=steps, runs=(first,))
    shapes = {name: resized(x, old, new) for name, x in first.shapes.items()}
    run = refilled(program, shapes, target, chance.getrandbits(63), general)
    return replace(program, runs=(first, run))


def resized(x: Shape, old: int, new: int) -> Shape:
    return Shape(x.dtype, tuple(new if n == old else n for n in x.sizes))


def _reading(step: Step, size: Size, length: int, chance: random.Random) -> Step:
    op, attrs = CATALOGUE[step.binding.op], dict(step.attrs)
    for name, value in step.attrs.items():
        if isinstance(value, tuple) and name in ("shape", "size", "sizes"):
            attrs[name] = tuple(size if n == length else n for n in value)
        elif value is not None and op.takes_any_number(name) and chance.random() < 0.6:
            attrs[name] = size
    return replace(step, attrs=attrs)


def other_strides(program: Program, target: Target, chance: random.Random) -> Program:
    """Half of the time, the function is compiled for them too."""
    first, free, views = program.runs[0], free_inputs(program), {}
    for name, x in first.arrays.items():
        arrangement = chance.choice((*ARRANGEMENTS, "channels-last", "channels-last"))
        if arrangement == "channels-last" and x.ndim >= 3:
            views[name] = _channels_last(x.shape)
        elif (
            x.ndim and arrangement in ARRANGEMENTS and (name in free or arrangement != "broadcast")
        ):
            views[name] = make_view(x.shape, arrangement, chance)
    run = with_views(first, views)
    return replace(program, runs=chance.choice([(first, run), (run,)]))


def with_views(run: Run, views: dict[str, View]) -> Run:
    viewed = {name: as_viewed(run.arrays[name][None], view)[0] for name, view in views.items()}
    return Run({**run.arrays, **viewed}, views)


def _channels_last(sizes: tuple[int, ...]) -> View:
    batch, channels, *rest = sizes
    moved = make_view((batch, *rest, channels), "contiguous", random.Random(0))
    first, *others, last = moved.strides
    return moved._replace(strides=(first, last, *others))


def overlapping(program: Program, target: Target, chance: random.Random) -> Program:
    """Two inputs share a buffer: wholly, or with one some elements further on."""
    first, free = program.runs[0], free_inputs(program)
    written = {step.operands[0] for step in program.steps if step.form.in_place}
    pairs = [
        (a, b)
        for a in free
        for b in free
        if a != b and first.arrays[a].dtype == first.arrays[b].dtype and first.arrays[b].ndim
    ]
    if not pairs:
        raise Unfit("no two inputs could share memory")
    host, guest = chance.choice([pair for pair in pairs if written.intersection(pair)] or pairs)
    views = {x: make_view(first.arrays[x].shape, "contiguous", chance) for x in (host, guest)}
    shift = chance.choice((0, 1, first.arrays[host].size // 2))
    length = max(views[host].length, views[guest].length + shift)
    views = {
        host: views[host]._replace(length=length),
        guest: views[guest]._replace(offset=shift, length=length),
    }
    return replace(program, runs=(Run(first.arrays, views, {guest: host}),))


def other_overlap(program: Program, target: Target, chance: random.Random) -> Program:
    apart, (shared,) = program.runs[0], overlapping(program, target, chance).runs
    return replace(program, runs=chance.choice([(apart, shared), (apart, shared), (shared, apart)]))


def free_inputs(program: Program) -> list[str]:
    """Those whose values may be replaced by others."""
    bound = set()
    for step in program.steps:
        op = CATALOGUE[step.binding.op]
        for name, role in zip(step.operands, op.roles(len(step.operands)), strict=True):
            if not (op.values.may_be_edited and isinstance(role, Data)):
                bound.add(name)
    return [name for name in program.inputs if name not in bound]
