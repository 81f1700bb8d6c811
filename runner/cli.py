"""The command line. Commands import their work when they run, so that --help answers at once."""

import contextlib
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .errors import INTERRUPTED, Misuse
from .streams import ignore_closed_pipes
from .tuning import collect_garbage_seldom

if TYPE_CHECKING:
    from .planning.settings import Settings

# A hunt's time includes the imports.
_BEGAN = time.monotonic()


def _settings(**options: Any) -> "Settings":
    from .planning.settings import load_settings

    settings = load_settings(**options)
    if settings.source is not None:
        click.echo(f"Configuration: {settings.source}", err=True)
    return settings


class _Reporting(click.Command):
    """A command that writes reports. Whatever stops it, no earlier verdict passes for its own."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except click.UsageError:
            lenient = click.Context(self, resilient_parsing=True, ignore_unknown_options=True)
            super().parse_args(lenient, args)
            with contextlib.suppress(Misuse):
                self._withdraw(lenient.params)
            raise

    def invoke(self, ctx: click.Context) -> Any:
        self._withdraw(ctx.params)
        return super().invoke(ctx)

    def _withdraw(self, options: dict[str, Any]) -> None:
        from .output.folder import withdraw_verdict
        from .planning.settings import out_folder

        folder = out_folder(options.get("out"))
        shards = {path.parent.resolve() for path in options.get("reports") or ()}
        if folder.resolve() not in shards:
            withdraw_verdict(folder, str(self.name))


def _options(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def apply(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


_selection = _options(
    click.option(
        "--target",
        "targets",
        multiple=True,
        metavar="T",
        help="FRAMEWORK[:MODE][@DEVICE], such as jax:jit or torch@gpu:1. Repeatable.",
    ),
    click.option("--op", "ops", multiple=True, metavar="NAME", help="An op. Repeatable."),
    click.option(
        "--api",
        "apis",
        multiple=True,
        metavar="GLOB",
        help="Apis, such as 'tf.linalg.*'. Repeatable.",
    ),
)
_preload = click.option(
    "--preload",
    metavar="FILE",
    help="A Python file that each worker runs before it imports the framework.",
)
_environment = _options(
    click.option(
        "--python", metavar="PATH", help="The interpreter of an environment that has the framework."
    ),
    _preload,
)
_case = _options(
    click.argument("case", type=click.Path(path_type=Path), metavar="CASE.json"),
    click.option(
        "--target", metavar="T", help="Another mode, device or framework than the case's own."
    ),
)


def _seconds(text: str) -> float:
    # Not click.FloatRange, which lets NaN through.
    if not float(text) > 0:
        raise ValueError(f"{text} is not a positive number of seconds")
    return float(text)


_timeout = click.option(
    "--timeout",
    type=_seconds,
    metavar="SECONDS",
    help="The limit for one case. [default: 60]",
)
_running = _options(
    click.option(
        "--programs/--no-programs",
        default=None,
        help="Judge programs of several calls, made of the selected apis. [default: single calls]",
    ),
    click.option(
        "--property",
        "properties",
        multiple=True,
        metavar="P",
        help="values, rejection, shapes, gradients or memory. Repeatable.",
    ),
    click.option(
        "--out",
        metavar="DIR",
        help="Where the reports, cases and repro scripts go. [default: opconform-out]",
    ),
    click.option(
        "--jobs",
        type=click.IntRange(1),
        metavar="N",
        help="Workers side by side. [default: the cores, up to 4]",
    ),
    click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run on a trusted Dask cluster, with a job for each of its threads.",
    ),
    _timeout,
    click.option(
        "--max-memory", metavar="SIZE", help="The cap for each worker. [default: 2 GB of growth]"
    ),
    _environment,
    click.option(
        "--baseline",
        metavar="FILE|builtin|none",
        help="Known defects, which do not fail the run. [default: none]",
    ),
    click.option(
        "--strict/--no-strict",
        default=None,
        help="Also fail when a known defect is fixed. [default: for a baseline of your own]",
    ),
    click.option(
        "--tf32/--no-tf32",
        default=None,
        help="Let GPUs multiply float32 as TF32, and judge by its bound. [default: full float32]",
    ),
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="opconform")
def main_group() -> None:
    """Compare TensorFlow, PyTorch and JAX with pure NumPy references of tensor ops.

    \b
    Exit status: 0 nothing new, 1 a new defect, lost coverage or a fixed witness,
    2 wrong usage, 3 the run cannot be trusted, 130 interrupted.
    """


@main_group.command(cls=_Reporting)
@_selection
@_running
@click.option("--profile", metavar="quick|ci|deep", help="The budget of work. [default: quick]")
@click.option(
    "--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="Varies the values. [default: 0]"
)
@click.option(
    "--rounds",
    type=click.IntRange(1),
    metavar="N",
    help="Give each structure the values of N seeds in a row. [default: 1]",
)
@click.option("--shard", metavar="I/N", help="Run part I of N, counted from 1, for `merge`.")
def check(**options: Any) -> int:
    """Run generated cases, and report what is wrong.

    With no --target, every installed framework runs on the CPU. Options can also stand under
    [tool.opconform] in pyproject.toml.
    """
    from .commands import check

    return check.check(_settings(**options))


@main_group.command(cls=_Reporting)
@click.option("--time", metavar="30s|10m|8h", help="How long to hunt. Required.")
@click.option("--resume", is_flag=True, help="Go on with the hunt in --out, for another --time.")
@_selection
@_running
@click.option(
    "--seed",
    type=click.IntRange(0, 2**63 - 1),
    metavar="N",
    help="Chooses the structures and values. [default: a new one each time]",
)
def hunt(resume: bool, **options: Any) -> int:
    """Search fresh cases in every mode until the time is up.

    Each finding is written when it is found, and then shrunk, confirmed, and put to the other
    frameworks and modes.
    """
    from .commands import hunt
    from .planning.settings import chosen_options

    return hunt.hunt(_settings(**options), chosen_options(options), resume, _BEGAN)


@main_group.command(cls=_Reporting)
@click.argument(
    "reports", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="REPORT.json..."
)
@click.option("--out", metavar="DIR", help="Where the whole goes. [default: opconform-out]")
def merge(reports: tuple[Path, ...], out: str | None) -> int:
    """Join the reports of `check --shard`. Exits as the whole run would have."""
    from .commands import merge

    return merge.merge(reports, _settings(out=out).out_folder)


@main_group.command()
@_case
@_timeout
@_environment
def replay(case: Path, target: str | None, timeout: float | None, **options: Any) -> int:
    """Run one case file. Exits 1 while it fails, and 0 when it passes."""
    from .commands.replay import Replay

    return Replay(case, target, _settings(**options).overriding_targets(**options), timeout).run()


@main_group.command()
@_case
@click.option(
    "--versions",
    required=True,
    metavar="SPEC",
    help="The releases: '>=0.4.20,<0.9', 0.4.20..0.8.2, or a list with commas.",
)
@click.option("--dry-run", is_flag=True, help="Only say what would be downloaded.")
@_timeout
@_preload
def bisect(
    case: Path,
    target: str | None,
    versions: str,
    dry_run: bool,
    timeout: float | None,
    preload: str | None,
) -> int:
    """Name the release that broke or fixed a case. Exits 1 if the range's ends agree.

    It installs releases with uv, each in an environment that it keeps for later runs.
    """
    from .commands import bisect
    from .commands.replay import Replay

    settings = _settings(preload=preload).overriding_targets(preload=preload)
    return bisect.bisect(Replay(case, target, settings, timeout), versions, dry_run)


@main_group.group()
def baseline() -> None:
    """Keep the file of known defects."""


@baseline.command()
@click.argument(
    "reports", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="REPORT.json..."
)
@click.option("--baseline", metavar="FILE", help="The file to create or update.")
def update(reports: tuple[Path, ...], baseline: str | None) -> None:
    """Add the reports' defects to a baseline, drop what is fixed, and record the coverage."""
    from .commands import update_baseline

    update_baseline.update(reports, _settings(baseline=baseline).baseline)


