"""Runs a failing case again in a fresh worker, which tells a steady defect from a flaky one."""

from dataclasses import dataclass

from .bench import Bench
from .shrinking import Witness
from .sightings import Group
from .verdicts import FATAL

CONFIRMING_RUNS = 5
# These take a whole timeout, or a whole compile, each time.
_ENOUGH_RUNS = {"timeout": 2, "rejects-valid": 2}


@dataclass(frozen=True)
class Defect:
    """A group of failures, and the one case that stands for it."""

    group: Group
    witness: Witness
    # How many confirming runs failed, and how many there were. A known defect gets none.
    failed_runs: int
    runs: int
    # For a hang, the seconds that it outlasted.
    timeout: float | None

    @property
    def is_stall(self) -> bool:
        """One stall that no fresh worker repeats says more of the machine than of the framework."""
        unrepeated = self.runs > 0 and not self.failed_runs
        return self.timeout is not None and unrepeated and len(self.group.seen) == 1


def confirm(bench: Bench, group: Group, shrunk: Witness) -> Defect:
    """A shrunk case may fail only because of what ran before it. The original then stands."""
    for witness in shrunk, group.witness:
        failed, runs = (0, 0) if group.known else _repeat(bench, witness)
        if failed:
            break
    timeout = bench.supervisor.timeout if witness.failure.symptom == "timeout" else None
    return Defect(group, witness, failed, runs, timeout)


def _repeat(bench: Bench, witness: Witness) -> tuple[int, int]:
    symptom = witness.failure.symptom
    failed = runs = 0
    while runs < CONFIRMING_RUNS and not failed == runs == _ENOUGH_RUNS.get(symptom):
        if symptom in FATAL:
            bench.supervisor.refresh()
        failure = witness.prop.judge(bench, witness.case).failure
        failed += failure is not None and failure.kind == witness.failure.kind
        runs += 1
    return failed, runs
