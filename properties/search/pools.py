"""Each op's pool of valid calls: boundaries from an enumerator, ample ones, and random ones.

The pool of `check` depends on the op and the profile alone. A hunt draws a fresh one for each lap.
"""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from ...reference.calls import Call
from ...reference.inputs.sampling import SMALL_SIZES, Draw, Pick
from ...reference.op import Op
from ...reference.rules.shapes import Shape

# Pairs of a size and a spread, for `Draw.ample`. With equal sizes, confused axes go unnoticed by
# any check of shapes. With all sizes large, a kernel takes its tiled path.
_SMALL_AND_AMPLE = ((2, 0), (3, 0), (4, 2), (5, 3))
_LARGE_AND_AMPLE = ((9, 2), (17, 2), (17, 5), (33, 1), (33, 2), (65, 4), (65, 2), (129, 2))
_TRIES_FOR_AN_AMPLE_CALL = 4


# Words by which varied calls are chosen. Unlike traits they are never stored, and may change.
Features = frozenset[str]


@dataclass(frozen=True)
class PoolSize:
    enumerated: int
    drawn: int
    largest_axis: int
    # The most that all the sizes of one call may multiply to.
    volume: int


class PooledCall:
    """The picks that make a call, and the call that they make in the plain type.

    A run looks at few of a pool's calls, so the rest is worked out when it is asked for.
    """

    def __init__(self, op: Op, draw: Draw) -> None:
        self.call = op.draw(draw, op.plain_type)
        self._op, self.picks, self._asked = op, draw.picks, draw.asked

    @property
    def result(self) -> Shape:
        # A user's function may fail outside the domain of its kernels, so it is not run yet.
        return self._op.result(self.call) if self._op.has_shape_rule else self.call.inputs[0]

    @cached_property
    def elements(self) -> int:
        return self.call.elements + math.prod(self.result.sizes)

    @cached_property
    def features(self) -> Features:
        chosen = {f"{x.label}={self.picks[x.label]}" for x in self._asked if not x.is_of_size}
        of_values = self._op.values.features(self._op, self.call)
        return frozenset(chosen | _shape_features(self.call, self.result) | of_values)


def _shape_features(call: Call, result: Shape) -> set[str]:
    sizes = [size for shape in (*call.inputs, result) for size in shape.sizes]
    features = {
        "empty" if 0 in sizes else "filled",
        "has-one" if 1 in sizes else "no-one",
        f"longest<2^{max(4, *sizes, 0).bit_length()}",
    }
    matrices = [size for shape in call.inputs[-2:] or [result] for size in shape.sizes[-2:]]
    if min(matrices, default=0) > 6:
        features.add("tiled" if min(matrices) > 30 else "vectorized")
    for index, shape in enumerate(call.inputs[:2] or [result]):
        if shape.rank >= 2:
            rows, cols = shape.sizes[-2:]
            features.add(f"{index}:rows-cols={min(max(rows - cols, -2), 2)}")
            features.add(f"{index}:rows={min(rows, 2)}")
            features.add(f"{index}:tall={rows > cols}")
    return features


class _Branch:
    """A pick in a sampler's tree, with the answers under which some leaf is not yet drawn."""

    def __init__(self) -> None:
        self.open: list[int] = []
        self.children: dict[int, _Branch] = {}


def enumerate_picks(
    sample: Callable[[Draw], PooledCall], order: random.Random
) -> Iterator[PooledCall]:
    """Every leaf of a sampler's tree of picks on small sizes, each once.

    The order is scrambled so that any prefix is spread over the tree, most of which is too large to
    finish. Small branches, such as the unbatched calls, do get finished.
    """
    root = node = _Branch()
    # Each branch on the way to the current leaf, and which of its open answers was taken.
    path: list[tuple[_Branch, int]] = []

    def pick(asked: Pick, count: int) -> int:
        nonlocal node
        if not node.children:
            node.open = list(range(count))
        place = int(order.random() * len(node.open))
        path.append((node, place))
        index = node.open[place]
        if index not in node.children:
            node.children[index] = _Branch()
        node = node.children[index]
        return index

    while True:
        node = root
        path.clear()
        yield sample(Draw(pick, largest=SMALL_SIZES[-1]))
        for branch, place in reversed(path):
            del branch.open[place]
            if branch.open:
                break
        else:
            return


def _ample(
    op: Op, size: PoolSize, seed: str, kinds: Sequence[tuple[int, int]], count: int
) -> list[PooledCall]:
    """Calls with no degenerate part. Most others have one, which hides a bug in the arithmetic."""
    chance, entries = random.Random(f"{seed} {kinds}"), []
    for largest, spread in itertools.islice(itertools.cycle(kinds), count):
        for _ in range(_TRIES_FOR_AN_AMPLE_CALL):
            draw = Draw.ample(chance, min(largest, size.largest_axis), spread, size.volume)
            entry = PooledCall(op, draw)
            if not entry.features & {"empty", "terms>=0", "terms>=1"}:
                entries.append(entry)
                break
    return entries


def _random_calls(op: Op, size: PoolSize, seed: str) -> list[PooledCall]:
    """Python promises that `random()` repeats in every release, and no other method."""
    chance = random.Random(f"{seed} drawn")

    def pick(asked: Pick, count: int) -> int:
        # Of the large sizes, the shorter ones are likelier, since they cost far less.
        return int(chance.random() ** (2 if asked.role == "large" else 1) * count)

    return [PooledCall(op, Draw(pick, size.largest_axis, size.volume)) for _ in range(size.drawn)]


def make_pool(
    op: Op,
    size: PoolSize,
    seed: str,
    drawn: Callable[[Op, PoolSize, str], list[PooledCall]] = _random_calls,
) -> list[PooledCall]:
    if op.values.has_recipes:
        # Each call is dear, with all its recipes, so no budget reaches the end of a full pool.
        size = replace(size, enumerated=size.enumerated // 3, drawn=size.drawn // 3)
    order = random.Random(seed)
    enumerated = enumerate_picks(lambda draw: PooledCall(op, draw), order)
    entries = [*itertools.islice(enumerated, size.enumerated), *drawn(op, size, seed)]
    entries += _ample(op, size, seed, _SMALL_AND_AMPLE, size.enumerated // 5)
    entries += _ample(op, size, seed, _LARGE_AND_AMPLE, size.drawn)
    distinct = {entry.call.identity: entry for entry in entries}.values()
    return sorted(
        (e for e in distinct if e.elements <= 4 * size.volume), key=lambda _: order.random()
    )


@cache
def pool(op: Op, size: PoolSize) -> list[PooledCall]:
    return make_pool(op, size, op.name)
