"""Says what it will download, runs the case on release after release, and names the change."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

import click
from packaging.version import Version

from ...adapters import targets
from ...adapters.devices import is_gpu
from ...adapters.targets import is_namespace
from ...adapters.workers.supervision import Supervisor, WorkerError
from ...properties.cases.verdicts import one_line
from ...reports.plain_text import counted, printable_line
from ..bisect import index
from ..bisect.environments import ReleaseCache, Uninstallable
from ..bisect.halving import Bracket, narrow
from ..bisect.index import Release
from ..errors import CLEAN, FINDINGS, Misuse, Untrusted
from .replay import Replay

# On disk, with the dependencies.
_SIZES = {
    "jax": "about 600 MB",
    "torch": "several GB from PyPI on Linux. For the CPU builds, of about 1 GB, set "
    "UV_INDEX=https://download.pytorch.org/whl/cpu",
}
# One defect may show as either, by the size of an error or by what lies out of bounds.
_KIN = ({"wrong-values", "imprecise"}, {"crash", "accepts-invalid"})


def bisect(replay: Replay, versions: str, is_dry: bool) -> int:
    wanted, target = index.parse_range(versions), replay.target
    if target.backend.adapter_source is not None or is_namespace(target.framework):
        raise Misuse(f"bisect installs TensorFlow, PyTorch or JAX, and not {target.framework}")
    installed = ReleaseCache(target)
    offered = index.releases(installed.package)
    releases = index.chosen(offered, wanted)
    if len(releases) < 2:
        found = counted(len(releases), "release")
        raise Misuse(f"--versions {versions} holds {found} of {installed.package}, and needs two")
    if is_dry and (absent := [release for release in releases if release not in offered]):
        raise Misuse(f"{index.public_urls()} has no {installed.package} {_listed(absent)}")
    _announce(installed, releases, target.device)
    if is_dry:
        return CLEAN
    skipped: list[Release] = []
    said: list[str] = []

    def passes(position: int) -> bool | None:
        verdict, text = _try(replay, installed, releases[position])
        said.append(text)
        _stop_if_hopeless(said)
        click.echo(printable_line(f"{installed.package} {releases[position]}: {text}"))
        if verdict is None:
            skipped.append(releases[position])
        return verdict

    bracket = narrow(len(releases), passes)
    if skipped:
        click.echo(f"Skipped: {_listed(sorted(skipped, key=lambda release: release.version))}")
    if bracket is None:
        raise Untrusted("the case could not be judged on two releases")
    click.echo(conclusion(target.framework, releases, bracket, offered))
    return FINDINGS if bracket.passes_before == bracket.passes_after else CLEAN


def _stop_if_hopeless(said: Sequence[str]) -> None:
    """A fault of this machine or of the preload would have every release downloaded in vain."""
    is_local = any(words in said[-1] for words in ("--preload", "there is no device"))
    if "No space left" in said[-1] or (is_local and len(said) >= 3 and len({*said}) == 1):
        raise Untrusted(said[-1].removeprefix("skipped, since "))


def _listed(releases: Sequence[Release]) -> str:
    return ", ".join(map(str, releases))


def _announce(installed: ReleaseCache, releases: Sequence[Release], device: str) -> None:
    absent = [release for release in releases if not installed.has(release)]
    most = min(2 + math.ceil(math.log2(len(releases) - 1)), len(absent))
    click.echo(f"{len(releases)} releases of {installed.package}: {_listed(releases)}")
    if not absent:
        click.echo(f"Nothing to download: all are in {installed.folder}.")
        return
    size = "several GB" if is_gpu(device) else _SIZES.get(installed.package, "up to 2 GB")
    click.echo(
        f"Will download up to {most} of them, and one more for each that is skipped, with their "
        f"dependencies, from {index.public_urls()} into {installed.folder}. On disk, each takes "
        f"{size}."
    )


def _try(replay: Replay, installed: ReleaseCache, release: Release) -> tuple[bool | None, str]:
    """Whether the case passes, or None if that is unknown; and the same in words."""
    if not installed.has(release):
        click.echo(f"Installing {' '.join(installed.requirements(release))}", err=True)
    try:
        target = replace(replay.target, python=str(installed.python(release)))
        with closing(Supervisor(replay.timeout)) as supervisor:
            results = replay.judge(target, supervisor)
            loaded = supervisor.facts["version"]
    except (Uninstallable, WorkerError) as error:
        return None, f"skipped, since {one_line(str(error))}"
    if Version(targets.release(loaded)) != Version(release.version.base_version):
        return None, f"skipped, since the worker imported {loaded}; is PYTHONPATH set?"
    verdicts = [result.verdict for result in results]
    for result in results:
        if failure := result.verdict.failure:
            how = f"as {result.key}: {failure.message}"
            if _is_another_defect(replay, failure.symptom):
                return None, f"skipped, since it fails in another way, {how}"
            return False, f"fails, {how}"
    if any(verdict.compared for verdict in verdicts):
        return True, "passes"
    state = "unsupported" if any(verdict.unsupported for verdict in verdicts) else "undecided"
    return None, f"skipped, since the case is {state} there"


def _is_another_defect(replay: Replay, symptom: str) -> bool:
    stored = replay.stored
    if replay.target.framework != stored.target.framework:
        return False
    return symptom != stored.symptom and not any({symptom, stored.symptom} <= kin for kin in _KIN)


def conclusion(
    framework: str, releases: Sequence[Release], bracket: Bracket, offered: Sequence[Release] = ()
) -> str:
    before, after = releases[bracket.before], releases[bracket.after]
    state = "passes" if bracket.passes_before else "fails"
    between = releases[bracket.before + 1 : bracket.after]
    if bracket.passes_before == bracket.passes_after:
        untried = " The releases between them were not tried." if between else ""
        return f"No change: the case {state} on both {framework} {before} and {after}.{untried}"
    unlisted = [
        release
        for release in offered
        if before.version < release.version < after.version
        and not (release in between or release.version.is_prerelease or release.is_yanked)
    ]
    doubt = f", or in one that was skipped: {_listed(between)}" if between else ""
    if unlisted:
        doubt += f", or in one that --versions left out: {_listed(unlisted)}"
    change = "Broken" if bracket.passes_before else "Fixed"
    return f"{change} in {framework} {after}{doubt}. The case still {state} on {before}."