@main_group.command()
@click.argument("old", type=click.Path(path_type=Path), metavar="OLD.json")
@click.argument("new", type=click.Path(path_type=Path), metavar="NEW.json")
def diff(old: Path, new: Path) -> int:
    """Show what is new, fixed and no longer covered between two runs. Exits 1 on a regression."""
    from .commands import diff

    return diff.diff(old, new)


@main_group.command()
@click.argument("op")
@click.argument("arguments", nargs=-1, metavar="SHAPE... [NAME=JSON]...")
def infer(op: str, arguments: tuple[str, ...]) -> int:
    """Apply an op's shape rule, as in: infer matrix_diag 'f32[?,3]' k=1

    Exits 1 when no filling-in of the unknown sizes makes the call valid.
    """
    from .commands import infer

    _settings()
    return infer.infer(op, arguments)


@main_group.command("list")
@_selection
@click.option(
    "--domains", is_flag=True, help="Also show which calls each api is not given, and why."
)
@click.option(
    "--json", "as_json", is_flag=True, help="Print only an array, with an object for each api."
)
def list_catalogue(domains: bool, as_json: bool, **selected: Any) -> None:
    """Show the ops, their apis and argument forms, and the coverage."""
    from .commands import list_apis

    # A plug-in may print as it loads.
    with contextlib.redirect_stdout(sys.stderr):
        settings = _settings(**selected)
    list_apis.list_apis(settings, domains, as_json)


@main_group.command()
@_environment
def doctor(**options: Any) -> int:
    """Show the frameworks, versions and devices that workers can use."""
    from .commands import doctor
    from .planning.environments import environment_for

    return doctor.doctor(environment_for(_settings(**options)))


def _run() -> int:
    try:
        return main_group.main(standalone_mode=False) or 0
    except click.Abort:
        click.echo("Interrupted.", err=True)
        return INTERRUPTED
    except click.ClickException as error:
        problem = error
    except Exception as error:
        from .faults import explained

        problem = explained(error)
    problem.show()
    return problem.exit_code


def main() -> None:
    # CI servers cancel a job with SIGTERM, and a shell starts background jobs deaf to SIGINT.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.default_int_handler)
    ignore_closed_pipes()
    collect_garbage_seldom()
    sys.exit(_run())
