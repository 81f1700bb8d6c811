"""Makes a failing program small: first its calls, then its sizes, and then its values."""

import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...adapters.backend import EAGER, Stage
from ...reference.catalogue import CATALOGUE
from ...reference.programs import Unfit
from ..cases.verdicts import Failure, have_like_messages
from .blocks import Block, usable
from .evaluating import Evaluated, evaluate
from .judging import Failing, Judge
from .program import Program, Step
from .smaller import (
    with_a_plain_write,
    with_fewer_parts,
    with_one_run,
    with_plainer_inputs,
    with_plainer_values,
)
from .source import body, numbered

# One wrong element may lie in a result, or in an input that the shrinker has made of it.
_WRONG_NUMBERS = {"wrong-values", "stray-write"}
# A step whose op does not matter fails with one of these in its place too.
STAND_INS = ("negative", "add", "sum")
# For the edits that decide a key. One that is cut short would make an old defect look new.
MOST_TRIES = 150


def is_alike(earlier: Failure, later: Failure) -> bool:
    if earlier.symptom == later.symptom:
        return have_like_messages(earlier, later)
    return later.symptom in _WRONG_NUMBERS and earlier.symptom in {*_WRONG_NUMBERS, "imprecise"}


def first_stage(judge: Judge, failing: Failing) -> Stage:
    """The earlier ones are far quicker, so a program is shrunk in the first that shows it."""
    *earlier, whole = judge.target.mode_spec.stages
    for stage in earlier:
        failure = judge.alone(failing.evaluated, stage).failure
        if failure is not None and is_alike(failing.failure, failure):
            return stage
    return whole


def _mark(program: Program) -> int:
    values = (x.tobytes() for run in program.runs for x in run.arrays.values())
    return hash((program.identity, *values))


class Shrinker:
    """It starts no try that would end after the deadline."""

    def __init__(self, judge: Judge, failing: Failing, deadline: float) -> None:
        self._judge, self._deadline = judge, deadline
        self._seen: set[int] = set()
        self._allow(MOST_TRIES)
        self._seconds_of_a_try = 0.0
        self.best, self.is_out_of_time = failing, time.monotonic() >= deadline
        # None where there was no time to look for it.
        self.stage = None if self.is_out_of_time else first_stage(judge, failing)

    def _allow(self, tries: float, seconds: float = math.inf) -> None:
        self._tries, self._until = tries, time.monotonic() + seconds

    def drop_runs(self) -> None:
        self._improve(with_one_run)

    def drop_calls(self) -> None:
        self._seen.add(_mark(self.best.evaluated.program))
        while self._improve(with_fewer_parts):
            pass

    def simplify_inputs(self, tries: float, seconds: float) -> None:
        self._allow(tries, seconds)
        while self._improve(with_plainer_inputs):
            pass
        candidates = self._evaluated(with_plainer_values(self.best))
        self.best = next(self._failing(candidates), self.best)

    def double_in_place(self, blocks: Sequence[Block]) -> None:
        self._allow(MOST_TRIES)
        self._improve(partial(with_a_plain_write, blocks=blocks))

    def generalized(self) -> Failing:
        """With a stand-in for each step that can have one, so that one cause has one key."""
        self._allow(MOST_TRIES)
        general = self.best
        for index in reversed(range(len(general.evaluated.program.steps))):
            candidates = self._evaluated(self._with_stand_ins(general.evaluated, index))
            general = next(self._failing(itertools.islice(candidates, 2)), general)
        return general

    def _improve(self, edits: Callable[[Failing], Iterable[Program]]) -> bool:
        def is_new(program: Program) -> bool:
            is_seen = (mark := _mark(program)) in self._seen
            self._seen.add(mark)
            return not is_seen

        smaller = next(self._failing(self._evaluated(filter(is_new, edits(self.best)))), None)
        self.best = smaller or self.best
        return smaller is not None

    def _evaluated(self, programs: Iterable[Program]) -> Iterator[Evaluated]:
        for program in programs:
            try:
                evaluated = evaluate(program, self._judge.target)
                body(evaluated, numbered([program])[0])
            except Unfit:
                continue
            yield evaluated

    def _failing(self, candidates: Iterator[Evaluated]) -> Iterator[Failing]:
        """Of each pack, the one with the fewest steps comes first."""
        failure, stage = self.best.failure, self.stage or self._judge.whole
        size = 1 if failure.has_stopped else self._judge.pack_size(stage)
        while self._tries > 0 and time.monotonic() < self._until:
            if not (pack := list(itertools.islice(candidates, size))):
                return
            began = time.monotonic()
            self.is_out_of_time |= began + self._seconds_of_a_try >= self._deadline
            if self.is_out_of_time:
                return
            self._tries -= len(pack) ** 0.5
            pairs = zip(pack, self._judge.all(pack, stage), strict=True)
            self._seconds_of_a_try = time.monotonic() - began
            found = [Failing(x, v.failure) for x, v in pairs if v.failure is not None]
            alike = [x for x in found if is_alike(failure, x.failure) and self._is_still_valid(x)]
            yield from sorted(alike, key=lambda x: len(x.evaluated.program.steps))

    def _is_still_valid(self, failing: Failing) -> bool:
        """An edit that makes eager mode refuse too has left the compiler's defect behind."""
        if failing.failure.symptom != "rejects-valid" or self.stage is EAGER:
            return True
        return not self._stops_eagerly(failing) or self._stops_eagerly(self.best)

    def _stops_eagerly(self, failing: Failing) -> bool:
        eager = self._judge.alone(failing.evaluated, EAGER).failure
        return eager is not None and eager.has_stopped

    def _with_stand_ins(self, evaluated: Evaluated, index: int) -> Iterator[Program]:
        program, target = evaluated.program, self._judge.target
        step, shapes = program.steps[index], evaluated.evaluations[0].shapes
        is_last = not any(set(step.results) & set(x.operands) for x in program.steps)
        for name in STAND_INS:
            if name == step.binding.op or len(step.results) > 1:
                return
            op, own = CATALOGUE[name], [x for x in target.backend.bindings if x.op == name]
            blocks = [x for x in usable(own, target) if x[1].in_place == step.form.in_place]
            operands = step.operands[: op.least_inputs]
            keeps_shape = all(shapes[x] == shapes[step.results[0]] for x in operands)
            if blocks and len(operands) == op.least_inputs and (keeps_shape or is_last):
                other = Step(*blocks[0], operands, op.complete_attributes({}), step.results)
                steps = (*program.steps[:index], other, *program.steps[index + 1 :])
                yield replace(program, steps=steps).pruned()
