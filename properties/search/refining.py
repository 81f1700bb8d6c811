"""What becomes of a new failure: it is shrunk, confirmed, and then tried in other settings."""

import math
import time
from collections.abc import Sequence
from functools import partial

from ..cases.case import Structure
from ..cases.traits import failure_traits
from .confirming import ConfirmedFailure, confirm
from .experiments import Experiments
from .failures import FailureGroup
from .shrinking import FailingCase, Shrinker
from .trials import Trials
from .units import Unit

_LEAST_SHRINK_TRIES = 6


def refine(
    trials: Trials,
    unit: Unit,
    groups: Sequence[FailureGroup],
    budget: float,
    seconds: float = math.inf,
) -> list[ConfirmedFailure]:
    """Each group gets the budget for shrinking, and again for its scope. A known one gets none."""
    executor, deadline = trials.executor, time.monotonic() + seconds
    shrunk = [
        group.simplest if group.known else _shrink(trials, group, budget, unit.seed, deadline)
        for group in groups
    ]
    executor.supervisor.patience = math.inf
    if any(not group.known for group in groups):
        executor.supervisor.refresh()
    confirmed = [confirm(executor, *pair) for pair in zip(groups, shrunk, strict=True)]
    for failure in confirmed:
        # What comes and goes would make each experiment a matter of luck.
        if failure.runs and failure.failed_runs == failure.runs:
            _find_scope(trials, unit, failure, budget, time.monotonic() + seconds / 2)
    return confirmed


def _shrink(
    trials: Trials, group: FailureGroup, budget: float, seed: int, deadline: float
) -> FailingCase:
    failing, executor = group.simplest, trials.executor
    if failing.failure.symptom == "timeout":
        trials.expect_hangs()
    least = _LEAST_SHRINK_TRIES * failing.prop.cost(executor, failing.case.structure)
    shrinker = Shrinker(
        executor,
        failing,
        partial(trials.fill, failing.prop, seed=seed),
        max(budget, least),
        # Or a new defect could shrink into a known one.
        lambda smaller: trials.failures.entry_for(smaller) is None,
        deadline,
    )
    smallest = shrinker.shrink()
    # The shrinker's tries differ in one trait at a time, which shows the traits that matter.
    if failing.prop is trials.prop and not group.depends_on_values:
        _add_evidence(trials, group, shrinker.failed, shrinker.passed)
    return smallest


def _find_scope(
    trials: Trials, unit: Unit, confirmed: ConfirmedFailure, budget: float, deadline: float
) -> None:
    group, failing = confirmed.group, confirmed.failing
    experiments = Experiments(trials.executor, failing, unit.seed, budget, deadline)
    group.also_fails = experiments.in_other_modes_and_apis(unit.modes)
    if failing.prop is trials.prop:
        experiments.in_other_types_and_shapes()
        new = [other for other in experiments.failed if trials.failures.entry_for(other) is None]
        _add_evidence(trials, group, new, experiments.passed)
    if failing.case.structure.neighbour is not None or failing.failure.symptom == "stray-write":
        # The experiments may have corrupted the worker.
        trials.executor.supervisor.refresh()


def _add_evidence(
    trials: Trials, group: FailureGroup, failed: Sequence[FailingCase], passed: Sequence[Structure]
) -> None:
    group.traits.update(failure_traits(trials.executor, x.case, x.failure) for x in failed)
    trials.failures.passed += passed
