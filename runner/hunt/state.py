"""The folder hunt-state, from which a hunt resumes.

Each finding has a file of its own, which is written at once. state.json may be a few seconds old.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from ...properties import stored_files
from ...reports.defects import complete_older, name_older_fixed
from ...reports.record import Fixed, Result
from ..errors import Misuse
from ..output import writing
from ..output.folder import Reserve, refuse_link
from .options import HuntOptions
from .state_files import FORMAT, SavedFinding, StateFile
from .unit_state import UnitState

MOST_BYTES = 2**30
_FINDINGS = "findings/*.json"

T = TypeVar("T")


@dataclass
class State:
    options: HuntOptions
    seconds: float = 0
    laps: dict[str, int] = field(default_factory=dict)
    unit_states: dict[str, UnitState] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    fixed: list[Fixed] = field(default_factory=list)
    tried: bytes = b""
    # Digests of the baseline and of the user's own code, to notice a change on resuming.
    baseline: str | None = None
    code: str | None = None


class StateFolder:
    def __init__(self, out: Path) -> None:
        self.out, self._folder = out, out / "hunt-state"
        self._file, self.reserve = self._folder / "state.json", Reserve(self._folder / "reserve")

    def load(self) -> State:
        for path in self._folder, self._file:
            refuse_link(path)
        if not self._file.exists():
            raise Misuse(f"there is no hunt to resume in {self.out}")
        saved = _decode(self._file, StateFile)
        with _naming(self._file):
            unit_states = {name: UnitState.restored(unit) for name, unit in saved.units.items()}
        name_older_fixed(saved.fixed)
        return State(
            saved.options,
            saved.seconds,
            saved.laps,
            unit_states,
            saved.results,
            saved.fixed,
            saved.tried,
            saved.baseline,
            saved.code,
        )

    def saved_findings(self) -> list[SavedFinding]:
        all_saved = [_decode(path, SavedFinding) for path in sorted(self._folder.glob(_FINDINGS))]
        complete_older([saved.finding for saved in all_saved if not saved.finding.defect])
        for name in (name for saved in all_saved for name in _files(saved)):
            if not writing.is_file_name(name):
                raise Misuse(f"{self._folder} names {name!r}, which is no case or repro script")
        return all_saved

    def set_aside(self) -> Path | None:
        """Makes room for a new hunt. Gives where the last one's state went, if there was one."""
        if not self._folder.exists():
            return None
        kept = self._folder.with_suffix(".previous")
        if _has_new_findings(kept) and not _has_new_findings(self._folder):
            # A false start must not push out a night's findings.
            shutil.rmtree(self._folder)
            return None
        if _has_new_findings(kept):
            older = writing.free_stem(kept.name, lambda name: (self.out / name).exists())
            kept.rename(self.out / older)
        elif kept.exists():
            shutil.rmtree(kept)
        return self._folder.rename(kept)

    def open(self) -> None:
        (self._folder / "findings").mkdir(parents=True, exist_ok=True)
        self.reserve.take()

    def save(self, state: State) -> None:
        saved = StateFile(
            options=state.options,
            seconds=state.seconds,
            laps=state.laps,
            units={name: unit.saved() for name, unit in state.unit_states.items()},
            results=state.results,
            fixed=state.fixed,
            tried=state.tried,
            baseline=state.baseline,
            code=state.code,
        )
        writing.write(self._file, writing.as_json(saved))

    def save_finding(self, saved: SavedFinding) -> None:
        writing.write(self._path(saved), writing.as_json(saved))

    def forget_finding(self, saved: SavedFinding) -> None:
        """Its case and script stay."""
        self._path(saved).unlink(missing_ok=True)

    def remove_finding(self, saved: SavedFinding) -> None:
        for path in self._path(saved), *(self.out / n for n in _files(saved)):
            path.unlink(missing_ok=True)

    def _path(self, saved: SavedFinding) -> Path:
        return self._folder / "findings" / Path(saved.finding.case).name


def _files(saved: SavedFinding) -> tuple[str, str]:
    return saved.finding.case, saved.finding.repro


def _has_new_findings(folder: Path) -> bool:
    try:
        return any(_decode(p, SavedFinding).finding.status == "new" for p in folder.glob(_FINDINGS))
    except stored_files.BadFile:
        # A damaged file, or a later release's, may hold one.
        return True


def _decode(path: Path, kind: type[T]) -> T:
    with _naming(path):
        text = stored_files.read_text(path, "state of a hunt", MOST_BYTES)
        return stored_files.decode(text, kind, FORMAT)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except stored_files.DECODING_ERRORS as error:
        raise stored_files.BadFile(f"{path} is not the usable state of a hunt: {error}") from None
