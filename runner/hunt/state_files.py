"""The files of hunt-state, as they are stored. docs/formats.md describes them.

Only this module knows their keys, so the classes that a hunt works with may change freely.
"""

import msgspec
from msgspec import Struct

from ...adapters.binding import Form
from ...properties.search.history import PastFailure
from ...properties.search.origins import Origin
from ...properties.search.rounds import UnitMemory
from ...properties.search.steering import WorstError
from ...reports.record import Finding, Fixed, Result
from .options import HuntOptions

FORMAT = 1


class SavedOrigin(Struct):
    """How a finding's structure was drawn, which the shrinker starts from."""

    picks: dict[str, int]
    dtype: str
    variant: int
    edit: tuple[str, str, str] | None
    recipe: str | None

    @classmethod
    def of(cls, origin: Origin) -> "SavedOrigin":
        return cls(origin.picks, origin.dtype, origin.variant, origin.edit, origin.recipe)

    def in_form(self, form: Form) -> Origin:
        return Origin(self.picks, self.dtype, form, self.variant, self.edit, self.recipe)


class SavedFinding(Struct, kw_only=True):
    format: int = FORMAT
    finding: Finding
    origin: SavedOrigin | None = msgspec.field(default=None, name="trail")
    # Whether every other framework and mode has been asked.
    is_triaged: bool = False


class _WorstError(Struct):
    ratio: float
    picks: dict[str, int]
    form: str
    variant: int
    tries: int


class _Memory(Struct):
    turns: int
    has_replayed: bool
    worst_errors: dict[str, _WorstError] = msgspec.field(name="leads")
    # Each is a symptom, a detail, a recipe and traits.
    failing: list[tuple[str, str | None, str | None, frozenset[str]]]
    passing: list[frozenset[str]]
    unsupported: frozenset[str]
    # Later than 0.1.0, for programs: compressed counts of what was tried, and counts of findings.
    tried_pairs: bytes = b""
    found: dict[str, int] = {}


class SavedUnit(Struct):
    credit: float
    priority: float = msgspec.field(name="appetite")
    # A `_Memory`. All of them at once would take far more room than their text.
    memory: msgspec.Raw = msgspec.field(name="experience")


class StateFile(Struct, kw_only=True):
    format: int = FORMAT
    options: HuntOptions = msgspec.field(name="quarry")
    seconds: float
    laps: dict[str, int]
    units: dict[str, SavedUnit] = msgspec.field(name="standings")
    results: list[Result]
    fixed: list[Fixed]
    # The Bloom filter of the structures that were compared, compressed.
    tried: bytes
    # Digests of the baseline and of the user's own code. Release 0.1.0 kept neither.
    baseline: str | None = None
    code: str | None = None


def encode_memory(memory: UnitMemory) -> bytes:
    worst_errors = {
        dtype: _WorstError(x.ratio, x.picks, x.form, x.variant, x.tries)
        for dtype, x in memory.worst_errors.items()
    }
    saved = _Memory(
        memory.turns,
        memory.has_replayed,
        worst_errors,
        [(x.symptom, x.detail, x.recipe, x.traits) for x in memory.failing],
        memory.passing,
        memory.unsupported,
        memory.tried_pairs,
        memory.found,
    )
    return msgspec.json.encode(saved, order="deterministic")


def decode_memory(text: bytes | msgspec.Raw) -> UnitMemory:
    saved = msgspec.json.decode(text, type=_Memory)
    worst_errors = {
        dtype: WorstError(x.ratio, x.picks, x.form, x.variant, x.tries)
        for dtype, x in saved.worst_errors.items()
    }
    return UnitMemory(
        saved.turns,
        saved.has_replayed,
        worst_errors,
        [PastFailure(*failure) for failure in saved.failing],
        saved.passing,
        saved.unsupported,
        saved.tried_pairs,
        saved.found,
    )
