"""What becomes of a failing program: it is shrunk, matched with the baseline, and confirmed."""

import math
import time
from collections.abc import Callable, Collection
from dataclasses import replace

from ...adapters.backend import EAGER
from ...reference.programs import Unfit
from ..cases.subject import Subject
from ..cases.traits import FAILURE_WORDS, Traits, traits
from ..cases.verdicts import FATAL, Failure
from ..judging.executor import Executor
from ..judging.registry import PROPERTIES
from ..search.confirming import confirm
from ..search.culprits import Culprit
from ..search.failures import FailureLog
from ..search.known import Known
from ..search.shrinking import FailingCase
from ..search.tally import Tally
from ..search.units import Unit
from .blocks import usable
from .evaluating import Evaluated, evaluate
from .failures import ProgramFailure
from .judging import Failing, Judge
from .program import CHANGED_OVERLAP, LATE_WRITE, OVERLAP, PROGRAM
from .shrinking import STAND_INS, Shrinker, is_alike
from .single_calls import SingleCall, as_single_call
from .smaller import without_step
from .steering import Steering

_MOST_CONFIRMING_RUNS = 3
# In a hunt, for making a program's inputs plainer.
_MOST_SIMPLIFYING_SECONDS, _OF_THE_TIME_LEFT = 15, 0.08
_SECONDS_OF_A_DEAR_START = 10


def words(evaluated: Evaluated) -> set[str]:
    """By which a program resembles a finding."""
    found = {
        word
        for step, structure in zip(
            evaluated.program.steps, evaluated.evaluations[0].structures, strict=True
        )
        for word in (step.word, *(f"{step.word}:{x.dtype}" for x in structure.call.inputs[:1]))
    }
    return found | circumstances(evaluated)


def circumstances(evaluated: Evaluated) -> set[str]:
    """Where a shrunk program still has one, that is the likely cause, whatever its ops."""
    program, (evaluation, *_) = evaluated.program, evaluated.evaluations
    has_overlap = any(run.hosts for run in program.runs) and program.name != CHANGED_OVERLAP
    found = {OVERLAP} if has_overlap else set()
    is_written = any(evaluation.values[x].buffer.written is not None for x in program.inputs)
    return found | {LATE_WRITE} if program.wrt and is_written else found


