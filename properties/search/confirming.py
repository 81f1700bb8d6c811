"""Runs a failing case again in a fresh worker, which tells a steady defect from a flaky one."""

from dataclasses import dataclass, replace

from ..cases.verdicts import FATAL
from ..judging.executor import Executor
from .failures import FailureGroup
from .shrinking import FailingCase

CONFIRMING_RUNS = 5
# These take a whole timeout, or a whole compile, each time.
_ENOUGH_RUNS = {"timeout": 1, "rejects-valid": 2}
_UNEXPLAINED = "No fresh worker repeats it, so this call may be innocent"


@dataclass(frozen=True)
class ConfirmedFailure:
    """A group of failures, and the one case that stands for it."""

    group: FailureGroup
    failing: FailingCase
    # How many confirming runs failed, and how many there were. A known defect gets none.
    failed_runs: int
    runs: int
    # For a hang, the seconds that it outlasted.
    timeout: float | None

    @property
    def key(self) -> str:
        return self.group.key

    @property
    def known_id(self) -> str | None:
        return self.group.known_id

    @property
    def is_stall(self) -> bool:
        """One stall that no fresh worker repeats says more of the machine than of the framework."""
        unrepeated = self.runs > 0 and not self.failed_runs
        return self.timeout is not None and unrepeated and len(self.group.seen) == 1


def unconfirmed(group: FailureGroup, timeout: float) -> ConfirmedFailure:
    is_hang = group.simplest.failure.symptom == "timeout"
    return ConfirmedFailure(group, group.simplest, 0, 0, timeout if is_hang else None)


def confirm(executor: Executor, group: FailureGroup, shrunk: FailingCase) -> ConfirmedFailure:
    """A shrunk case may fail only because of what ran before it. The original then stands."""
    for failing in shrunk, group.simplest:
        failed, runs = (0, 0) if group.known else _repeat(executor, failing)
        if failed:
            break
    if runs and not failed and failing.failure.symptom == "crash":
        message = f"{failing.failure.message}. {_UNEXPLAINED}"
        failing = replace(failing, failure=replace(failing.failure, message=message))
    timeout = executor.supervisor.timeout if failing.failure.symptom == "timeout" else None
    if timeout is not None and failed:
        # It was shrunk with a shorter wait.
        outlasted = replace(failing.failure, message=f"gave no answer in {timeout:g} s")
        failing = replace(failing, failure=outlasted)
    return ConfirmedFailure(group, failing, failed, runs, timeout)


def _repeat(executor: Executor, failing: FailingCase) -> tuple[int, int]:
    symptom = failing.failure.symptom
    failed = runs = 0
    while runs < CONFIRMING_RUNS and not failed == runs == _ENOUGH_RUNS.get(symptom):
        if symptom in FATAL:
            executor.supervisor.refresh()
        failed += failing.prop.judge(executor, failing.case).like(failing.failure) is not None
        runs += 1
    return failed, runs
