"""The options of a run: the command line's, over those of [tool.opconform] in pyproject.toml."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ...adapters import declarations
from ...adapters.targets import BACKENDS, is_namespace, parse_target, require_known
from ...adapters.workers.supervision import DEFAULT_TIMEOUT
from ...properties.judging.registry import PROPERTIES
from ...reference.catalogue import CATALOGUE
from ..errors import Misuse
from . import quantities
from .configuration import Configuration, find_configuration
from .plugins import load_plugin
from .profiles import PROFILES

Text = Annotated[str, msgspec.Meta(pattern=r"^[^\x00]+$")]
Count = Annotated[int, msgspec.Meta(ge=1)]


class NamedTarget(msgspec.Struct, forbid_unknown_fields=True):
    target: Text
    python: Text | None = None
    preload: Text | None = None
    tf32: bool | None = None
    env: dict[
        Annotated[str, msgspec.Meta(pattern=r"^[^=\x00]+$")],
        Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*$")],
    ] = {}


_REPEATABLE = {"targets": "target", "ops": "op", "apis": "api", "properties": "property"}
_IN_THE_FILE = {**_REPEATABLE, "named": "targets", "max_memory": "max-memory"}


class Settings(msgspec.Struct, forbid_unknown_fields=True, rename=_IN_THE_FILE):
    """In the file, each has the name of its option."""

    targets: list[Text] = []
    ops: list[Text] = []
    apis: list[Text] = []
    properties: list[Text] = []
    programs: bool = False
    profile: str = "quick"
    out: Text = "opconform-out"
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)] = 0
    rounds: Count = 1
    jobs: Count = min(os.cpu_count() or 1, 4)
    timeout: Annotated[float, msgspec.Meta(gt=0)] = DEFAULT_TIMEOUT
    python: Text | None = None
    preload: Text | None = None
    baseline: Text = "none"
    strict: bool | None = None
    tf32: bool = False
    time: Text | None = None
    max_memory: Text | None = None
    shard: Text | None = None
    scheduler: Text | None = None
    plugins: list[Text] = []
    named: dict[str, NamedTarget] = {}
    # These two are no options. The first is the file that was read.
    source: str | None = None
    # The file's lists of names that the command line narrows, which may then select nothing.
    narrowed: list[str] = []

    @property
    def has_own_baseline(self) -> bool:
        return self.baseline not in ("none", "builtin")

    @property
    def is_strict(self) -> bool:
        """Users cannot take a fixed defect out of the builtin baseline."""
        return self.has_own_baseline if self.strict is None else self.strict

    @property
    def out_folder(self) -> Path:
        return Path(self.out)

    @property
    def preload_path(self) -> str | None:
        return self.preload and os.path.abspath(self.preload)

    @property
    def seconds(self) -> float | None:
        return None if self.time is None else quantities.duration(self.time)

    @property
    def memory_cap(self) -> int | None:
        return None if self.max_memory is None else quantities.size(self.max_memory)

    def changed(self, **options: Any) -> "Settings":
        settings = msgspec.structs.replace(self, **options)
        try:
            _require_names(settings)
        except ValueError as error:
            raise Misuse(str(error)) from None
        return settings

    def overriding_targets(self, **given: str | None) -> "Settings":
        """With these options also in place of the named targets' own."""
        named = {
            name: msgspec.structs.replace(target, **chosen_options(given))
            for name, target in self.named.items()
        }
        return msgspec.structs.replace(self, named=named)

    def spelled_out(self, target: str) -> str:
        """A target's text, with a name from the configuration replaced by what it stands for."""
        name = target_name(target)
        if name not in self.named:
            return target
        mode, _, device = target.strip().removeprefix(name).partition("@")
        framework, own_mode, own_device = parse_target(self.named[name].target)
        if own_mode and not mode:
            mode = f":{own_mode}"
        return f"{framework}{mode}@{device or own_device}"


def target_name(target: str) -> str:
    head = target.strip().partition("@")[0]
    return head if is_namespace(head) else head.partition(":")[0]


