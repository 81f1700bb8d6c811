"""The top of a repro script: its variables and imports, and how it finds the user's own files."""

import os
import textwrap
from collections.abc import Sequence
from pathlib import Path

from ..adapters.binding import literal
from ..adapters.script import Script, render_imports
from ..adapters.targets import Target
from ..adapters.variables import is_public, without_secrets

_FIND = '''\
def find(name):
    """One of your own files, in or above the working folder or this script's."""
    script = Path(__file__).resolve()
    folders = [Path.cwd(), *Path.cwd().parents, *script.parents{further}]
    return next((f / name for f in folders if (f / name).is_file()), Path(name)).resolve()'''

_PRELOAD = """\
preload = sys.modules["preload"] = types.ModuleType("preload")
preload.__file__ = str({path})
exec(compile(Path(preload.__file__).read_bytes(), preload.__file__, "exec"), vars(preload))"""

_WITHHELD = """\
if unset := [name for name in {names} if name not in os.environ]:
    print("It was found with", *unset, "set, so a pass without that exits 2.", file=sys.stderr)
    sys.exit = lambda status, exit=sys.exit: exit(status or 2)
"""

# Python's own status for a failed import is 1, as if the bug were still there.
_GUARDED = """\
try:
{statements}
except Exception as error:
    print(f"cannot run, so nothing was checked: {{error!r}}", file=sys.stderr)
    sys.exit(2)"""


def script_top(
    target: Target, scripts: Sequence[Script], modules: set[str], uses_numpy: bool, path: Path
) -> str:
    """`modules` are those of the standard library that the rest uses, and `path` is its own."""
    imports = render_imports(scripts, ["import numpy as np"] if uses_numpy else [])
    plugins = dict.fromkeys(plugin for script in scripts for plugin in script.plugins)
    has_own_code = bool(plugins) or target.preload is not None
    variables = _variables(target, has_own_code)
    modules = modules | ({"os"} if "os.environ" in variables else set())
    if not has_own_code:
        return f"{_imported(modules)}\n\n{variables}{imports}".lstrip()
    modules.add("sys")
    finder, statements = _Finder(path), []
    if target.preload is not None:
        modules.add("types")
        statements.append(_PRELOAD.format(path=finder.source(Path(target.preload))))
    for plugin in plugins:
        if plugin.file is not None:
            file, depth = Path(plugin.folder, plugin.file), len(Path(plugin.file).parts) - 1
            statements.append(f"sys.path.insert(0, str({finder.source(file)}.parents[{depth}]))")
    guarded = _GUARDED.format(statements=textwrap.indent("\n".join([*statements, imports]), "    "))
    parts = [
        f"{_imported(modules)}\nfrom pathlib import Path",
        finder.definition(),
        variables + guarded,
    ]
    return "\n\n\n".join(parts)


def _imported(modules: set[str]) -> str:
    return "\n".join(f"import {module}" for module in sorted(modules))


def _variables(target: Target, has_own_code: bool) -> str:
    public = {name: without_secrets(value) for name, value in target.variables if is_public(name)}
    if has_own_code and target.mode_spec.compiled:
        public |= target.backend.no_caches
    lines = [f"os.environ[{literal(name)}] = {literal(value)}\n" for name, value in public.items()]
    if others := [name for name, _ in target.variables if not is_public(name)]:
        lines.append(_WITHHELD.format(names=literal(others)))
    return "".join(lines)


class _Finder:
    """Names files from the top of the project, so that a script runs in any checkout of it."""

    def __init__(self, script: Path) -> None:
        self._script = script.resolve()
        self._further: dict[str, None] = {}

    def source(self, file: Path) -> str:
        file = file.parent.resolve() / file.name
        top = Path(os.path.commonpath([Path.cwd(), file]))
        if top not in self._script.parents:
            self._further[os.path.relpath(top, self._script.parent)] = None
        return f"find({literal(str(file.relative_to(top)))})"

    def definition(self) -> str:
        further = "".join(f", script.parent / {literal(path)}" for path in self._further)
        return _FIND.format(further=further)
