"""Keeps a hunt from spending its time on the failures that it already has."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from .minefield import Minefield
from .traits import Traits, facet
from .verdicts import FATAL

_MOST_FAILING = 48
_MOST_PASSING = 100
# A special matrix is left out only of calls that agree in these with one that it failed.
_RECIPE_FACETS = ("dtype", "form:", "about:", "through:")


class Sore(NamedTuple):
    """A structure that failed, by its traits. A dense op may have failed at one recipe only."""

    symptom: str
    detail: str | None
    recipe: str | None
    traits: Traits


def _kin(traits: Traits) -> Traits:
    return frozenset(word for word in traits if facet(word) in _RECIPE_FACETS)


class Avoidance:
    def __init__(self, failing: Iterable[Sore], passing: Iterable[Traits]) -> None:
        self.failing = deque(failing, _MOST_FAILING)
        self.passing = deque(passing, _MOST_PASSING)
        self._survey()

    def _survey(self) -> None:
        self._minefield = Minefield()
        self._recipes: dict[Traits | None, set[str]] = {}
        for traits in self.passing:
            self._minefield.survived(traits)
        for sore in self.failing:
            self._mark(sore)

    def _mark(self, sore: Sore) -> None:
        if sore.recipe is None:
            self._minefield.died(sore.traits, (sore.symptom, sore.detail))
        else:
            where = None if sore.symptom in FATAL else _kin(sore.traits)
            self._recipes.setdefault(where, set()).add(sore.recipe)

    def failed(self, sore: Sore) -> None:
        self.failing.append(sore)
        self._mark(sore)

    def passed(self, traits: Traits) -> None:
        if traits not in self.passing:
            self.passing.append(traits)
            self._minefield.survived(traits)
        if self._minefield.covers(traits):
            # What the failures had in common was not their cause.
            self._survey()

    def covers(self, traits: Traits) -> bool:
        return self._minefield.covers(traits)

    def recipes(self, traits: Traits) -> set[str]:
        if not self._recipes:
            return set()
        return self._recipes.get(None, set()) | self._recipes.get(_kin(traits), set())
