import json
import re
import subprocess
import sys
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

import pytest

from opconform.runner import tuning

OPCONFORM = str(Path(sys.executable).with_name("opconform"))
BRIEF_PROFILE = """
from dataclasses import replace
from opconform.runner.planning import profiles
profiles.PROFILES["quick"] = replace(profiles.PROFILES["quick"], seconds_per_api=1)
"""
BRIEF = BRIEF_PROFILE + "from opconform.runner import cli\ncli.main()"
# Importing a framework is most of a repro's time, so one process runs several.
RUN_REPROS = """
import pathlib, runpy, sys
for argument in sys.argv[1:]:
    if argument.startswith("plant="):
        pathlib.Path("plant.py").write_text(argument.removeprefix("plant="))
        continue
    try:
        runpy.run_path(argument, run_name="__main__")
        status = 0
    except SystemExit as end:
        status = int(bool(end.code))
    except Exception:
        status = 1
    print(f"<status {status}>")
"""
GATE = "test_the_quick_gate_is_green"


def pytest_configure():
    tuning.collect_garbage_seldom()
    tuning.keep_freed_memory()


def pytest_collection_modifyitems(items):
    # Collecting has loaded the libraries that this limits.
    tuning.use_one_core()
    # It takes a third of all the time, so the other tests must run beside it, and not before it.
    items.sort(key=lambda item: item.name != GATE)


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    folder: Path

    @property
    def report(self):
        return json.loads((self.folder / "opconform-out" / "report.json").read_text())

    @property
    def messages(self):
        """The lines of stderr, but for those that only show progress."""
        return [line for line in self.stderr.splitlines() if not line.startswith("  0%  ")]

    @property
    def keys(self):
        return {finding["key"] for finding in self.report["findings"]}

    def finding(self, key):
        """The new one, where the key has a known one too."""
        own = [finding for finding in self.report["findings"] if finding["key"] == key]
        (found,) = [finding for finding in own if finding["status"] == "new"] or own
        return found

    def path(self, key, kind):
        return self.folder / "opconform-out" / self.finding(key)[kind]

    def repro(self, key):
        script = self.path(key, "repro")
        return subprocess.run(
            [sys.executable, script], capture_output=True, text=True, cwd=self.folder
        )

    def repros(self, *keys, first_with=None):
        """The status and output of each script.

        A plant cannot be taken back, so they may first run with another preload in its place.
        """
        words = scripts = [self.path(key, "repro") for key in keys]
        if first_with is not None:
            plant = (self.folder / "plant.py").read_text()
            words = [f"plant={first_with}", *scripts, f"plant={plant}", *scripts]
        command = [sys.executable, "-c", RUN_REPROS, *words]
        done = subprocess.run(command, capture_output=True, text=True, cwd=self.folder)
        assert done.returncode == 0, done.stderr
        ends = re.findall(r"(?s)(.*?)<status (\d)>", done.stdout)
        return [(int(status), output) for output, status in ends]


@pytest.fixture(scope="session")
def command():
    return OPCONFORM


@pytest.fixture(scope="session")
def environment_with(tmp_path_factory):
    """Makes another environment, which has only one framework and lacks opconform."""

    def make(framework):
        folder = tmp_path_factory.mktemp("other env")
        venv.create(folder, symlinks=True)
        packages = next(folder.glob("lib/*/site-packages"))
        hidden = {"jax", "tensorflow", "torch", "opconform", "__editable__"} - {framework}
        for source in Path(sysconfig.get_path("purelib")).iterdir():
            if not source.name.startswith(tuple(hidden)):
                (packages / source.name).symlink_to(source)
        return folder / "bin/python"

    return make


def _runner(command, tmp_path_factory):
    """Runs a command, by default in a new folder. Only text is split at spaces."""

    def run(*arguments, preload=None, env=None, folder=None):
        folder = folder or tmp_path_factory.mktemp("run é")
        words = [w for a in arguments for w in (a.split(" ") if isinstance(a, str) else [a])]
        if preload is not None:
            (folder / "plant.py").write_text(preload)
            words += ["--preload", "plant.py"]
        done = subprocess.run(
            [*command, *words], capture_output=True, text=True, cwd=folder, env=env
        )
        return Run(done.returncode, done.stdout, done.stderr, folder)

    return run


@pytest.fixture(scope="session")
def opconform(tmp_path_factory):
    """The installed command."""
    return _runner([OPCONFORM], tmp_path_factory)


@pytest.fixture(scope="session")
def brief(tmp_path_factory):
    """The same with a fifth of the budget for each api, for tests that are not about depth."""
    return _runner([sys.executable, "-c", BRIEF], tmp_path_factory)


@pytest.fixture(scope="session")
def numpy_only(environment_with):
    return environment_with(None)


@pytest.fixture
def project(tmp_path, brief, numpy_only):
    from projects import Project

    return Project(tmp_path / "my project é", brief, numpy_only)
