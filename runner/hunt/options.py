"""The options that a hunt keeps, so that `--resume` need not repeat them."""

import os
import shlex
from collections.abc import Callable, Collection
from typing import Any

import msgspec

from ...adapters.targets import is_namespace
from ...reports.plain_text import printable_line
from ..errors import Misuse
from ..planning.settings import Settings, option_name, target_name

# The others decide what a hunt tries and what it counts as new.
_MAY_CHANGE = ("timeout", "max_memory", "strict")
# The state may come from elsewhere, so it never chooses what is run.
_RUN_AS_CODE = ("python", "preload")


class HuntOptions(msgspec.Struct):
    """Files are named from the output folder, so a hunt resumes from any working folder."""

    targets: list[str]
    ops: list[str]
    apis: list[str]
    properties: list[str]
    seed: int
    baseline: str
    python: str | None
    preload: str | None
    tf32: bool
    # None for no limit, since JSON has no infinity.
    timeout: float | None
    max_memory: str | None
    strict: bool
    programs: bool = False

    @classmethod
    def of(cls, settings: Settings) -> "HuntOptions":
        options = {name: getattr(settings, name) for name in cls.__struct_fields__}
        if os.sep in (settings.python or ""):
            options["python"] = os.path.abspath(os.path.expanduser(options["python"]))
        _move_files(options, lambda path: os.path.relpath(path, settings.out))
        options["timeout"] = None if settings.timeout == float("inf") else settings.timeout
        options["strict"] = settings.is_strict
        return msgspec.convert(options, cls)

    def restored(self, settings: Settings, given: Collection[str]) -> Settings:
        """`given` names the options of the command line."""
        before, now = msgspec.structs.asdict(self), msgspec.structs.asdict(HuntOptions.of(settings))
        changed = [name for name in before if name in given and now[name] != before[name]]
        _move_files(before, lambda path: os.path.relpath(os.path.join(settings.out, path)))
        before["timeout"] = self.timeout or float("inf")
        for name in changed:
            if name not in _MAY_CHANGE:
                raise Misuse(
                    f"the hunt in {settings.out} had another --{option_name(name)}: "
                    f"{before[name]}. Leave the option out to resume it, or choose another --out"
                )
            del before[name]
        for name in _RUN_AS_CODE:
            if now[name] != getattr(self, name):
                needed = f"--{name} {shlex.quote(before[name])}" if before[name] else f"no --{name}"
                raise Misuse(
                    printable_line(
                        f"the hunt in {settings.out} had {needed}. To resume it, name the same on "
                        "the command line or in the configuration, if you trust it"
                    )
                )
            del before[name]
        for target in self.targets:
            if is_namespace(target_name(target)) and target not in settings.targets:
                needed = f"--target {shlex.quote(target)}"
                raise Misuse(printable_line(f"to resume the hunt in {settings.out}, pass {needed}"))
        # The selection was accepted when the hunt began.
        return settings.changed(**before, narrowed=["targets", "ops", "apis"])


def _move_files(options: dict[str, Any], moved: Callable[[str], str]) -> None:
    if options["preload"]:
        options["preload"] = moved(options["preload"])
    if options["baseline"] not in ("none", "builtin"):
        options["baseline"] = moved(options["baseline"])
