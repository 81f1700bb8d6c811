"""Builds one program step by step, on the reference, so that every step is in its domain."""

import itertools
import random
from collections.abc import Iterator, Sequence

import numpy as np

from ...adapters.targets import Target
from ...reference.calls import Call
from ...reference.catalogue import CATALOGUE
from ...reference.inputs.roles import Data, Mask
from ...reference.inputs.value_classes import ValueClass
from ...reference.op import Op
from ...reference.programs import Unfit
from ...reference.rules.shapes import Shape
from ...reference.tracked.node import given
from .blocks import Block
from .drawing import Manner, calls_around, free_call, fresh_values
from .evaluating import Evaluation
from .program import Program, Run, Step
from .source import require_spelling

# The calls that are drawn for one step, and those of them that are worked out.
_CALLS_TRIED, _CALLS_PERFORMED = 12, 3


class Builder:
    def __init__(self, target: Target, dtype: str, kind: ValueClass, chance: random.Random) -> None:
        self._dtype, self._kind, self._chance = dtype, kind, chance
        self._rng = np.random.default_rng(chance.getrandbits(63))
        self.evaluation, self._arrays = Evaluation(target, {}), dict[str, np.ndarray]()
        self._numbers = itertools.count()
        self.steps: list[Step] = []
        # The inputs and results that a step may take, oldest first, and those that none has.
        self.usable: list[str] = []
        self._unused: dict[str, None] = {}

    @property
    def first(self) -> str:
        """Its first input, or else its first result."""
        first = self.steps[0]
        return next(name for name in (*first.operands, *first.results) if name in self.usable)

    def shape(self, name: str) -> Shape:
        return self.evaluation.shapes[name]

    def views(self, name: str) -> list[str]:
        """It, and all that shares its memory."""
        values = self.evaluation.values
        return [other for other in self.usable if values[other].buffer is values[name].buffer]

    def producer(self, name: str) -> str:
        return next((step.word for step in self.steps if name in step.results), "")

    def start(self, blocks: Sequence[Block], sizes: tuple[int, ...], manner: Manner) -> bool:
        """Adds a step of one op that takes only new inputs, the first of these sizes if it can."""
        op = CATALOGUE[blocks[0][0].op]
        dtype = self._dtype if self._dtype in op.element_types else op.plain_type
        calls: Iterator[Call] = iter(())
        if op.takes_inputs and op.values.may_be_edited:
            calls = calls_around(op, dtype, Shape(dtype, sizes), 0, self._chance, manner)
        free = (free_call(op, dtype, self._chance, manner) for _ in range(_CALLS_TRIED))
        return self._add(blocks, calls, {}, 0) or self._add(blocks, free, {}, 0)

    def extend(
        self,
        blocks: Sequence[Block],
        name: str,
        position: int,
        manner: Manner,
        reuse: float,
        partner: str | None = None,
    ) -> bool:
        """Adds a step of one op around a value, and with `partner` as its last operand.

        Other operands are earlier values with the odds `reuse`.
        """
        op, operand = CATALOGUE[blocks[0][0].op], self.shape(name)
        roles = op.roles(position + 1 if op.takes_any_count else op.least_inputs)
        if position >= len(roles) or not op.values.may_be_edited:
            return False
        role = roles[position]
        if isinstance(role, Mask) and operand.dtype == "bool":
            dtype = self._dtype if self._dtype in op.element_types else op.plain_type
        elif isinstance(role, Data) and operand.dtype in role.types:
            dtype = operand.dtype if operand.dtype in op.element_types else op.plain_type
        else:
            return False
        calls = calls_around(op, dtype, operand, position, self._chance, manner)
        if partner is None:
            return self._add(blocks, calls, {position: name}, reuse)
        last, drawn = len(roles) - 1, itertools.islice(calls, _CALLS_TRIED)
        calls = (x for x in drawn if x.inputs[last:] == (self.shape(partner),))
        return isinstance(roles[last], Data) and self._add(
            blocks, calls, {position: name, last: partner}, reuse
        )

    def _add(
        self, blocks: Sequence[Block], calls: Iterator[Call], fixed: dict[int, str], reuse: float
    ) -> bool:
        op, performed = CATALOGUE[blocks[0][0].op], 0
        for call in itertools.islice(calls, _CALLS_TRIED):
            # A write must not read the memory that it writes.
            written = self.views(fixed[0]) if 0 in fixed and blocks[0][1].in_place else []
            chosen = self._reused(op, call, reuse, written) | fixed
            names = [chosen.get(i) or f"x{next(self._numbers)}" for i in range(len(call.inputs))]
            self.evaluation.shapes.update(zip(names, call.inputs, strict=True))
            if (step := self._fitting(blocks, op, call, names)) is None:
                continue
            if self._perform(op, call, step):
                return True
            if (performed := performed + 1) == _CALLS_PERFORMED:
                break
        return False

    def _reused(self, op: Op, call: Call, odds: float, spared: list[str]) -> dict[int, str]:
        found, names = {}, [name for name in self.usable if name not in spared]
        for position, role in enumerate(op.roles(len(call.inputs))):
            alike = [name for name in names if self.shape(name) == call.inputs[position]]
            if alike and isinstance(role, Data | Mask) and self._chance.random() < odds:
                unused = [name for name in alike if name in self._unused]
                found[position] = self._chance.choice(alike + unused * 4)
        return found

    def _fitting(
        self, blocks: Sequence[Block], op: Op, call: Call, names: list[str]
    ) -> Step | None:
        """With some api whose domain has the call."""
        results = tuple(f"t{next(self._numbers)}" for _ in op.result_names)
        for binding, form in self._chance.sample(blocks, min(len(blocks), 4)):
            step = Step(binding, form, tuple(names), call.attrs, results, call.recipe)
            try:
                require_spelling(step, self.evaluation)
            except Unfit:
                continue
            return step
        return None

    def _perform(self, op: Op, call: Call, step: Step) -> bool:
        known = [*self._arrays, *self.usable]
        fresh = {i: name for i, name in enumerate(step.operands) if name not in known}
        try:
            arrays = fresh_values(op, call, self._rng, self._kind) if fresh else []
            for position, name in fresh.items():
                self.evaluation.add_input(name, given(arrays[position].copy(), is_data=True))
            self.evaluation.perform(step)
        except Unfit:
            return False
        self._arrays |= {name: arrays[position] for position, name in fresh.items()}
        roles = op.roles(len(step.operands))
        self.usable += [name for i, name in fresh.items() if isinstance(roles[i], Data | Mask)]
        self.steps.append(step)
        self._note_uses(step)
        return True

    def _note_uses(self, step: Step) -> None:
        for name in step.operands:
            self._unused.pop(name, None)
        if not step.form.in_place:
            self.usable += step.results
            self._unused |= dict.fromkeys(step.results)
            return
        # What was written is seen through the whole tensor, which the next step may then read.
        whole = self.views(step.operands[0])[0]
        self.usable.append(self.usable.pop(self.usable.index(whole)))
        if whole not in self._arrays:
            self._unused[whole] = None

    def program(self, further_outputs: float) -> Program:
        """It gives each result that no step has used, and with these odds each of the others."""
        results = [name for name in self.usable if name not in self._arrays]
        outputs = [
            x for x in results if x in self._unused or self._chance.random() < further_outputs
        ]
        return Program(tuple(self.steps), tuple(outputs), (Run(self._arrays),))


def refilled(
    program: Program, shapes: dict[str, Shape], target: Target, seed: int, kind: ValueClass
) -> Run:
    """New values for inputs of these shapes, each from the first op that takes it."""
    evaluation, arrays, rng = Evaluation(target, shapes), {}, np.random.default_rng(seed)
    for step in program.steps:
        if fresh := [x for x in step.operands if x in shapes and x not in arrays]:
            op, call = CATALOGUE[step.binding.op], evaluation.structure(step).call
            values = dict(zip(step.operands, fresh_values(op, call, rng, kind), strict=True))
            for name in fresh:
                arrays[name] = values[name]
                evaluation.add_input(name, given(values[name].copy(), is_data=True))
        evaluation.perform(step)
    return Run({x: arrays.get(x, np.ones(s.sizes, s.dtype)) for x, s in shapes.items()})
