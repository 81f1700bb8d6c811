"""The order in which a gate takes a pool's calls."""

import itertools
import random

from opconform.properties.search.covering import by_pairs, then_by_triples


def offers():
    """Six features, each with a common value and three rare ones."""
    chance = random.Random(0)
    rows = (chance.choices("abcd", (6, 1, 1, 1), k=6) for _ in range(3000))
    return [(n, frozenset(f"{i}{x}" for i, x in enumerate(row))) for n, row in enumerate(rows)]


def triples(chosen):
    return {x for _, words in chosen for x in itertools.combinations(sorted(words), 3)}


def test_triples_come_sooner_and_no_call_is_lost():
    paired = list(by_pairs(iter(offers())))
    tripled = list(then_by_triples(iter(paired), lambda turn: ""))
    assert tripled[:60] == paired[:60]
    assert sorted(tripled) == offers()
    assert len(triples(tripled[:300])) > 1.15 * len(triples(paired[:300]))
