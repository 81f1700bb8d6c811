"""Sets a hunt up, keeps its files current, and concludes it."""

import secrets
import sys
import time
from collections.abc import Collection, Sequence
from datetime import timedelta

import click
import msgspec

from ...adapters.targets import Target, parse_target, target_text
from ...properties.search import Unit
from ...reports import outcomes
from ...reports.record import HUNT
from .. import baseline, output
from ..crew.dispatch import assemble
from ..crew.station import Limits
from ..demands import demands, target_order, unmet
from ..environments import environment_for
from ..errors import CLEAN, FINDINGS, Misuse, Untrusted
from ..planning import plan_hunt
from ..progress import RunProgress, status
from ..recording import empty_report, put_in_order
from ..settings import Settings, target_name
from . import reviving
from .casebook import Casebook
from .chase import Chase
from .laps import Circuit, circuits, make_arm
from .quarry import Quarry
from .state import State, StateFolder
from .triage import Triage
from .tried import Tried

MEMORY_CAP = 2 * 2**30
_SAVE_SECONDS = 10
# Writing the reports of a wide hunt takes a while, so it gets only this share of the time.
_SAVING_SHARE, _SHARE_WITH_NEWS = 0.02, 0.2


def hunt(settings: Settings, given: Collection[str], resume: bool, began: float) -> int:
    """`given` names the options of the command line, and `began` is the clock at its start."""
    if settings.seconds is None:
        raise Misuse("say how long to hunt, as in --time 10m")
    folder = StateFolder(settings.out_folder)
    if resume:
        settings = folder.load().quarry.restored(settings, given)
    elif not settings.seed and "seed" not in given:
        # Or every night's hunt would try the same cases.
        settings = msgspec.structs.replace(settings, seed=secrets.randbits(32))
    units = plan_hunt(settings, baseline.load(settings.baseline))
    output.require_writable(folder.out)
    with folder.held():
        quarry = Quarry.of(settings)
        state = folder.load() if resume else State(quarry=quarry)
        state.quarry = quarry
        if not resume and (kept := folder.set_aside()):
            click.echo(f"The state of the last hunt here is kept in {kept}.", err=True)
        return _Hunt(settings, units, folder, state, began).run()


def _homes(settings: Settings, units: Sequence[Unit]) -> list[Target]:
    """The selected ones, and then any other framework that is installed, for triage."""
    homes = list(dict.fromkeys(unit.subject.target.home for unit in units))
    environment, selected = environment_for(settings), {home.framework for home in homes}
    return homes + [environment.target(n) for n in environment.frameworks if n not in selected]


