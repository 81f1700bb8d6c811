"""Orders calls so that the first have the most pairs of features, and then the most triples."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator

from .origins import Origin
from .pools import Features

Offer = tuple[Origin, Features]

# Each choice is the best of this many, until a form has had enough to cover most pairs of features.
_WINDOW = 12
_CHOICES_BY_PAIRS = 60
_WINDOW_FOR_TRIPLES = 6


def by_pairs(offers: Iterator[Offer]) -> Iterator[Offer]:
    """The same offers, with those that bring the most new features and pairs of them first."""
    partners: dict[str, set[str]] = {}
    passed_over = []

    def novelty(offer: Offer) -> float:
        words = offer[1]
        new = sum(len(words - partners[w]) if w in partners else 3 * len(words) for w in words)
        # Per pair, or the calls with the most picks would always win. Empty calls have few values.
        return new / len(words) ** 2 * (0.7 if "empty" in words else 1)

    for _ in range(_CHOICES_BY_PAIRS):
        window = list(itertools.islice(offers, _WINDOW))
        if not window:
            break
        best = window.pop(max(range(len(window)), key=lambda index: novelty(window[index])))
        passed_over += window
        for word in best[1]:
            partners.setdefault(word, set()).update(best[1])
        yield best
    yield from passed_over
    yield from offers


def then_by_triples(offers: Iterator[Offer], staging: Callable[[int], str]) -> Iterator[Offer]:
    """Goes on where `by_pairs` stops choosing. `staging` is a further feature of each turn."""
    triples, passed_over = _Triples(), []
    for turn in itertools.count():
        size = 1 if turn < _CHOICES_BY_PAIRS else _WINDOW_FOR_TRIPLES
        if not (window := list(itertools.islice(offers, size))):
            break
        words = [sorted(features | {staging(turn)}) for _, features in window]
        best = max(range(len(window)), key=lambda index: triples.new_share(words[index]))
        triples.add(words[best])
        yield window.pop(best)
        passed_over += window
    yield from passed_over


class _Triples:
    """For each pair of words, the words that have come with it, as the bits of an integer."""

    def __init__(self) -> None:
        self._bits: dict[str, int] = {}
        self._thirds: dict[tuple[str, ...], int] = defaultdict(int)

    def _mask(self, words: list[str]) -> int:
        return sum(self._bits.setdefault(word, 1 << len(self._bits)) for word in words)

    def new_share(self, words: list[str]) -> float:
        mask, pairs = self._mask(words), itertools.combinations(words, 2)
        return sum((mask & ~self._thirds[pair]).bit_count() for pair in pairs) / len(words) ** 3

    def add(self, words: list[str]) -> None:
        mask = self._mask(words)
        for pair in itertools.combinations(words, 2):
            self._thirds[pair] |= mask
