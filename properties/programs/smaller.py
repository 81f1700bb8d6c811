"""Programs that are one edit simpler than a failing one. Many of them are `Unfit`."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...reference import dtypes
from ...reference.dtypes import Array
from ...reference.inputs.value_classes import counting, general, small_integers
from ...reference.programs import Unfit, rounded
from ...reference.rules.shapes import Shape
from ..cases.views import view_like, view_of
from .blocks import Block
from .building import refilled
from .evaluating import Evaluated
from .further_runs import free_inputs, resized, with_views
from .judging import Failing
from .program import Program, Run, Step

_MOST_SIZES_TRIED = 4


def with_one_run(failing: Failing) -> Iterator[Program]:
    program = failing.evaluated.program
    return (replace(program, runs=(run,)) for run in program.runs)


def with_fewer_parts(failing: Failing) -> Iterator[Program]:
    """Bold edits first, since each try may cost a compile."""
    evaluated, program = failing.evaluated, failing.evaluated.program
    focused = list(_focused(failing))
    yield from (x.pruned() for x in focused)
    if program.wrt:
        yield replace(program, wrt=())
    for index in reversed(range(len(program.steps))):
        yield from (x.pruned() for x in without_step(evaluated, index))
    for index in range(len(program.outputs)):
        outputs = program.outputs[:index] + program.outputs[index + 1 :]
        yield replace(program, outputs=outputs).pruned()
    yield replace(program, runs=tuple(Run(run.arrays) for run in program.runs))
    shapes = program.runs[-1].shapes
    fixed = (
        replace(step, attrs=step.attrs_with(lambda size: shapes[size.input].sizes[size.axis]))
        for step in program.steps
    )
    yield replace(program, steps=tuple(fixed)).pruned()
    if len(program.runs) == 1:
        yield from _with_distinct_operands(program)
        yield from _with_a_strided_input(evaluated)


def _with_distinct_operands(program: Program) -> Iterator[Program]:
    """A lone call that takes one input twice is then an ordinary call of its op."""
    (step, *others), (run,) = program.steps, program.runs
    if others or run.views or len(set(step.operands)) == len(step.operands):
        return
    names = [x if x not in step.operands[:i] else f"{x} {i}" for i, x in enumerate(step.operands)]
    copies = {new: run.arrays[old] for new, old in zip(names, step.operands, strict=True)}
    steps = (replace(step, operands=tuple(names)),)
    yield replace(program, steps=steps, runs=(Run({**run.arrays, **copies}),))


def _with_a_strided_input(evaluated: Evaluated) -> Iterator[Program]:
    """In place of the views before the last call, which alone may be wrong on their strides."""
    program, (evaluation,) = evaluated.program, evaluated.evaluations
    (run,), (*views, last) = program.runs, program.steps
    names = [step.results[0] for step in views]
    if not names or any(evaluation.values[x].places is None or x in program.outputs for x in names):
        return
    name, value = names[-1], evaluation.values[names[-1]]
    if view := view_of(value.all_places()):
        arrays = {**run.arrays, name: rounded(evaluation.made[name], value.shape.dtype)}
        strided = replace(run, arrays=arrays, views={**run.views, name: view})
        steps = (*views[:-1], last)
        yield replace(program, steps=steps, runs=(strided,)).pruned()


def _focused(failing: Failing) -> Iterator[Program]:
    """With only the run and the output that fail."""
    program, observed = failing.evaluated.program, failing.observed
    runs = program.runs if observed is None else [program.runs[observed.run]]
    narrowed = [program]
    if observed is not None and observed.kind == "gradient":
        narrowed.insert(0, replace(program, wrt=(observed.name,)))
    elif observed is not None and not program.wrt:
        outputs = () if observed.kind == "buffer" else (observed.name,)
        narrowed.insert(0, replace(program, outputs=outputs))
    for each in narrowed:
        yield from (replace(each, runs=(run,)) for run in runs)
        yield each


def without_step(evaluated: Evaluated, index: int) -> Iterator[Program]:
    """Its results become inputs, or an operand stands for them, or its operands become outputs."""
    program, (evaluation, *_) = evaluated.program, evaluated.evaluations
    step, shapes = program.steps[index], evaluation.shapes
    rest = replace(program, steps=program.steps[:index] + program.steps[index + 1 :])
    if step.form.in_place:
        yield rest
        if written := [name for name in step.operands[1:] if name not in program.inputs]:
            yield replace(rest, outputs=tuple(dict.fromkeys([*program.outputs, *written])))
        return
    if not any(set(step.results) & set(later.operands) for later in rest.steps):
        computed = [name for name in step.operands if name not in program.inputs]
        kept = [name for name in program.outputs if name not in step.results]
        yield replace(rest, outputs=tuple(dict.fromkeys(kept + computed)))
        return
    runs = []
    for run, own in zip(program.runs, evaluated.evaluations, strict=True):
        made = {name: rounded(own.made[name], shapes[name].dtype) for name in step.results}
        runs.append(replace(run, arrays={**run.arrays, **made}))
    varied = [name for name in step.results if evaluation.made[name].is_varied]
    outputs = tuple(name for name in program.outputs if name not in step.results)
    yield replace(rest, runs=tuple(runs), outputs=outputs, wrt=(*program.wrt, *varied))
    for operand in dict.fromkeys(step.operands) if len(step.results) == 1 else ():
        if shapes[operand] == shapes[step.results[0]]:
            yield _substituted(rest, step.results[0], operand)


def _substituted(program: Program, old: str, new: str) -> Program:
    def renamed(step: Step) -> Step:
        return replace(step, operands=tuple(new if x == old else x for x in step.operands))

    outputs = tuple(name for name in program.outputs if name != old)
    return replace(program, steps=tuple(map(renamed, program.steps)), outputs=outputs)


def with_a_plain_write(failing: Failing, blocks: Sequence[Block]) -> Iterator[Program]:
    """Where any write would do, one that doubles every element is the easiest to follow."""
    program, shapes = failing.evaluated.program, failing.evaluated.evaluations[0].shapes
    write = next(step for step in program.steps if step.form.in_place)
    two = {"two": dtypes.round_to(np.array([2]), shapes[write.operands[0]].dtype)}
    runs = tuple(replace(run, arrays={**run.arrays, **two}) for run in program.runs)
    for binding, form in blocks:
        if binding.op == "multiply" and form.in_place:
            doubling = Step(binding, form, (write.operands[0], "two"), {}, write.results)
            steps = tuple(doubling if step is write else step for step in program.steps)
            yield replace(program, steps=steps, runs=runs).pruned()


def with_plainer_inputs(failing: Failing) -> Iterator[Program]:
    """In float32, and then with each length shorter wherever it stands."""
    evaluated, shapes = failing.evaluated, failing.evaluated.program.runs[0].shapes
    if (own := evaluated.element_type) != "float32":
        yield from _refilled(
            evaluated, lambda x: Shape("float32", x.sizes) if x.dtype == own else x
        )
    lengths = sorted({n for x in shapes.values() for n in x.sizes if n > 1}, reverse=True)
    for old in lengths[:_MOST_SIZES_TRIED]:
        for new in dict.fromkeys(n for n in (2, old // 2 + 1, 1) if n < old):
            yield from _cropped(evaluated.program, old, new)
            yield from _refilled(evaluated, partial(resized, old=old, new=new), (old, new))


def _cropped(program: Program, old: int, new: int) -> Iterator[Program]:
    """It keeps what new values would lose, such as a tie."""
    if any(run.views for run in program.runs) or free_inputs(program) != program.inputs:
        return

    def cropped(x: Array) -> Array:
        return np.array(x[tuple(slice(new if n == old else n) for n in x.shape)])

    steps = tuple(_resized_step(step, old, new) for step in program.steps)
    runs = (Run({name: cropped(x) for name, x in run.arrays.items()}) for run in program.runs)
    yield replace(program, steps=steps, runs=tuple(runs))


def with_plainer_values(failing: Failing) -> Iterator[Program]:
    program, target = failing.evaluated.program, failing.evaluated.evaluations[0].target
    for kind in counting, small_integers:
        with contextlib.suppress(Unfit):
            fresh = (refilled(program, run.shapes, target, 0, kind).arrays for run in program.runs)
            pairs = zip(program.runs, fresh, strict=True)
            yield replace(program, runs=tuple(replace(run, arrays=x) for run, x in pairs))
    # Rounding would take prepared values out of their op's domain, or change a count of nonzeros.
    free = free_inputs(program)
    short = [
        {
            name: dtypes.round_to(np.rint(8 * x.astype(float)) / 8, x.dtype.name)
            if x.dtype.name in dtypes.FLOATS and name in free
            else x
            for name, x in run.arrays.items()
        }
        for run in program.runs
    ]
    pairs = zip(program.runs, short, strict=True)
    yield replace(program, runs=tuple(replace(run, arrays=x) for run, x in pairs))


def _refilled(
    evaluated: Evaluated, changed: Callable[[Shape], Shape], lengths: tuple[int, int] = (0, 0)
) -> Iterator[Program]:
    program, target = evaluated.program, evaluated.evaluations[0].target
    if any(run.hosts for run in program.runs):
        return
    program = replace(program, steps=tuple(_resized_step(step, *lengths) for step in program.steps))
    with contextlib.suppress(Unfit):
        shapes = ({name: changed(x) for name, x in run.shapes.items()} for run in program.runs)
        plain = (refilled(program, x, target, 0, general) for x in shapes)
        yield replace(program, runs=tuple(map(_laid_out_like, plain, program.runs)))


def _laid_out_like(run: Run, other: Run) -> Run:
    views = {
        x: view_like(view, other.arrays[x].shape, run.arrays[x].shape)
        for x, view in other.views.items()
    }
    return with_views(run, views)


def _resized_step(step: Step, old: int, new: int) -> Step:
    shape = step.attrs.get("shape")
    if not isinstance(shape, tuple):
        return step
    sizes = [new if n == old else n for n in shape]
    if step.binding.op == "reshape" and old and old not in shape and -1 not in shape and shape:
        # The length is then a factor of some size, most likely of the largest.
        largest = max(range(len(sizes)), key=lambda i: sizes[i] if isinstance(sizes[i], int) else 0)
        sizes[largest] = -1
    return replace(step, attrs={**step.attrs, "shape": tuple(sizes)})
