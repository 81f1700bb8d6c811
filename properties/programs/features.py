"""What a compiler may treat in its own way, as words by which programs are told apart."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...reference.calls import Call
from .chains import COPY_OPS
from .evaluating import Evaluation
from .program import Program, Size, Step

# There are few kinds of write after a read, and each is far likelier to fail than a pair of ops.
_OF_A_HAZARD = 6
# For all of a pair's arguments together.
_OF_ARGUMENTS = 2
_FILLS_A_VECTOR, _IS_LARGE = 16, 2**12


class _Past(NamedTuple):
    """The last two steps that led to a value, the latest last, and the memory that they read."""

    steps: tuple[Step, ...] = ()
    buffers: frozenset[int] = frozenset()

    def words(self, count: int) -> str:
        return " ".join(step.word for step in self.steps[-count:])


def features(program: Program, evaluation: Evaluation) -> dict[str, float]:
    """Each with its weight."""
    buffers = {name: id(value.buffer) for name, value in evaluation.values.items()}
    pasts = {name: _Past(buffers=frozenset([buffers[name]])) for name in program.inputs}
    uses = Counter([*(name for step in program.steps for name in step.operands), *program.outputs])
    found: dict[str, float] = {}
    # A step such as a flip of one row hides what its op would do, so that is still to be tried.
    has_idle = False
    for index, step in enumerate(program.steps):
        call = evaluation.structures[index].call
        for position, name in enumerate(step.operands):
            found |= _of_a_use(pasts[name], step, position, call, uses[name])
        if step.form.in_place:
            words = _of_a_write(program, index, pasts, buffers)
            found |= dict.fromkeys((f"{word}, idle {has_idle}" for word in words), _OF_A_HAZARD)
        else:
            has_idle |= _changes_nothing(step, evaluation)
        longest = max((pasts[name].steps for name in step.operands), key=len, default=())
        read = frozenset(buffer for name in step.operands for buffer in pasts[name].buffers)
        past = _Past((*longest[-1:], step), read | {buffers[name] for name in step.results})
        pasts |= dict.fromkeys(step.results, past)
        if step.form.in_place:
            pasts |= {name: past for name in pasts if buffers[name] == buffers[step.operands[0]]}
    return found


def _changes_nothing(step: Step, evaluation: Evaluation) -> bool:
    result = evaluation.made[step.results[0]].value
    operands = (evaluation.values[name].read().value for name in step.operands[:1])
    return step.word not in COPY_OPS and any(np.array_equal(result, x) for x in operands)


def _of_a_use(past: _Past, step: Step, position: int, call: Call, uses: int) -> dict[str, float]:
    pair, operand = f"{past.words(1)} {step.word}@{position}", call.inputs[position]
    found: dict[str, float] = {
        # One element gets scalar code, which has its own rules for each type.
        f"{pair} {operand.dtype} {math.prod(operand.sizes) == 1}": 1,
        f"{pair} {_size_class(operand.sizes)}": 1,
        f"{pair} {min(uses, 2)} uses": 1,
        f"{past.words(2)} {step.word}@{position} in turn": 1,
    }
    arguments = [f"{pair} {argument}" for argument in _arguments(step)]
    arguments += [f"{argument} {pair}" for x in past.steps[-1:] for argument in _arguments(x)]
    # A rewrite of a pair may depend on an argument of each.
    for before in past.steps[-1:]:
        arguments += [f"{a} {pair} {b}" for a in _arguments(before) for b in _arguments(step)]
    # Or the ops with most arguments and operands would win nearly every draw.
    found |= {word: _OF_ARGUMENTS / len(arguments) for word in arguments}
    return {word: weight / len(step.operands) for word, weight in found.items()}


def _of_a_write(
    program: Program, index: int, pasts: dict[str, _Past], buffers: dict[str, int]
) -> Iterator[str]:
    step, (written, *others) = program.steps[index], program.steps[index].operands
    write = f"{pasts[written].words(1)} then {step.word}"
    for name in others:
        if buffers[written] in pasts[name].buffers:
            yield f"{write} of its own {pasts[name].words(1)}"
            yield f"{step.word} of its own {pasts[name].words(1)}, given {name in program.outputs}"
    read_later = {name for later in program.steps[index + 1 :] for name in later.operands}
    needed = read_later.union(program.outputs)
    for name in needed.intersection(pasts):
        if buffers[written] in pasts[name].buffers and buffers[name] != buffers[written]:
            yield f"{pasts[name].words(2)} outlives {step.word}"


def _size_class(sizes: tuple[int, ...]) -> str:
    is_wide, is_large = max(sizes, default=1) >= _FILLS_A_VECTOR, math.prod(sizes) >= _IS_LARGE
    return f"rank {len(sizes)}, wide {is_wide}, large {is_large}"


def _arguments(step: Step) -> set[str]:
    found = set()
    for name, value in step.attrs.items():
        for part in value if isinstance(value, tuple) else [value]:
            if isinstance(part, Size):
                found.add(f"{name}=size")
            elif isinstance(part, int | float):
                found.add(f"{name}={min(max(part, -1), 2):.0f}")
            else:
                found.add(f"{name}={part}")
    return found
