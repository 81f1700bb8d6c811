"""An environment for each release, built with uv and kept for later runs."""

import hashlib
import json
import platform
import shutil
import subprocess
import sys
from datetime import timedelta
from functools import cached_property
from pathlib import Path

from filelock import FileLock
from packaging.version import Version
from uv import find_uv_bin

from ...adapters.devices import is_gpu
from ...adapters.targets import Target
from ...properties.cases.verdicts import one_line
from ..cache import cache_folder
from ..planning.environments import OLDEST_PYTHON
from .index import Release, public_urls

# A release gets the dependencies of its own time, since later ones break it.
_DEPENDENCY_WINDOW = timedelta(days=14)
# For an index that gives no dates: the first release for NumPy 2, and what earlier ones need.
_BEFORE_NUMPY_2 = {
    "jax": (Version("0.4.26"), ["numpy<2", "scipy<1.13"]),
    "tensorflow": (Version("2.18"), ["numpy<2", "setuptools<70"]),
    "torch": (Version("2.3"), ["numpy<2", "setuptools<70"]),
}


class Uninstallable(Exception):
    pass


class ReleaseCache:
    def __init__(self, target: Target) -> None:
        self._framework, self._on_gpu = target.framework, is_gpu(target.device)
        self.folder = cache_folder() / "releases"
        has_cpu_build = (sys.platform, platform.machine()) == ("linux", "x86_64")
        is_light = self._framework == "tensorflow" and has_cpu_build and not self._on_gpu
        self.package = "tensorflow-cpu" if is_light else self._framework

    def requirements(self, release: Release) -> list[str]:
        extra = {
            # The extra brings the matching jaxlib.
            "jax": "[cuda12]" if self._on_gpu else "[cpu]",
            "tensorflow": "[and-cuda]" if self._on_gpu else "",
        }.get(self._framework, "")
        first, older = _BEFORE_NUMPY_2[self._framework]
        # Inductor imports setuptools, which not every release of PyTorch declares.
        newer = ["numpy", "setuptools"] if self._framework == "torch" else ["numpy"]
        return [f"{self.package}{extra}=={release}", *(older if release.version < first else newer)]

    def has(self, release: Release) -> bool:
        return (self._place(release) / "complete").exists() and self._python(release).exists()

    def python(self, release: Release) -> Path:
        """Builds the environment if need be."""
        place = self._place(release)
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{place}.lock"):
            if not self.has(release):
                self._build(release)
        return self._python(release)

    def _place(self, release: Release) -> Path:
        origin = f"{public_urls()} {self.requirements(release)}".encode()
        return self.folder / f"{self.package}-{release}-{hashlib.sha256(origin).hexdigest()[:8]}"

    def _python(self, release: Release) -> Path:
        return self._place(release) / "bin/python"

    def _build(self, release: Release) -> None:
        place, problems = self._place(release), []
        options = ["--python", str(self._python(release)), "--only-binary", ":all:"]
        if release.date is not None:
            options += ["--exclude-newer", (release.date + _DEPENDENCY_WINDOW).isoformat()]
        for interpreter in self._interpreters.values():
            shutil.rmtree(place, ignore_errors=True)
            try:
                _uv("venv", "--no-project", "--python", interpreter, str(place))
                _uv("pip", "install", "--compile-bytecode", *options, *self.requirements(release))
            except Uninstallable as problem:
                problems.append(problem)
            else:
                (place / "complete").touch()
                return
        shutil.rmtree(place, ignore_errors=True)
        raise Uninstallable(
            f"it does not install on Python {', '.join(self._interpreters)}: {problems[0]}"
        )

    @cached_property
    def _interpreters(self) -> dict[str, str]:
        """This one, and then the others on this machine, newest first."""
        found = {"{}.{}".format(*sys.version_info): sys.executable}
        for other in json.loads(_uv("python", "list", "--only-installed", "--output-format=json")):
            number = other["version_parts"]["major"], other["version_parts"]["minor"]
            if other["implementation"] == "cpython" and number >= OLDEST_PYTHON:
                found.setdefault("{}.{}".format(*number), other["path"])
        return found


def _uv(*arguments: str) -> str:
    # A project's settings for uv are about its own environment.
    done = subprocess.run(
        [find_uv_bin(), "--no-config", "--no-python-downloads", "--color=never", *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        lines = [line for line in done.stderr.splitlines() if not line.startswith("Using ")]
        raise Uninstallable(one_line(" ".join(lines), 300))
    return done.stdout
