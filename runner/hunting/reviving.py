"""Takes up the findings that a stopped hunt had not yet shrunk, confirmed or triaged."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ...adapters.supervision import Supervisor
from ...properties import case_files
from ...properties.bench import Bench, Subject
from ...properties.case_files import StoredCase
from ...properties.search import Unit
from ...properties.shrinking import Witness
from ...properties.sightings import Group, key
from ...properties.versioned import BadFile
from ..crew.station import Job
from .state import Entry


def unfinished(
    entries: Sequence[Entry], units: Sequence[Unit], out: Path, say: Callable[[str], None]
) -> Iterator[tuple[Entry, Job, Unit]]:
    by_place = {(u.subject.op.name, u.subject.binding.api, str(u.subject.target)): u for u in units}
    for entry in entries:
        finding = entry.finding
        unit = by_place.get((finding.op, finding.api, str(finding.target)))
        if unit is None or finding.status == "known" or entry.is_triaged:
            continue
        try:
            stored = case_files.load(out / finding.case)
        except BadFile as error:
            say(f"Leaving {finding.key} as it is: {error}")
            continue
        yield entry, Job(unit.subject.target, _judge_again, (unit.subject, stored, entry)), unit


def _judge_again(
    supervisor: Supervisor, subject: Subject, stored: StoredCase, entry: Entry
) -> Witness | None:
    """None if the case no longer fails so."""
    case, trail = stored.case, entry.trail
    failure = stored.prop.judge(Bench(subject.binding, subject.target, supervisor), case).failure
    if failure is None or key(subject, stored.prop, failure) != entry.finding.key:
        return None
    origin = None if trail is None else trail.origin(case.structure.form)
    return Witness(stored.prop, origin, case, failure)


def as_group(entry: Entry, witness: Witness) -> Group:
    seen = [(witness.case.structure, witness.failure.message)]
    return Group(entry.finding.key, witness, None, seen)
