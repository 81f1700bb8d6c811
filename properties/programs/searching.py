"""One unit of work with `--programs`: in `check` as far as a budget goes, in a hunt for a round."""

import math
import random
import time
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from ...adapters.backend import Stage
from ...adapters.workers.supervision import Supervisor
from ..cases.costs import mode_costs
from ..cases.subject import Subject
from ..cases.traits import ERROR_WORDS, FAILURE_WORDS, VALUE_WORDS, traits
from ..cases.verdicts import Verdict
from ..search.culprits import Culprit
from ..search.known import Known
from ..search.rounds import Round, RoundResult, Seen, UnitMemory
from ..search.tally import Tally
from ..search.units import NewFailure, Unit, UnitResult
from . import files
from .blocks import usable
from .evaluating import Evaluated
from .failures import ProgramFailure
from .generating import Generator
from .judging import Failing, Judge
from .mixes import FOR_CODE, FOR_GRAPH_PASSES, USUAL
from .refining import Refiner, words
from .shrinking import MOST_TRIES
from .steering import Steering

# In estimated milliseconds: making and judging a program, and what plainer inputs for one may cost.
_OF_THE_REFERENCE, _OF_SHRINKING = 40, 40_000
# After this many in a row come to nothing, the blocks make no program.
_FRUITLESS_DRAWS = 300
# For each pack that a dear compiler gets, the packs that its graph passes get, and their size.
_SCREENED_PACKS, _IN_A_SCREENED_PACK = 4, 4
# The share of the time for its findings that a property is not charged for.
_UNCHARGED_OF_REFINING = 0.8
_OF_ORDINARY_VALUES = frozenset([*VALUE_WORDS[:2], *ERROR_WORDS])


class _Search:
    def __init__(
        self,
        supervisor: Supervisor,
        unit: Unit,
        memory: UnitMemory,
        had: Collection[str],
        on_new: Callable[[ProgramFailure | Culprit], None],
        known_share: float,
        on_seen: Callable[[str], None] = lambda key: None,
    ) -> None:
        """`known_share` of the programs with a call that the baseline knows to fail still run."""
        self._known_share = known_share
        assert unit.blocks is not None
        target, seed = unit.subject.target, f"{unit.seed} {unit.prop.name} {memory.turns}"
        supervisor.prepare(target)
        self._unit, self._blocks, self._chance = unit, unit.blocks, random.Random(seed)
        self.version, self.gpu = str(supervisor.facts["version"]), supervisor.facts.get("gpu")
        self._judge, self._tally = Judge(target, supervisor), Tally()
        self.steering = Steering(memory.tried_pairs, memory.found)
        blocks = usable(unit.blocks.bindings, target)
        generator = partial(Generator, target, unit.prop.name, blocks)
        self._generator = generator(self.steering, seed, FOR_CODE if self._judge.screen else USUAL)
        if self._judge.screen:
            self._screened = generator(self.steering.apart(), f"{seed} screened", FOR_GRAPH_PASSES)
        self._refiner = Refiner(self._judge, unit, self._tally, self.steering, had, on_new, on_seen)
        self._fixed: list[tuple[Known, str]] = []
        self._size = self._judge.pack_size(self._judge.whole)
        self.turns, self.identities, self.refining_seconds = 0, set[str](), 0.0

    @property
    def _try_cost(self) -> float:
        costs = mode_costs(self._judge.target)
        gradient = costs.gradient if self._unit.prop.name == "gradients" else 0
        return _OF_THE_REFERENCE + 2 * (costs.call + gradient)

    @property
    def pack_cost(self) -> float:
        """In estimated milliseconds."""
        return self._try_cost * math.sqrt(self._size) * (1.5 if self._judge.screen else 1)

    def try_pack(self, deadline: float = math.inf) -> bool:
        """Gives whether there was anything to try."""
        pack = self._pack(self._generator, self._size)
        self._try(pack, deadline)
        if stage := self._judge.screen:
            self._screen(stage, deadline)
        self._judge.supervisor.recycle()
        return bool(pack)

    def _pack(self, generator: Generator, size: int) -> list[Evaluated]:
        pack, further = list[Evaluated](), generator.further_run()
        while len(pack) < size:
            drawn = (generator.program(further) for _ in range(_FRUITLESS_DRAWS))
            if not (evaluated := next(filter(self._is_worth_trying, filter(None, drawn)), None)):
                break
            pack.append(evaluated)
        return pack

    def _screen(self, stage: Stage, deadline: float) -> None:
        """Looks for a program that fails in an early stage. The whole compiler then decides."""
        for _ in range(_SCREENED_PACKS):
            if time.monotonic() >= deadline:
                return
            pack = self._pack(self._screened, _IN_A_SCREENED_PACK)
            verdicts = self._judge.all(pack, stage) if pack else []
            self._tally.screened += sum(bool(verdict.compared) for verdict in verdicts)
            if suspects := [x for x, own in zip(pack, verdicts, strict=True) if own.failure]:
                self._try([min(suspects, key=lambda x: len(x.program.steps))], deadline)
                return

    def _try(self, pack: list[Evaluated], deadline: float) -> None:
        self.turns += len(pack)
        verdicts = self._judge.all(pack, self._judge.whole) if pack else []
        for evaluated, verdict in zip(pack, verdicts, strict=True):
            self._count(evaluated, verdict)
            if verdict.failure is not None:
                tries = min(_OF_SHRINKING / self._try_cost + 10, MOST_TRIES)
                began = time.monotonic()
                self._refiner.refine(Failing(evaluated, verdict.failure), tries, deadline)
                self.refining_seconds += time.monotonic() - began

    def _is_worth_trying(self, evaluated: Evaluated) -> bool:
        share = self.steering.share(words(evaluated))
        program, structures = evaluated.program, evaluated.evaluations[0].structures
        for step, structure in zip(program.steps, structures, strict=True):
            for entry in self._blocks.known.get((step.binding.op, step.binding.api), ()):
                if entry.key.split("/")[2] in ("values", "gradients" if program.wrt else ""):
                    own = traits(Subject(step.binding, self._judge.target), structure)
                    if entry.symptom == "timeout" and entry.covers(own.union(FAILURE_WORDS)):
                        share = 0
                    elif entry.applies_to(self.version) and entry.covers(own | _OF_ORDINARY_VALUES):
                        share = min(share, self._known_share)
        is_kept = self._chance.random() < share
        self._tally.avoided += not is_kept
        return is_kept

    def _count(self, evaluated: Evaluated, verdict: Verdict) -> None:
        tally, program, dtype = self._tally, evaluated.program, evaluated.element_type
        tally.compared += verdict.compared
        tally.unsupported += verdict.unsupported
        tally.undecided += verdict.undecided
        tally.over_cap += verdict.is_over_cap
        tally.unsupported_reason = tally.unsupported_reason or verdict.reason
        if verdict.compared:
            self.identities.add(program.identity)
            tally.structures = len(self.identities)
            tally.dtypes.add(dtype)
            tally.derivatives.update(["reverse"] if program.wrt else [])
            tally.apis.update(f"{x.binding.op}/{x.binding.api}" for x in program.steps)
        if verdict.worst_error:
            worst = max(verdict.worst_error, tally.worst_errors.get(dtype, 0))
            tally.worst_errors[dtype] = float(f"{worst:.3g}")

    def replay_witnesses(self, deadline: float = math.inf) -> None:
        """Those of this property whose apis are all selected."""
        selected = {binding.api for binding in self._blocks.bindings}
        for entry in self._unit.known:
            is_own = entry.key.split("/")[2] == self._unit.prop.name
            for name, text in entry.programs.items() if is_own else ():
                stored = files.decode(text)
                if entry.applies_to(self.version) and selected.issuperset(stored.program.apis):
                    self._replay(entry, name, stored, deadline)

    def _replay(
        self, entry: Known, name: str, stored: files.StoredProgram, deadline: float
    ) -> None:
        evaluated = stored.evaluated(self._judge.target)
        verdict = self._judge.alone(evaluated, self._judge.whole)
        self._count(evaluated, verdict)
        if (failure := verdict.failure) is None:
            self._fixed += [(entry, name)] if verdict.compared and not entry.elusive else []
            return
        failing = Failing(evaluated, failure)
        if failing.key != entry.key:
            self._refiner.refine(failing, MOST_TRIES, deadline)
            return
        self._tally.failed += 1
        self._refiner.add(
            ProgramFailure(
                entry.key, stored.program, failure, {failing.traits}, entry, "", entry.key
            )
        )

    def result(self) -> UnitResult:
        return UnitResult(
            self._unit,
            self.version,
            self._tally,
            [],
            [],
            set(),
            self._fixed,
            self.gpu,
            list(self._refiner.single_calls.values()),
            self.turns,
            list(self._refiner.programs.values()),
        )


