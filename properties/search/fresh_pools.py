"""A hunt's pools, which Hypothesis draws. A gate does not use it, since its releases draw apart."""

from functools import lru_cache

import hypothesis
from hypothesis import strategies

from ...reference.inputs.sampling import Draw, Pick
from ...reference.op import Op
from .pools import PooledCall, PoolSize, make_pool


@lru_cache(maxsize=4)
def fresh_pool(op: Op, size: PoolSize, seed: int) -> list[PooledCall]:
    return make_pool(op, size, f"{op.name} {seed}", _drawn)


def _drawn(op: Op, size: PoolSize, seed: str) -> list[PooledCall]:
    entries = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=size.drawn,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.data())
    def collect(data: strategies.DataObject) -> None:
        def pick(asked: Pick, count: int) -> int:
            return data.draw(strategies.integers(0, count - 1))

        entries.append(PooledCall(op, Draw(pick, size.largest_axis, size.volume)))

    collect()
    return entries
