"""On resuming, brings a hunt's state up to date with the baseline, the frameworks and the code."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec

from ...adapters.targets import Target
from ...adapters.variables import is_public
from ...adapters.workers.supervision import Supervisor
from ...properties.case_files import preload_digest
from ...properties.search.units import Unit
from ...reports.defects import known_id
from ...reports.outcomes import family
from ..baselines.baseline import Baseline
from ..jobs.pool import JobPool
from ..jobs.process import Job
from ..jobs.scheduling import perform_all
from ..planning.plugins import plugin_digests
from . import resuming
from .state import State, StateFolder
from .state_files import SavedFinding


def code_digest(units: Sequence[Unit]) -> str:
    homes = dict.fromkeys(unit.subject.target.home for unit in units)
    settings = [
        (preload_digest(home.preload), [pair for pair in home.variables if is_public(pair[0])])
        for home in homes
    ]
    return hashlib.sha256(repr((plugin_digests(), settings)).encode()).hexdigest()[:12]


def revise(
    folder: StateFolder,
    state: State,
    units: Sequence[Unit],
    baseline: Baseline,
    pool: JobPool,
    say: Callable[[str], None],
) -> None:
    all_saved = folder.saved_findings()
    recorded = {r.target for r in state.results} | {saved.finding.target for saved in all_saved}
    versions = _versions(pool, units, {family(target) for target in recorded})
    is_upgraded = any(versions.get(family(t), t.version) != t.version for t in recorded)
    if is_upgraded or state.code not in (None, code_digest(units)):
        say("A framework or your own code has changed, so the counts start again.")
        state.results, state.fixed, state.unit_states, state.tried = [], [], {}, b""
        all_saved = _still_failing(folder, all_saved, units, pool, say)
        for finding in (saved.finding for saved in all_saved):
            version = versions.get(family(finding.target), finding.target.version)
            finding.target = msgspec.structs.replace(finding.target, version=version)
    elif state.baseline == baseline.digest:
        return
    state.fixed = []
    for unit_state in state.unit_states.values():
        unit_state.remember(replace(unit_state.recall(), has_replayed=False))
    for saved, unit in resuming.with_units(all_saved, units):
        _match_again(saved, unit, baseline)
    _save(folder, all_saved)


def _version(supervisor: Supervisor, home: Target) -> str:
    supervisor.prepare(home)
    return str(supervisor.facts["version"])


def _versions(pool: JobPool, units: Sequence[Unit], families: set[str]) -> dict[str, str]:
    homes = {(t.name or t.framework): t for t in (unit.subject.target.home for unit in units)}
    jobs = [
        (Job(home, _version, (home,)), name) for name, home in homes.items() if name in families
    ]
    return {finished.note: finished.result() for finished in perform_all(pool, jobs)}


def _still_failing(
    folder: StateFolder,
    all_saved: Sequence[SavedFinding],
    units: Sequence[Unit],
    pool: JobPool,
    say: Callable[[str], None],
) -> list[SavedFinding]:
    """A pass says nothing of a finding that is flaky or not yet confirmed, so those stay."""
    # The hunt meets the known ones again, since it replays their witnesses.
    gone = [saved for saved in all_saved if saved.finding.status == "known"]
    steady = [
        saved
        for saved in all_saved
        if saved.finding.status == "new" and saved.finding.runs and not saved.finding.flaky
    ]
    jobs = [(job, saved) for saved, job, _ in resuming.replays(steady, units, folder.out, say)]
    for finished in perform_all(pool, jobs):
        if finished.result() is None:
            finding = finished.note.finding
            say(f"No longer fails so: {finding.key} on {finding.target}. See {finding.case}")
            gone.append(finished.note)
    for saved in gone:
        folder.forget_finding(saved)
    return [saved for saved in all_saved if saved not in gone]


def _match_again(saved: SavedFinding, unit: Unit, baseline: Baseline) -> None:
    finding = saved.finding
    matches = [
        baseline.known_for(
            unit.subject, finding.target.version, finding.key, frozenset(line.split())
        )
        for line in finding.failing_traits
    ]
    known = matches[0] if matches and all(matches) else None
    finding.status = "known" if known else "new"
    finding.reason, finding.link = (known.reason, known.link) if known else (None, None)
    if known:
        finding.defect, finding.severity = known.defect, known.severity


def _save(folder: StateFolder, all_saved: Sequence[SavedFinding]) -> None:
    """Two findings of one key may now have one status. The confirmed one then stands for both."""
    kept: dict[object, SavedFinding] = {}
    for saved in sorted(all_saved, key=lambda saved: not saved.finding.runs):
        finding = saved.finding
        first = kept.setdefault((finding.key, str(finding.target), known_id(finding)), saved)
        if first is not saved:
            first.finding.failing_traits = sorted(
                {*first.finding.failing_traits, *finding.failing_traits}
            )
            first.finding.failing_structures += finding.failing_structures
        folder.save_finding(first)
        if first is not saved:
            folder.forget_finding(saved)
