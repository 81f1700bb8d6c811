"""The ranks that TensorFlow's kernels are built for, as their error messages say. XLA has all."""

import itertools
from collections.abc import Iterable

from ..binding import Binding, CallSite, Limit, limited

# Of SelectV2, which many functions and gradients use, and which merges no axes.
_MOST_SELECTED_AXES = 8


def _merged_rank(c: CallSite, result: tuple[int, ...]) -> int:
    """Neighbouring axes merge where the same inputs stretch, and those of size 1 are dropped."""
    shapes = [(1,) * (len(result) - len(shape)) + shape for shape in c.shapes]
    stretched = [
        tuple(shape[axis] == 1 for shape in shapes) for axis, size in enumerate(result) if size != 1
    ]
    if c.staging.mapped:
        stretched.insert(0, tuple(axis is None for axis in c.staging.mapped))
    return len(list(itertools.groupby(stretched)))


def broadcasts_up_to(rank: int) -> Limit:
    def allows(c: CallSite) -> bool:
        if c.mode == "xla" or c.result_shape is None:
            return True
        may_select = len(c.result_shape) + bool(c.staging.mapped) <= _MOST_SELECTED_AXES
        return may_select and _merged_rank(c, c.result_shape) <= rank

    return Limit(f"broadcasts up to {rank} axes, once it has merged those that are alike", allows)


BROADCASTS = broadcasts_up_to(5)
MIRRORS = Limit("mirrors up to rank 5", lambda c: c.mode == "xla" or c.rank <= 5)


def broadcasting(bindings: Iterable[Binding]) -> list[Binding]:
    """For a list of functions of single elements."""
    return [limited(binding, BROADCASTS) for binding in bindings]
