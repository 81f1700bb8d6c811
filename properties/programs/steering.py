"""Leads a search toward what it has tried least, and away from its findings."""

import copy
import math
import zlib
from collections import Counter
from collections.abc import Collection, Mapping

_SLOTS = 2**17
# Each finding that a program resembles makes it this much less likely, down to the second share.
_AFTER_A_FINDING, _LEAST_SHARE = 0.5, 0.05


class Steering:
    def __init__(self, tried: bytes = b"", found: Mapping[str, int] = {}) -> None:
        # Counts by hash, so that their size is fixed. Two words that collide are only tried less.
        self._tried = bytearray(zlib.decompress(tried) if tried else _SLOTS)
        # By words with spaces between, how many findings had those in common.
        self.found = Counter(found)
        self._salt = 0

    def apart(self) -> "Steering":
        """It shares the findings and the storage, and keeps its own count of what was tried."""
        other = copy.copy(self)
        other._salt += 1
        return other

    @property
    def tried(self) -> bytes:
        return zlib.compress(self._tried, 1)

    def times(self, word: str) -> int:
        return self._tried[self._slot(word)]

    def note(self, word: str) -> None:
        self._tried[self._slot(word)] = min(self.times(word) + 1, 255)

    def novelty(self, weights: Mapping[str, float]) -> float:
        return math.fsum(weight / (1 + self.times(word)) ** 2 for word, weight in weights.items())

    def _slot(self, word: str) -> int:
        return zlib.crc32(word.encode(), self._salt) % len(self._tried)

    def note_finding(self, words: Collection[str]) -> None:
        self.found[" ".join(sorted(words))] += 1

    def share(self, words: set[str]) -> float:
        """Of the programs with these words, how many are still worth trying."""
        alike = sum(n for found, n in self.found.items() if words.issuperset(found.split()))
        return max(math.pow(_AFTER_A_FINDING, alike), _LEAST_SHARE)
