"""Checks on the interpreter and the preload file that workers will use."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..adapters.targets import BACKENDS, Target
from .errors import Misuse, Untrusted

_PROBE = """\
import importlib.util, sys
del sys.path[0]
found = [name for name in sys.argv[1:] if importlib.util.find_spec(name)]
print("python", "%d.%d.%d" % sys.version_info[:3], *found)
"""
_OLDEST_PYTHON = (3, 9)


@dataclass(frozen=True)
class Environment:
    python: str
    python_version: str
    frameworks: tuple[str, ...]
    preload: str | None

    def target(self, framework: str, mode: str = "eager", device: str = "cpu") -> Target:
        return Target(framework, mode, device, self.python, self.preload)

    def install_command(self, framework: str) -> str:
        return f"{self.python} -m pip install {framework}"

    def require(self, frameworks: Iterable[str]) -> None:
        for name in frameworks:
            if name not in self.frameworks:
                raise Untrusted(
                    f"{name} is not installed; get it with: {self.install_command(name)}"
                )

    def require_any(self) -> None:
        if not self.frameworks:
            raise Untrusted(
                f"none of {', '.join(BACKENDS)} is installed; get one with, for example: "
                + self.install_command("jax")
            )


def inspect_environment(python: str | None, preload: Path | None) -> Environment:
    if preload is not None and not preload.is_file():
        raise Misuse(f"--preload {preload} is not a file")
    found = shutil.which(os.path.expanduser(python or sys.executable))
    if found is None:
        raise Misuse(f"--python {python} is not an executable file, such as VENV/bin/python")
    # Not resolved: a virtual environment's interpreter is a link that must not be followed.
    found = os.path.abspath(found)
    try:
        command = [found, "-c", _PROBE, "numpy", *BACKENDS]
        probe = subprocess.run(
            command, capture_output=True, stdin=subprocess.DEVNULL, timeout=60, check=False
        )
        lines = probe.stdout.decode(errors="replace").splitlines()
    except (OSError, subprocess.TimeoutExpired):
        lines = []
    answers = [line.split()[1:] for line in lines if line.startswith("python 3.")]
    if not answers:
        raise Misuse(f"--python {python} did not answer as a Python 3 interpreter")
    version, *modules = answers[-1]
    if tuple(map(int, version.split(".")[:2])) < _OLDEST_PYTHON:
        raise Misuse(f"--python {python} is Python {version}, and workers need 3.9 or later")
    frameworks = tuple(name for name in modules if name in BACKENDS)
    if frameworks and "numpy" not in modules:
        raise Untrusted(f"numpy is not installed; get it with: {found} -m pip install numpy")
    return Environment(found, version, frameworks, str(preload.absolute()) if preload else None)
