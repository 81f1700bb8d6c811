"""The structures of one api, target and property, in an order in which any prefix covers the most.

No budget has a part in that order. A budget only says how far along it a search goes.
"""

import itertools
import math
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from ...adapters.binding import Form
from ...reference.dtypes import COMPLEX, FLOATS, INTEGERS, width
from ..cases.costs import CHEAP, DEAR
from ..cases.subject import Subject, exclusion
from ..cases.traits import coverage_traits
from ..judging.property import Property
from .covering import Offer, by_pairs, then_by_triples
from .origins import Candidate, Origin, allowed_edits, build, edited
from .pools import PooledCall

T = TypeVar("T")

_OFFERS_FOR_A_PLAIN_CALL = 36
# After this many tries in a row outside its domain, a form has nothing more to offer.
_FRUITLESS_TRIES = 40
# In estimated milliseconds. Only a narrow selection or the deep profile takes a unit this far.
_SPENT_BEFORE_A_SWEEP = 1000
_MOST_OF_ONE_SIZE = 60
# By a form that only converts its inputs, after each of its calls.
_TURNS_SAT_OUT = 7
_DEAREST_OWED_TURN = 230


def owed_turns(subject: Subject, prop: Property) -> int:
    """Whatever the budget, each form and element type gets a turn wherever that is cheap."""
    if subject.costs.call >= CHEAP:
        return 1
    return len(prop.forms(subject)) + len({*prop.element_types} & {*subject.op.element_types})


def candidates(
    subject: Subject, prop: Property, pool: Sequence[PooledCall], turn: int = 0, spent: float = 0
) -> Iterator[Candidate]:
    """Forms, and valid and invalid calls, take turns. Larger calls join as the cost adds up.

    A hunt takes only a few at a time. It gives the `turn` that it has reached, so that it does not
    meet the same forms, types and stagings each time, and a cost to count as `spent` already.
    """
    return iter(_Order(subject, prop, pool, turn, spent))


