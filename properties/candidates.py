"""Chooses the structures for one api, target and property, so that any prefix covers the most."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..adapters.backend import MappedAxes
from ..adapters.binding import Form
from ..reference.sampling import Draw, Picks
from .bench import Subject, exclusion
from .cases import Structure
from .edits import Edit, invalid_neighbours
from .pools import Entry
from .property import Property

# Each choice is the best of this many, until a form has had enough to cover most pairs of traits.
_WINDOW = 12
_CAREFUL_CHOICES = 60
# An api that meets no invalid call around this many valid ones has none in its domain.
_FRUITLESS_NEIGHBOURS = 40


@dataclass(frozen=True)
class Origin:
    """All that makes a structure. The shrinker simplifies this, and builds the structure anew."""

    picks: Picks
    dtype: str
    form: Form
    # Indexes the ways to map the inputs, and to choose those that are differentiated.
    variant: int = 0
    # For an invalid call: the constraint, and the kind and place of the edit that broke it.
    edit: tuple[str, str, str] | None = None


class Candidate(NamedTuple):
    origin: Origin
    structure: Structure
    traits: frozenset[str]


def build(subject: Subject, prop: Property, origin: Origin) -> Structure | None:
    """The structure, or None where it lies outside the form's domain."""
    call = subject.op.draw(Draw.replaying(origin.picks), origin.dtype)
    count = len(call.inputs)
    mappings, choices = _mappings(subject, count), _differentiated(prop, count)
    mapped = mappings[origin.variant % len(mappings)]
    valid = Structure(call, origin.form, mapped, choices[origin.variant // 2 % len(choices)])
    if subject.excludes(valid):
        return None
    if origin.edit is None:
        return valid
    alike = [edit for edit in _edits(subject, valid) if edit.constraint == origin.edit[0]]
    closest = max(
        alike,
        key=lambda edit: (edit[:3] == origin.edit, edit.kind in (origin.edit or ())),
        default=None,
    )
    return closest and replace(valid, call=closest.call, neighbour=call)


def _mappings(subject: Subject, count: int) -> list[MappedAxes]:
    if subject.target.mode != "vmap":
        return [()]
    axes = (*subject.target.backend.mappable_axes, None)
    return [m for m in itertools.product(axes, repeat=count) if m != (None,) * count]


def _differentiated(prop: Property, count: int) -> list[tuple[int, ...]]:
    if not prop.differentiates:
        return [()]
    return [choice for index in range(count) for choice in (tuple(range(count)), (index,))]


def _edits(subject: Subject, valid: Structure) -> list[Edit]:
    return [
        edit
        for edit in invalid_neighbours(subject.op, valid.call)
        if not exclusion(valid.form, subject.site_of(edit.call, edit.constraint, False))
    ]


def candidates(
    subject: Subject, prop: Property, pool: Sequence[Entry], budget: float
) -> Iterator[Candidate]:
    """The forms take turns. `budget` is what the caller means to spend, in milliseconds."""
    streams = [
        _valid(subject, prop, form, pool, turn) for turn, form in enumerate(subject.binding.forms)
    ]
    valid = (c for row in itertools.zip_longest(*streams) for c in row if c is not None)
    seen = set()
    for candidate in _invalid(subject, prop, valid, budget) if prop.breaks_constraints else valid:
        if candidate.structure.identity not in seen:
            seen.add(candidate.structure.identity)
            yield candidate


def _offers(
    subject: Subject, prop: Property, form: Form, pool: Sequence[Entry], dtypes: Sequence[str]
) -> Iterator[tuple[Origin, frozenset[str]]]:
    """Every entry in the form's domain, once in each element type."""
    for lap in range(len(dtypes)):
        offered = 0
        for index, entry in enumerate(pool):
            dtype = dtypes[(index + lap) % len(dtypes)]
            site = subject.site_of(entry.call, entry.result, prop.differentiates)
            if (
                exclusion(form, replace(site, element_type=dtype))
                or entry.elements > prop.most_elements
            ):
                continue
            offered += 1
            traits = entry.traits | {dtype, f"form={form.name}"}
            yield Origin(entry.picks, dtype, form, offered + lap - 1), traits
        if not offered:
            return


def _valid(
    subject: Subject, prop: Property, form: Form, pool: Sequence[Entry], turn: int
) -> Iterator[Candidate]:
    # Each form starts elsewhere in the pool, so that the forms of one api share the work.
    start = turn * len(pool) // len(subject.binding.forms)
    pool = [*pool[start:], *pool[:start]]
    offers = _covering(_offers(subject, prop, form, pool, prop.element_types))
    if turn == 0:
        # However small the budget, the first call is one that every framework has a kernel for.
        plain = itertools.islice(_offers(subject, prop, form, pool, ["float32"]), 3 * _WINDOW)
        ordinary = sorted(plain, key=lambda o: ("empty" in o[1], "has-one" in o[1]))[:1]
        offers = itertools.chain([(replace(o, variant=0), t) for o, t in ordinary], offers)
    for origin, traits in offers:
        if structure := build(subject, prop, origin):
            yield Candidate(origin, structure, traits)


def _covering(
    offers: Iterator[tuple[Origin, frozenset[str]]],
) -> Iterator[tuple[Origin, frozenset[str]]]:
    """The same offers, with those that bring the most new traits and pairs of traits first."""
    partners: dict[str, set[str]] = {}
    passed_over = []

    def novelty(offer: tuple[Origin, frozenset[str]]) -> float:
        traits = offer[1]
        new = sum(len(traits - partners[t]) if t in partners else 3 * len(traits) for t in traits)
        # Per pair, or the calls with the most picks would always win. Empty calls have few values.
        return new / len(traits) ** 2 * (0.7 if "empty" in traits else 1)

    for _ in range(_CAREFUL_CHOICES):
        window = list(itertools.islice(offers, _WINDOW))
        if not window:
            break
        best = window.pop(max(range(len(window)), key=lambda index: novelty(window[index])))
        passed_over += window
        for trait in best[1]:
            partners.setdefault(trait, set()).update(best[1])
        yield best
    yield from passed_over
    yield from offers


def _invalid(
    subject: Subject, prop: Property, valid: Iterator[Candidate], budget: float
) -> Iterator[Candidate]:
    """Around each valid call, the edits that have been tried least."""
    tried: Counter[object] = Counter()
    fruitless = 0
    for origin, structure, traits in valid:
        edits = _edits(subject, structure)
        fruitless = 0 if edits else fruitless + 1
        if fruitless == _FRUITLESS_NEIGHBOURS:
            return
        share = max(4, int((budget / prop.cost(subject, structure)) ** 0.5))
        for _ in range(min(share, len(edits))):
            edit = min(edits, key=lambda e: (tried[e[:2]], tried[e.constraint], tried[e[:3]]))
            edits.remove(edit)
            tried.update([edit.constraint, edit[:2], edit[:3]])
            yield Candidate(
                replace(origin, edit=edit[:3]),
                replace(structure, call=edit.call, neighbour=structure.call),
                traits | {edit.constraint, edit.kind},
            )
