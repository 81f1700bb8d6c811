"""A program: steps that use each other's results, and the runs of its one function."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...adapters.binding import Binding, Form
from ...adapters.staging import View
from ...reference.dtypes import Array, numpy_type
from ...reference.rules.shapes import Shape
from ..cases.views import GUARD, offsets

# The op and the api that results and keys name.
PROGRAM = "program"
# In a key, for inputs that share memory.
OVERLAP = "overlap"
# For a write to inputs that share memory in only some runs. Which ops it has does not matter.
CHANGED_OVERLAP = "changed-overlap"
# For a compiled gradient that is wrong once an input has been written to. Any op would show it.
LATE_WRITE = "write-before-backward"
# A large input repeats this many values, so that its repro script stays short.
PERIOD = 61
# Never to change, since no case file holds its cotangents.
_COTANGENT = (1, -2, 3, 0.5, -1.5, 2.5, -0.75, 2, -1, 0.25, -3)


@dataclass(frozen=True)
class Size:
    """Stands in an attribute for the length of an input's axis."""

    input: str
    axis: int


@dataclass(frozen=True)
class Step:
    binding: Binding
    form: Form
    # The names of inputs and of earlier results, and then those of its own.
    operands: tuple[str, ...]
    attrs: Mapping[str, Any]
    results: tuple[str, ...]
    # That of the call as it was drawn, by which a baseline may know it.
    recipe: str | None = None

    @property
    def word(self) -> str:
        """What a key calls it."""
        return f"{self.binding.op}_" if self.form.in_place else self.binding.op

    @property
    def sizes(self) -> Iterator[Size]:
        for value in self.attrs.values():
            parts = value if isinstance(value, tuple) else [value]
            yield from (part for part in parts if isinstance(part, Size))

    def attrs_with(self, length: Callable[[Size], object]) -> dict[str, Any]:
        def resolved(value: object) -> object:
            if isinstance(value, tuple):
                return tuple(map(resolved, value))
            return length(value) if isinstance(value, Size) else value

        return {name: resolved(value) for name, value in self.attrs.items()}


@dataclass(frozen=True)
class Run:
    """The inputs of one call of the function, by name."""

    arrays: Mapping[str, Array]
    # For an input that is no tensor of its own, where it lies in a flat buffer.
    views: Mapping[str, View] = field(default_factory=dict)
    # For an input that lies in another's buffer, that other.
    hosts: Mapping[str, str] = field(default_factory=dict)

    @property
    def shapes(self) -> dict[str, Shape]:
        return {name: Shape(x.dtype.name, x.shape) for name, x in self.arrays.items()}

    def buffers(self) -> dict[str, Array]:
        """Where two inputs overlap, the guest's values count."""
        found = {}
        for name in sorted(self.arrays, key=lambda name: name in self.hosts):
            x, view = self.arrays[name], self.views.get(name)
            if view is None:
                found[name] = x
                continue
            guards = np.full(view.length, GUARD).astype(x.dtype)
            found.setdefault(self.hosts.get(name, name), guards)[offsets(x.shape, view)] = x
        return found

    def keeping(self, names: set[str]) -> "Run":
        parts: list[Any] = [self.arrays, self.views, self.hosts]
        return Run(*({name: x for name, x in part.items() if name in names} for part in parts))


@dataclass(frozen=True)
class Program:
    steps: tuple[Step, ...]
    outputs: tuple[str, ...]
    runs: tuple[Run, ...]
    # The inputs that its outputs are differentiated in, if they are.
    wrt: tuple[str, ...] = ()

    @property
    def inputs(self) -> list[str]:
        return list(self.runs[0].arrays)

    @property
    def name(self) -> str:
        """What stands for the api in a key."""
        overlaps = {bool(run.hosts) for run in self.runs}
        if len(overlaps) > 1 and any(step.form.in_place for step in self.steps):
            return CHANGED_OVERLAP
        words = sorted({step.word for step in self.steps})
        return "+".join([*words, OVERLAP] if any(overlaps) else words)

    @property
    def apis(self) -> list[str]:
        return list(dict.fromkeys(step.binding.api for step in self.steps))

    @property
    def identity(self) -> str:
        steps = [
            (x.binding.op, x.binding.api, x.form.name, x.operands, x.attrs) for x in self.steps
        ]
        runs = [([*map(str, x.shapes.values())], x.views, x.hosts) for x in self.runs]
        return f"{steps} {self.outputs} {runs} {self.wrt}"

    def pruned(self) -> "Program":
        """Without the steps and inputs that no output and no write needs."""
        needed, kept = set(self.outputs), list[Step]()
        for step in reversed(self.steps):
            if step.form.in_place or needed.intersection(step.results):
                kept.insert(0, step)
                needed.update(step.operands, (size.input for size in step.sizes))
        needed.update(run.hosts[name] for run in self.runs for name in run.hosts.keys() & needed)
        runs = tuple(run.keeping(needed) for run in self.runs)
        wrt = tuple(name for name in self.wrt if name in needed)
        return replace(self, steps=tuple(kept), runs=runs, wrt=wrt)


def cotangent(shape: Shape) -> Array:
    return np.resize(np.array(_COTANGENT, numpy_type(shape.dtype)), shape.sizes)


def period(x: Array) -> Array:
    """The fewest leading elements that, repeated, make a large x. Failing that, all of them."""
    flat = x.ravel()
    for length in range(1, PERIOD + 1) if flat.size > 2 * PERIOD else ():
        if np.resize(flat[:length], flat.size).tobytes() == flat.tobytes():
            return flat[:length]
    return flat