class _Order:
    def __init__(
        self, subject: Subject, prop: Property, pool: Sequence[PooledCall], turn: int, spent: float
    ) -> None:
        self._subject, self._prop, self._turn, self._spent = subject, prop, turn, spent
        # Its pools are small enough to be used up, in any order.
        self._is_of_a_hunt = spent > 0
        largest = prop.room(subject, math.inf)
        self._pool = _rotated([entry for entry in pool if entry.elements <= largest], turn)
        self._room = prop.room(subject, spent)

    def __iter__(self) -> Iterator[Candidate]:
        subject, prop = self._subject, self._prop
        streams = {"valid": self._valid(), "invalid": self._invalid()}
        chosen: list[Iterator[Candidate | None]]
        chosen = [streams[kind] for kind in _rotated(prop.calls, self._turn)]
        if prop.swept_variants:
            sweeps = [self._of_each_type()] if prop.sweeps_types else []
            chosen.append(itertools.chain(self._waiting(), *sweeps, self._of_one_size()))
        seen, owed = set[str](), owed_turns(subject, prop)
        for candidate in _in_turn(chosen):
            cost = prop.cost(subject, candidate.structure)
            is_too_dear = 0 < len(seen) < owed and cost > max(self._spent, _DEAREST_OWED_TURN)
            if candidate.structure.identity not in seen and not is_too_dear:
                seen.add(candidate.structure.identity)
                self._spent += cost
                self._room = prop.room(subject, self._spent)
                yield candidate

    def _offers(
        self, form: Form, pool: Sequence[PooledCall], dtypes: Sequence[str]
    ) -> Iterator[Offer]:
        return _offers(self._subject, form, pool, dtypes, lambda: self._room)

    def _valid(self) -> Iterator[Candidate]:
        forms = _rotated(self._prop.forms(self._subject), self._turn)
        # Each form starts elsewhere in the pool, so that the forms of one api share the work.
        starts = (index * len(self._pool) // len(forms) for index in range(len(forms)))
        streams = (self._of_form(form, start) for form, start in zip(forms, starts, strict=True))
        return _in_turn(
            _seldom(stream) if form.recipe else stream
            for form, stream in zip(forms, streams, strict=True)
        )

    def _of_form(self, form: Form, start: int) -> Iterator[Candidate]:
        pool, first_variant = _rotated(self._pool, start), start + self._turn
        offers = by_pairs(self._offers(form, pool, self._prop.element_types))
        if not self._is_of_a_hunt:
            # The plain call below takes the first variant.
            shift = first_variant or 1
            offers = then_by_triples(offers, lambda turn: self._prop.variant_word(shift + turn))
        if first_variant == 0:
            # However small the budget, the first call is one that every framework has a kernel for.
            plain = itertools.islice(
                self._offers(form, pool, [self._subject.op.plain_type]), _OFFERS_FOR_A_PLAIN_CALL
            )
            ordinary = sorted(plain, key=lambda o: ("empty" in o[1], "has-one" in o[1]))[:1]
            offers = itertools.chain(ordinary, offers)
        refused = 0
        for variant, (origin, _) in enumerate(offers, first_variant):
            origin = replace(origin, variant=variant)
            if structure := build(self._subject, self._prop, origin):
                refused = 0
                yield Candidate(origin, structure)
            elif (refused := refused + 1) == _FRUITLESS_TRIES:
                return

    def _waiting(self) -> Iterator[None]:
        for _ in self._pool:
            if self._spent >= _SPENT_BEFORE_A_SWEEP:
                return
            yield None

    def _of_one_size(self) -> Iterator[Candidate]:
        """Where all axes are equally long, code that confuses two of them raises no error.

        Few calls are so, and each needs its own staging too, so chance would seldom pair them.
        """
        entries = sorted(filter(_has_one_size, self._pool), key=lambda entry: entry.elements)
        form = self._prop.forms(self._subject)[0]
        types = [self._subject.op.plain_type, *self._prop.further_swept_types]
        offers = by_pairs(self._offers(form, _rotated(entries, self._turn), types))
        for origin, _ in itertools.islice(offers, _MOST_OF_ONE_SIZE):
            for variant in self._prop.swept_variants:
                staged = replace(origin, variant=variant)
                if structure := build(self._subject, self._prop, staged):
                    yield Candidate(staged, structure)

    def _of_each_type(self) -> Iterator[Candidate]:
        """Each type on a call that fills a tile, a small one, and one with a single row.

        Kernels differ by type and size, and a dear mode has too few calls to pair them by chance.
        """
        degenerate, short = ("empty", "has-one", "terms>=0", "terms>=1"), ("terms>=2", "terms>=8")
        whole = [e for e in self._pool if e.features.isdisjoint(degenerate)]
        tiled = [e for e in whole if "tiled" in e.features and e.features.isdisjoint(short)]
        small = [e for e in whole if "longest<2^3" in e.features]
        one_row = [e for e in self._pool if _has_one_row(e)]
        form = self._prop.forms(self._subject)[0]
        types = list(dict.fromkeys(self._prop.element_types))
        is_dear = self._subject.costs.call >= DEAR
        if self._subject.op.values.wants_long_sums:
            # The narrower the type, the more lanes of a vector lie past a reduction's end.
            types.sort(key=lambda dtype: (dtype == "bool", width(dtype)))
        elif is_dear:
            types.sort(key=_place_in_family)
        tiled.sort(key=lambda entry: entry.elements)
        # A dear mode affords only a pack or two, so those must hold both of the likeliest kinds.
        for kinds in [[tiled, one_row], [small]] if is_dear else [[tiled], [small], [one_row]]:
            for (turn, dtype), entries in itertools.product(enumerate(types), kinds):
                offers = self._offers(form, _rotated(entries, turn), [dtype])
                for origin, _ in itertools.islice(offers, _FRUITLESS_TRIES):
                    if structure := build(self._subject, self._prop, origin):
                        yield Candidate(origin, structure)
                        break

    def _invalid(self) -> Iterator[Candidate]:
        """Around each valid call, the edits that have been tried least, and ever more of them."""
        tried: Counter[object] = Counter()
        fruitless, variants = 0, itertools.count(self._turn)
        for origin, structure in self._valid():
            edits = _rotated(allowed_edits(self._subject, self._prop, structure), self._turn)
            fruitless = 0 if edits else fruitless + 1
            if fruitless == _FRUITLESS_TRIES:
                return
            share = max(
                4, int((2 * self._spent / self._prop.cost(self._subject, structure)) ** 0.5)
            )
            for _ in range(min(share, len(edits))):
                edit = min(edits, key=lambda e: (tried[e[:2]], tried[e.constraint], tried[e[:3]]))
                edits.remove(edit)
                tried.update([edit.constraint, edit[:2], edit[:3]])
                varied = replace(origin, variant=next(variants))
                if invalid := edited(self._subject, self._prop, varied, structure, edit):
                    yield invalid


def of_type(
    subject: Subject, prop: Property, pool: Sequence[PooledCall], dtype: str
) -> Iterator[Candidate]:
    """Calls of the first form in one element type that are not empty, with a size of 1 last."""
    filled = [entry for entry in pool if "empty" not in entry.features]
    filled.sort(key=lambda entry: "has-one" in entry.features)
    return _of_first_form(subject, prop, filled, dtype)


def domain_traits(subject: Subject, prop: Property, pool: Sequence[PooledCall]) -> set[str]:
    """The coverage traits of the pool's calls that the first form takes."""
    types = subject.binding.declared_types or subject.op.element_types
    words = set(types)
    for _, structure in _of_first_form(subject, prop, pool, types[0]):
        words |= coverage_traits(subject, structure)
    return words


def _of_first_form(
    subject: Subject, prop: Property, pool: Sequence[PooledCall], dtype: str
) -> Iterator[Candidate]:
    room = prop.room(subject, 0)
    for origin, _ in _offers(subject, prop.forms(subject)[0], pool, [dtype], lambda: room):
        if structure := build(subject, prop, origin):
            yield Candidate(origin, structure)


def _place_in_family(dtype: str) -> int:
    """Sorts one type of each family before a second of any, and the narrowest first."""
    family = next((x for x in (FLOATS, COMPLEX, INTEGERS) if dtype in x), [dtype])
    return sorted(family, key=width).index(dtype)


def _has_one_size(entry: PooledCall) -> bool:
    sizes = {size for shape in entry.call.inputs for size in shape.sizes}
    return sizes in ({2}, {3}) and max(shape.rank for shape in entry.call.inputs) > 1


def _has_one_row(entry: PooledCall) -> bool:
    """A compiler may take it for a vector, and make an elementwise op and a sum of a product."""
    sizes = [size for shape in entry.call.inputs for size in shape.sizes]
    return "0:rows=1" in entry.features and sizes.count(1) == 1 and 0 not in sizes


def _rotated(items: Sequence[T], turn: int) -> list[T]:
    start = turn % max(len(items), 1)
    return [*items[start:], *items[:start]]


def _seldom(stream: Iterator[Candidate]) -> Iterator[Candidate | None]:
    for candidate in stream:
        yield candidate
        yield from [None] * _TURNS_SAT_OUT


def _in_turn(streams: Iterable[Iterator[Candidate | None]]) -> Iterator[Candidate]:
    """A stream is asked only when its turn comes, since most units stop within the first round."""
    waiting = deque(streams)
    while waiting:
        stream = waiting.popleft()
        for candidate in itertools.islice(stream, 1):
            waiting.append(stream)
            if candidate is not None:
                yield candidate


def _offers(
    subject: Subject,
    form: Form,
    pool: Sequence[PooledCall],
    dtypes: Sequence[str],
    room: Callable[[], float],
) -> Iterator[Offer]:
    """Every entry in the form's domain, once in each element type, if it fits the room by then."""
    dtypes = [dtype for dtype in dtypes if dtype in subject.op.element_types]
    for limit in form.limits:
        dtypes = [dtype for dtype in dtypes if limit.types is None or dtype in limit.types]
    untyped = replace(form, limits=tuple(limit for limit in form.limits if limit.types is None))
    inside = (
        entry
        for entry in pool
        if not (untyped.limits and exclusion(untyped, subject.site_of(entry.call, entry.result)))
    )
    for lap, entries in enumerate(itertools.tee(inside, len(dtypes))):
        fitting = (entry for entry in entries if entry.elements <= room())
        for index, entry in enumerate(fitting):
            dtype = dtypes[(index + lap) % len(dtypes)]
            yield Origin(entry.picks, dtype, form), entry.features | {dtype, f"form={form.name}"}