def load_settings(start: Path | None = None, **given: Any) -> Settings:
    """Also loads the plug-ins. An option that is None or empty was not given."""
    configuration = find_configuration(start or Path.cwd())
    stored = Settings() if configuration is None else _read(configuration)
    if declarations.KERNELS:
        module = declarations.KERNELS[0].module
        raise Misuse(f"{module} has a @kernel, so name it under `plugins` in [tool.opconform]")
    given = chosen_options(given)
    if given.keys() & _REPEATABLE.keys():
        stored.narrowed = [name for name in _REPEATABLE if name not in given]
    return stored.changed(**given)


def out_folder(given: str | None, start: Path | None = None) -> Path:
    """Where the reports would go, even if the rest of the configuration is unusable."""
    if given:
        return Path(given)
    try:
        configuration = find_configuration(start or Path.cwd())
    except Misuse:
        configuration = None
    if configuration and isinstance(configuration.table, dict):
        out = configuration.table.get("out")
        if isinstance(out, str) and "\0" not in out:
            return Path(os.path.relpath(configuration.path.parent / os.path.expanduser(out)))
    return Settings().out_folder


def chosen_options(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


def option_name(field: str) -> str:
    return _IN_THE_FILE.get(field, field)


def _read(configuration: Configuration) -> Settings:
    path = configuration.path
    try:
        settings = _convert(configuration.table, path.parent)
        settings.source = os.path.relpath(path)
        for plugin in settings.plugins:
            load_plugin(plugin, path.parent)
        _require_names(settings)
    except (ValueError, msgspec.ValidationError) as error:
        raise Misuse(f"{path}, [tool.opconform]: {error}") from None
    return settings


def keyword_settings(options: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Options that Python code gives under their names in the file, for `load_settings`."""
    table = {key: os.fspath(x) if isinstance(x, Path) else x for key, x in options.items()}
    try:
        if "plugins" in table:
            raise ValueError(
                "name the plugins in pyproject.toml, where `baseline update` sees them"
            )
        settings = _convert(table, folder)
    except (ValueError, msgspec.ValidationError) as error:
        raise Misuse(str(error)) from None
    fields = msgspec.structs.fields(Settings)
    return {f.name: getattr(settings, f.name) for f in fields if f.encode_name in table}


def _convert(table: Any, folder: Path) -> Settings:
    table = msgspec.convert(table, dict[str, Any])
    options = {field.encode_name for field in msgspec.structs.fields(Settings)}
    for name in table:
        require_known(name, options - {"source", "narrowed"}, "option")
    if isinstance(table.get("targets"), list | str):
        raise ValueError("`targets` holds named targets; to select some, write `target`")
    for name in *_REPEATABLE.values(), "plugins":
        if isinstance(table.get(name), str):
            table[name] = [table[name]]
    settings = msgspec.convert(table, Settings)
    _anchor(settings, folder, "out" in table)
    return settings


def _anchor(settings: Settings, folder: Path, has_out: bool) -> None:
    """Paths in a file are relative to it, wherever the command is run."""

    def anchored(path: str) -> str:
        return os.path.relpath(folder / os.path.expanduser(path))

    holders: list[Settings | NamedTarget] = [settings, *settings.named.values()]
    for holder in holders:
        holder.preload = holder.preload and anchored(holder.preload)
        if holder.python and os.sep in holder.python:
            holder.python = str(folder / os.path.expanduser(holder.python))
    if has_out:
        settings.out = anchored(settings.out)
    if settings.has_own_baseline:
        settings.baseline = anchored(settings.baseline)


def _require_names(settings: Settings) -> None:
    require_known(settings.profile, PROFILES, "profile")
    for text, read in (
        (settings.time, quantities.duration),
        (settings.max_memory, quantities.size),
        (settings.shard, quantities.shard),
    ):
        if text is not None:
            read(text)
    for name, named in settings.named.items():
        if name in (*BACKENDS, "array-api") or not re.fullmatch(r"[\w.-]+", name):
            raise ValueError(
                f"a target cannot be named {name!r}: use letters, digits, dots and dashes, "
                "and not a framework's name"
            )
        parse_target(named.target)
    for target in settings.targets:
        parse_target(settings.spelled_out(target), settings.named)
    for name in settings.ops:
        require_known(name, CATALOGUE, "op")
    for name in settings.properties:
        require_known(name, PROPERTIES, "property")
