"""What a hunt remembers of one unit. It has tens of thousands, so that is held compressed."""

import zlib
from dataclasses import dataclass

import msgspec

from ...properties.search.rounds import UnitMemory
from .state_files import SavedUnit, decode_memory, encode_memory


@dataclass
class UnitState:
    # In seconds.
    credit: float
    priority: float = 1
    # These two repeat what the memory holds, since every report asks for them.
    turns: int = 0
    has_replayed: bool = False
    _compressed: bytes = zlib.compress(encode_memory(UnitMemory()))

    def recall(self) -> UnitMemory:
        return decode_memory(zlib.decompress(self._compressed))

    def remember(self, memory: UnitMemory) -> None:
        self.turns, self.has_replayed = memory.turns, memory.has_replayed
        self._compressed = zlib.compress(encode_memory(memory))

    def saved(self) -> SavedUnit:
        return SavedUnit(self.credit, self.priority, msgspec.Raw(zlib.decompress(self._compressed)))

    @classmethod
    def restored(cls, saved: SavedUnit) -> "UnitState":
        state = cls(saved.credit, saved.priority)
        state.remember(decode_memory(saved.memory))
        return state