class Refiner:
    """`had` are the keys of earlier findings, which are only counted.

    `on_seen` gets the key of a new failure before it is confirmed, which may take long.
    """

    def __init__(
        self,
        judge: Judge,
        unit: Unit,
        tally: Tally,
        steering: Steering,
        had: Collection[str],
        on_new: Callable[[ProgramFailure | Culprit], None],
        on_seen: Callable[[str], None],
    ) -> None:
        self._judge, self._unit, self._tally, self._steering = judge, unit, tally, steering
        self._had, self._on_new, self._on_seen = had, on_new, on_seen
        self._version = str(judge.supervisor.facts["version"])
        # By the key of a shrunk program, the same with stand-ins.
        self._general: dict[str, Failing] = {}
        self.programs: dict[tuple[str, str | None], ProgramFailure] = {}
        self.single_calls: dict[tuple[str, str | None], Culprit] = {}

    def refine(self, failing: Failing, tries: float, deadline: float = math.inf) -> None:
        """`tries` are for its inputs. Its calls decide its key, so they get all that they need."""
        self._tally.failed += 1
        shrinker = Shrinker(self._judge, failing, deadline)
        if _has_changed_overlap(failing):
            shrinker.drop_runs()
        if not (_has_changed_overlap(shrinker.best) and self._is_old(shrinker.best)):
            shrinker.drop_calls()
        common = _common_key(shrinker)
        if common and (known := self._known(common, shrinker.best.traits)):
            self._steering.note_finding([LATE_WRITE])
            self.add(replace(self._failure(shrinker.best, known, "", common), key=common))
            return
        if not self._is_old(shrinker.best):
            if _has_changed_overlap(shrinker.best):
                assert self._unit.blocks is not None
                shrinker.double_in_place(usable(self._unit.blocks.bindings, self._judge.target))
            shrinker.simplify_inputs(tries, _simplifying_seconds(deadline))
        single = as_single_call(shrinker.best)
        if single is None and _is_a_large_imprecise_gradient(shrinker.best):
            self._leave_undecided("it shrank to one call that is too large for that op's own rule")
        elif single is None or not self._add_single_call(single, shrinker.best):
            self._add_program(failing, shrinker, deadline)
        elif rest := self._failing_without(failing, shrinker.best):
            self._tally.failed -= 1
            self.refine(rest, tries, deadline)

    def _is_old(self, failing: Failing) -> bool:
        is_found = failing.key in self._had or (failing.key, None) in self.programs
        return is_found or self._known(failing.key, failing.traits) is not None

    def _add_single_call(self, single: SingleCall, smallest: Failing) -> bool:
        """Gives whether the op's own rule has settled it."""
        subject, prop, case = single
        executor = Executor(subject.binding, subject.target, self._judge.supervisor)
        verdict = prop.judge(executor, case)
        if verdict.failure is None:
            # That rule knows the op best, so it decides what rounding allows and what has a kernel.
            # It judges only a call whose result is returned, so it says nothing of a lost write.
            is_of_a_result = smallest.observed is not None and smallest.observed.kind != "buffer"
            is_allowed = smallest.failure.symptom == "imprecise" or (
                is_of_a_result and smallest.failure.wrong is not None
            )
            if is_settled := is_allowed or bool(verdict.unsupported):
                self._leave_undecided("it shrank to one call, which that op's own rule allows")
            return is_settled
        assert self._unit.blocks is not None
        entries = self._unit.blocks.known.get((subject.binding.op, subject.binding.api), ())
        log = FailureLog(executor, [x for x in entries if x.applies_to(self._version)])
        failing = FailingCase(prop, None, case, verdict.failure)
        group = log.add(failing, log.entry_for(failing))
        self._tally.known += group.known is not None
        self._steering.note_finding(words(smallest.evaluated))
        if earlier := self.single_calls.get((group.key, group.known_id)):
            earlier.confirmed.group.seen += group.seen
            earlier.confirmed.group.traits |= group.traits
            return True
        if group.known is None:
            self._on_seen(group.key)
        if not (confirmed := confirm(executor, group, failing)).is_stall:
            self.single_calls[group.key, group.known_id] = culprit = Culprit(subject, confirmed)
            self._on_new(culprit)
        return True

    def _leave_undecided(self, reason: str) -> None:
        self._tally.failed -= 1
        self._tally.undecided += 1
        self._tally.undecided_reason = reason

    def _failing_without(self, failing: Failing, smallest: Failing) -> Failing | None:
        """One call's defect explains a program only if the program passes without that call."""
        (blamed,), steps = smallest.evaluated.program.steps, failing.evaluated.program.steps
        index = [step.results for step in steps].index(blamed.results)
        try:
            rest = evaluate(
                next(without_step(failing.evaluated, index)).pruned(), self._judge.target
            )
        except Unfit:
            return None
        failure = self._judge.alone(rest, self._judge.whole).failure
        return None if failure is None else Failing(rest, failure)

    def _add_program(self, failing: Failing, shrinker: Shrinker, deadline: float) -> None:
        smallest = shrinker.best
        self._steering.note_finding(smallest.evaluated.program.name.split("+"))
        for word in circumstances(smallest.evaluated):
            self._steering.note_finding([word])
        common = _common_key(shrinker)
        if smallest.key not in self._general:
            is_general = common or self._is_old(smallest) or _has_changed_overlap(smallest)
            self._general[smallest.key] = smallest if is_general else shrinker.generalized()
        general = self._general[smallest.key]
        if core := _kept_words(smallest, general):
            self._steering.note_finding(core)
        known = self._known(smallest.key, smallest.traits)
        is_alike_in_type = general.traits == smallest.traits
        if (
            known is None
            and is_alike_in_type
            and (known := self._known(general.key, general.traits))
        ):
            smallest = general
        stage = shrinker.stage.name if shrinker.stage else ""
        found = self._failure(smallest, known, stage, common or general.key)
        if self._is_old(smallest):
            self.add(found)
        elif shrinker.is_out_of_time and self._may_be_old(smallest):
            self._leave_undecided("the time was up before it could be told from an earlier failure")
        else:
            self._on_seen(smallest.key)
            self._add_new(found, smallest, failing, deadline)

    def _add_new(
        self, found: ProgramFailure, smallest: Failing, failing: Failing, deadline: float
    ) -> None:
        is_late = time.monotonic() + _SECONDS_OF_A_DEAR_START >= deadline
        if self._judge.is_dear and is_late and found.timeout is None:
            # The hunt would end before a fresh worker had compiled it, and so lose it.
            self.add(found)
            return
        found = self._confirmed(found, smallest)
        if not found.failed_runs and smallest is not failing:
            # It may have shrunk into a failure that only an earlier stage has, or only a pack.
            known = self._known(failing.key, failing.traits)
            whole = self._failure(failing, known, self._judge.whole.name, failing.key)
            found = whole if known else self._confirmed(whole, failing)
        if not (found.known or found.failed_runs) and found.timeout is not None:
            self._leave_undecided("it stalled once, and no fresh worker repeats that")
        else:
            self.add(found)

    def _may_be_old(self, failing: Failing) -> bool:
        """Whether more shrinking could have led to the baseline, or to an earlier finding."""
        assert self._unit.blocks is not None
        evaluated, symptom = failing.evaluated, failing.failure.symptom
        steps, (evaluation, *_) = evaluated.program.steps, evaluated.evaluations
        within_reach = {*(step.word for step in steps), *STAND_INS, *(f"{x}_" for x in STAND_INS)}
        if any(run.hosts for run in evaluated.program.runs):
            within_reach |= {OVERLAP, CHANGED_OVERLAP}
        keys = [x.key for x in self._unit.known if x.applies_to(self._version)]
        for key in *keys, *self._had, *(key for key, _ in self.programs):
            _, name, _, its_symptom = key.split("/")
            is_like = is_alike(Failure(symptom, ""), Failure(its_symptom, ""))
            if is_like and within_reach.issuperset(name.split("+")):
                return True
        for step, structure in zip(steps, evaluation.structures, strict=True):
            own = traits(Subject(step.binding, evaluation.target), structure).union(FAILURE_WORDS)
            entries = self._unit.blocks.known.get((step.binding.op, step.binding.api), ())
            alike = (x for x in entries if x.symptom == symptom and x.applies_to(self._version))
            if any(entry.covers(own) for entry in alike):
                return True
        return False

    def add(self, found: ProgramFailure) -> None:
        self._tally.known += found.known is not None
        if (first := self.programs.setdefault((found.key, found.known_id), found)) is not found:
            first.count += 1
            first.traits |= found.traits
        elif found.key not in self._had:
            self._on_new(found)

    def _known(self, key: str, own: Traits) -> Known | None:
        alike = (x for x in self._unit.known if x.key == key and x.applies_to(self._version))
        return next((entry for entry in alike if entry.covers(own)), None)

    def _failure(
        self, failing: Failing, known: Known | None, stage: str, general_key: str
    ) -> ProgramFailure:
        program, failure = failing.evaluated.program, failing.failure
        timeout = self._judge.supervisor.timeout if failure.symptom == "timeout" else None
        return ProgramFailure(
            failing.key,
            program,
            failure,
            {failing.traits},
            known,
            stage,
            general_key,
            0,
            0,
            timeout,
        )

    def _confirmed(self, found: ProgramFailure, failing: Failing) -> ProgramFailure:
        """In a fresh worker, as its repro script runs. Only one that passes there is run again."""
        for runs in range(1, _MOST_CONFIRMING_RUNS + 1):
            self._judge.supervisor.refresh()
            failure = self._judge.alone(failing.evaluated, self._judge.whole).failure
            if failure is not None and is_alike(failing.failure, failure):
                if failure.symptom == failing.failure.symptom:
                    found = replace(found, failure=failure)
                return replace(found, failed_runs=1, runs=runs)
            if failing.failure.symptom not in FATAL or failing.failure.symptom == "timeout":
                break
        return replace(found, runs=runs)