def check_programs(
    supervisor: Supervisor, unit: Unit, tell: Callable[[NewFailure], None]
) -> UnitResult:
    def tell_of(found: ProgramFailure | Culprit) -> None:
        if isinstance(found, ProgramFailure):
            tell(NewFailure(unit, search.version, search.gpu, found))
        else:
            own = replace(unit, subject=found.subject)
            tell(NewFailure(own, search.version, search.gpu, found.confirmed))

    # So that the programs do not depend on the baseline, but for those that would hang.
    search = _Search(supervisor, unit, UnitMemory(), (), tell_of, known_share=1)
    for _ in range(math.ceil(unit.budget * unit.rounds / search.pack_cost)):
        if not search.try_pack():
            break
    search.replay_witnesses()
    return search.result()


def hunt_programs(
    supervisor: Supervisor, given: Round, tell: Callable[[Seen], None]
) -> RoundResult:
    """A new finding ends the round, so that it reaches the disk at once."""
    unit, past, latest = given.unit, given.memory, time.monotonic() + given.time_left
    found: list[object] = []

    def tell_of(key: str) -> None:
        tell(Seen(unit, key))

    def note(new: ProgramFailure | Culprit) -> None:
        if (new if isinstance(new, ProgramFailure) else new.confirmed).known_id is None:
            found.append(new)

    search = _Search(supervisor, unit, past, given.had, note, known_share=0.1, on_seen=tell_of)
    began = time.monotonic()
    if not past.has_replayed:
        search.replay_witnesses(latest)
    while search.try_pack(latest) and not found:
        if time.monotonic() > min(began + unit.budget / 1000, latest):
            break
    steering = search.steering
    memory = UnitMemory(
        past.turns + search.turns, True, tried_pairs=steering.tried, found=dict(steering.found)
    )
    # A property that paid in full for its findings would get no further turn in a short hunt.
    seconds = time.monotonic() - began - _UNCHARGED_OF_REFINING * search.refining_seconds
    return RoundResult(search.result(), memory, search.identities, seconds, False)
