"""Says what it will download, runs the case on release after release, and names the change."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

import click

from ...adapters.supervision import Supervisor, WorkerError
from ...properties.bench import Bench
from ...properties.sightings import key
from ...properties.verdicts import one_line
from ...reports.plain_text import counted, printable_line
from ..errors import CLEAN, FINDINGS, Misuse, Untrusted
from ..replay import Replay
from . import index
from .halving import Bracket, narrow
from .index import Release
from .shelf import Shelf, Uninstallable

_SIZES = {
    "jax": "about 150 MB",
    "tensorflow-cpu": "about 350 MB",
    "torch": "about 3 GB from PyPI on Linux. For the CPU builds, of about 250 MB, set "
    "UV_DEFAULT_INDEX=https://download.pytorch.org/whl/cpu",
}


def bisect(replay: Replay, versions: str, is_dry: bool) -> int:
    wanted, target = index.parse_range(versions), replay.target
    if target.backend.adapter_source is not None:
        raise Misuse(f"bisect installs TensorFlow, PyTorch or JAX, and not {target.framework}")
    shelf = Shelf(target)
    releases = index.releases(shelf.package, wanted)
    if len(releases) < 2:
        found = counted(len(releases), "release")
        raise Misuse(f"--versions {versions} holds {found} of {shelf.package}, and needs two")
    _announce(shelf, releases, target.device)
    if is_dry:
        return CLEAN
    skipped: list[Release] = []

    def passes(position: int) -> bool | None:
        verdict, text = _try(replay, shelf, releases[position])
        click.echo(printable_line(f"{shelf.package} {releases[position]}: {text}"))
        skipped.extend([releases[position]] * (verdict is None))
        return verdict

    bracket = narrow(len(releases), passes)
    if skipped:
        click.echo(f"Skipped: {_listed(sorted(skipped, key=lambda release: release.version))}")
    if bracket is None:
        raise Untrusted("the case could not be judged on two releases")
    click.echo(conclusion(target.framework, releases, bracket))
    return FINDINGS if bracket.passes_before == bracket.passes_after else CLEAN


def _listed(releases: Sequence[Release]) -> str:
    return ", ".join(map(str, releases))


def _announce(shelf: Shelf, releases: Sequence[Release], device: str) -> None:
    absent = [release for release in releases if not shelf.has(release)]
    most = min(2 + math.ceil(math.log2(len(releases) - 1)), len(absent))
    click.echo(f"{len(releases)} releases of {shelf.package}: {_listed(releases)}")
    if not absent:
        click.echo(f"Nothing to download: all are in {shelf.folder}.")
        return
    size = _SIZES.get(shelf.package, "about 1 GB") if device.startswith("cpu") else "about 3 GB"
    click.echo(
        f"Will download up to {most} of them, and one more for each that is skipped, with their "
        f"dependencies, from {index.public_index_url()} into {shelf.folder}. Each is {size}."
    )


def _try(replay: Replay, shelf: Shelf, release: Release) -> tuple[bool | None, str]:
    """Whether the case passes, or None if that is unknown; and the same in words."""
    if not shelf.has(release):
        click.echo(f"Installing {' '.join(shelf.requirements(release))}", err=True)
    try:
        target = replace(replay.target, python=str(shelf.python(release)))
        with closing(Supervisor(replay.timeout)) as supervisor:
            benches = [Bench(subject.binding, target, supervisor) for subject, _ in replay.spelled]
            cases = (case for _, case in replay.spelled)
            verdicts = list(map(replay.judge, benches, cases))
    except (Uninstallable, WorkerError) as error:
        return None, f"skipped, since {one_line(str(error))}"
    for bench, verdict in zip(benches, verdicts, strict=True):
        if failure := verdict.failure:
            return False, f"fails, as {key(bench, replay.stored.prop, failure)}: {failure.message}"
    if any(verdict.compared for verdict in verdicts):
        return True, "passes"
    state = "unsupported" if any(verdict.unsupported for verdict in verdicts) else "undecided"
    return None, f"skipped, since the case is {state} there"


def conclusion(framework: str, releases: Sequence[Release], bracket: Bracket) -> str:
    before, after = releases[bracket.before], releases[bracket.after]
    state = "passes" if bracket.passes_before else "fails"
    if bracket.passes_before == bracket.passes_after:
        return f"No change: the case {state} on both {framework} {before} and {after}."
    change = "Broken" if bracket.passes_before else "Fixed"
    between = releases[bracket.before + 1 : bracket.after]
    doubt = f", or in one that was skipped: {_listed(between)}" * bool(between)
    return f"{change} in {framework} {after}{doubt}. The case still {state} on {before}."
