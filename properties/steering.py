"""Follows the structures whose errors come closest to their bounds, by trying their neighbours."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..reference.sampling import Draw, Picks
from .bench import Subject
from .candidates import Candidate, Origin, build
from .pools import PoolSize
from .property import Property

# Smaller errors than this, as a share of the bound, are not worth following.
_PROMISING = 0.05
# A result that is rounded once comes as near its bound as it likes, so only growth counts.
_GROWTH = 1.1
_TRIES_FOR_A_LEAD = 12


@dataclass(frozen=True)
class Lead:
    """The structure with the largest error so far, in one element type."""

    ratio: float
    picks: Picks
    form: str
    variant: int
    tries: int


class Steering:
    def __init__(self, subject: Subject, prop: Property, leads: Mapping[str, Lead]) -> None:
        self._subject, self._prop = subject, prop
        self.leads = dict(leads)
        self.has_climbed = False

    def observe(self, origin: Origin, ratio: float | None) -> None:
        """Takes the error over its bound of a structure that passed."""
        best = self.leads.get(origin.dtype)
        if ratio is not None and ratio > (_PROMISING if best is None else _GROWTH * best.ratio):
            self.leads[origin.dtype] = Lead(
                ratio, origin.picks, origin.form.name, origin.variant, _TRIES_FOR_A_LEAD
            )
            self.has_climbed |= best is not None

    def neighbour(self, chance: random.Random, size: PoolSize) -> Candidate | None:
        """A lead with one pick changed. Larger errors are likelier to be followed."""
        leads = [(dtype, lead) for dtype, lead in self.leads.items() if lead.tries]
        if not leads:
            return None
        ((dtype, lead),) = chance.choices(leads, [lead.ratio for _, lead in leads])
        self.leads[dtype] = replace(lead, tries=lead.tries - 1)
        changed = chance.choice(list(lead.picks))

        def pick(label: str, count: int) -> int:
            kept = label != changed and label in lead.picks
            return min(lead.picks[label], count - 1) if kept else chance.randrange(count)

        draw = Draw(pick, size.largest_axis, size.volume)
        self._subject.op.draw(draw, dtype)
        forms = self._prop.forms(self._subject)
        form = next((form for form in forms if form.name == lead.form), forms[0])
        origin = Origin(draw.picks, dtype, form, lead.variant)
        structure = build(self._subject, self._prop, origin)
        return None if structure is None else Candidate(origin, structure, frozenset())