def _is_a_large_imprecise_gradient(failing: Failing) -> bool:
    """Of one call. Only its op's own rule knows what an underflow on the way may cost it."""
    program, (evaluation, *_) = failing.evaluated.program, failing.evaluated.evaluations
    is_one_call = len(program.steps) == len(program.runs) == 1 and not program.runs[0].hosts
    if not (is_one_call and (failing.prop, failing.failure.symptom) == ("gradients", "imprecise")):
        return False
    subject = Subject(program.steps[0].binding, evaluation.target)
    return evaluation.structures[0].call.elements > PROPERTIES["gradients"].room(subject, math.inf)


def _common_key(shrinker: Shrinker) -> str | None:
    """For a cause that no stand-in could show, since the ops must keep their operands."""
    best = shrinker.best
    is_compiled = shrinker.stage not in (None, EAGER)
    is_of_a_gradient = best.prop == "gradients" and not best.failure.has_stopped
    if is_compiled and is_of_a_gradient and LATE_WRITE in circumstances(best.evaluated):
        return f"{PROGRAM}/{LATE_WRITE}/gradients/{best.failure.symptom}"
    return None


def _simplifying_seconds(deadline: float) -> float:
    if deadline == math.inf:
        return math.inf
    return min(_MOST_SIMPLIFYING_SECONDS, _OF_THE_TIME_LEFT * (deadline - time.monotonic()))


def _has_changed_overlap(failing: Failing) -> bool:
    return failing.evaluated.program.name == CHANGED_OVERLAP


def _kept_words(smallest: Failing, general: Failing) -> set[str]:
    own, kept = (set(x.evaluated.program.name.split("+")) for x in (smallest, general))
    return set() if own == kept else own & kept