class _Hunt:
    def __init__(
        self,
        settings: Settings,
        units: Sequence[Unit],
        folder: StateFolder,
        state: State,
        began: float,
    ) -> None:
        assert settings.seconds is not None
        self._settings, self._units, self._folder, self._state = settings, units, folder, state
        self._span = began, began + settings.seconds
        self._earlier_seconds, self._wanted = state.seconds, demands(units)
        self._report = empty_report(settings, ["opconform", *sys.argv[1:]])
        self._report.profile = HUNT
        self._casebook = Casebook(folder, state, settings.timeout)
        self._tried = Tried(state.tried)
        self._circuits: dict[Target, Circuit] = {}
        self._saved, self._saving_seconds, self._has_news = began, 0.0, False

    def run(self) -> int:
        report, idle = self._report, list[str]()
        self._folder.open()
        try:
            self._save()
            faults = self._chase()
            self._casebook.fill_in(report)
            idle = unmet(report, self._wanted) or self._idle_modes()
            report.complete = not idle and not faults
        except OSError as error:
            raise self._unwritable(error) from None
        finally:
            self._conclude()
        if faults:
            raise Untrusted(f"parts of the hunt were given up. The first: {faults[0].message}")
        if idle:
            raise Untrusted(f"nothing was compared on {', '.join(idle)}")
        return FINDINGS if report.fails else CLEAN

    def _idle_modes(self) -> list[str]:
        """A hunt is not green while a mode that was asked for by name has compared nothing."""
        settings, named = self._settings, set()
        for text in settings.targets:
            _, mode, device = parse_target(settings.spelled_out(text))
            named.add(mode and target_text(target_name(text), mode, device))
        busy = {str(entry.target) for entry in outcomes.judged(self._report)}
        idle = [name for name in target_order(self._wanted) if name in named - busy]
        return [] if self._report.fails else idle

    def _chase(self) -> list[click.ClickException]:
        settings, units, (began, end) = self._settings, self._units, self._span
        limits = Limits(settings.timeout, settings.memory_cap or MEMORY_CAP)
        triage = Triage(_homes(settings, units), {unit.subject.target for unit in units})
        arms = [make_arm(unit, self._state.standings) for unit in units]
        earlier = sum(result.compared for result in self._report.results)
        with (
            assemble(settings.jobs, settings.scheduler, limits) as crew,
            RunProgress(end - began) as progress,
        ):
            self._circuits = circuits(arms, (end - began) * len(crew), self._state.laps)
            chase = Chase(
                crew, self._circuits, self._casebook, triage, self._tried, self._span, progress.say
            )
            entries = list(self._casebook.entries.values())
            for work in reviving.unfinished(entries, units, self._folder.out, progress.say):
                chase.revive(*work)
            shown = began
            while chase.step():
                if (now := time.monotonic()) - shown > 0.25:
                    shown = now
                    self._keep_current(now)
                    progress.reach(now - began, self._status(now, earlier))
        unreached = sum(
            not (arm.standing.experience.has_replayed or arm.is_retired) for arm in arms
        )
        if unreached:
            click.echo(
                f"The time did not reach {unreached:,} of the {len(arms):,} combinations of api, "
                "target and property. --resume goes on.",
                err=True,
            )
        return chase.faults

    def _status(self, now: float, earlier: int) -> str:
        compared = sum(result.compared for result in self._report.results) - earlier
        left = timedelta(seconds=round(max(self._span[1] - now, 0)))
        return (
            f"{status(self._report)}; {compared / (now - self._span[0]):,.0f} a second, {left} left"
        )

    def _keep_current(self, now: float) -> None:
        before = [(f.case, f.runs) for f in self._report.findings if f.status == "new"]
        self._casebook.fill_in(self._report)
        after = [(f.case, f.runs) for f in self._report.findings if f.status == "new"]
        self._has_news |= sorted(before) != sorted(after)
        pause = max(_SAVE_SECONDS, self._saving_seconds / _SAVING_SHARE)
        if self._has_news:
            pause = self._saving_seconds / _SHARE_WITH_NEWS
        if now - self._saved > pause:
            self._save()

    def _save(self) -> None:
        began = time.monotonic()
        self._save_state()
        output.write_report(self._folder.out, self._report)
        self._saved, self._has_news = time.monotonic(), False
        self._saving_seconds = self._saved - began

    def _save_state(self) -> None:
        report, state = self._report, self._state
        self._casebook.fill_in(report)
        put_in_order(report, target_order(self._wanted))
        spent = time.monotonic() - self._span[0]
        report.seconds = state.seconds = round(self._earlier_seconds + spent, 1)
        state.laps |= {str(home): circuit.laps for home, circuit in self._circuits.items()}
        state.tried = self._tried.to_bytes()
        self._casebook.save_findings()
        self._folder.save(state)

    def _conclude(self) -> None:
        self._folder.give_up_reserve()
        try:
            self._save_state()
            output.write_report(self._folder.out, self._report)
        except OSError as error:
            raise self._unwritable(error) from None
        finally:
            # Even if no file could be written.
            output.show(self._folder.out, self._report)

    def _unwritable(self, error: OSError) -> Untrusted:
        return Untrusted(f"{error}. What was found is in {self._folder.out}; go on with --resume")
