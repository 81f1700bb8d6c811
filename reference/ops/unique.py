"""The distinct elements of an array. Each NaN is distinct, and the two zeros are not.

A result's size must follow from the call, so the call says how many distinct elements there are.
"""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..accuracy.expectation import Expectation
from ..accuracy.ties import as_result, exactly_wide, no_faults
from ..attributes import Integer, Text
from ..calls import Call, call
from ..dtypes import Array
from ..expressions import value_of
from ..families.rows import ORDERED, comparable
from ..inputs.orderings import Ordered, distinct, room_for_distinct
from ..inputs.sampling import Draw, Random
from ..inputs.value_classes import ValueClass
from ..op import F, Op, op
from ..parts import Accuracy
from ..rules.constraints import TAKES_TYPE, Constraint
from ..rules.shapes import Several, Shape, may_be_at_most, several, taken_dtype

ORDERS = ("sorted", "first-seen", "any")
ORDER_KNOWN = Constraint("order-is-known", f"the order must be one of {', '.join(ORDERS)}")
SIZE_IS_RIGHT = Constraint("size-is-distinct-count", "size must count the distinct elements")
# By result, counts of faults that hold in any order. `given` is the flat input.
_FAULTS = {
    "indices": ("out_of_range(indices, given)", "unequal(picked(given, indices), values)"),
    "inverse": (
        "out_of_range(inverse.reshape(given.shape), values)",
        "unequal(picked(values, inverse.reshape(given.shape)), given)",
    ),
}
_NANS_LAST = "picked(values, np.argsort(values != values, kind='stable'))"
# By result, an expression that no order changes.
_IN_ANY_ORDER = {
    "values": "np.sort(values)",
    "indices": "np.sort(indices)",
    "counts": "picked(counts, np.argsort(values))",
}


class _WithSoManyDistinct(Ordered):
    may_be_edited = False

    def plain(
        self, rng: Random, op: Op, call: Call, classes: Sequence[ValueClass], times: int = 1
    ) -> list[Array]:
        (stack,), size = super().plain(rng, op, call, classes, times), call.attrs["size"]
        for x in stack.reshape(len(stack), stack[0].size):
            own = distinct(x, size)
            if (own == own).any():
                # An element that is one of them stays, so that a zero keeps its sign.
                is_kept = np.isin(comparable(x), comparable(own))
                x[...] = np.where(is_kept, x, rng.choice(own[own == own], len(x)))
            elif size < len(x):
                # A NaN cannot be repeated.
                x[...] = own[0] = 1
            x[rng.permutation(len(x))[:size]] = own
        return [stack]

    def can_fill(self, call: Call) -> bool:
        return bool(call.attrs["size"] <= call.elements)

    def distinct_axes(self, call: Call, position: int) -> int:
        return call.inputs[0].rank


class _InAnyAllowedOrder(Accuracy):
    def expect(
        self,
        op: Op,
        call: Call,
        stacks: Sequence[Array],
        count: int,
        types: Sequence[str],
        staged: bool = False,
    ) -> list[Expectation]:
        names, order, wide = op.result_names, call.attrs["order"], exactly_wide(stacks[0])
        right = dict(zip(names, op.apply_all([wide], call.attrs, count), strict=True))
        flat = wide.reshape(count, wide[0].size)
        is_open = (flat != flat).any(-1) | (order == "any")
        expected = []
        for (name, x), dtype in zip(right.items(), types, strict=True):
            bound = np.where(is_open, np.inf, np.zeros(x.T.shape)).T
            expected.append(as_result(name, names, dtype, x, bound))
        for name in names:
            expected += [no_faults(fault, names, flat) for fault in _FAULTS.get(name, ())]
            if text := _IN_ANY_ORDER.get(name):
                fault = f"unequal({text}, given)"
                expected.append(no_faults(fault, names, value_of(text, right)))
        if order != "any":
            # Wherever the NaNs go, the numbers keep their order.
            fault = f"unequal({_NANS_LAST}, given)"
            expected.append(no_faults(fault, names, value_of(_NANS_LAST, right)))
        return expected

    def cost(self, op: Op, call: Call) -> float:
        return 10 + call.elements / 80


def _found(x: Array, size: int, order: str) -> dict[str, Array]:
    flat = comparable(x.ravel())
    _, indices, inverse, counts = np.unique(flat, True, True, True, equal_nan=False)
    SIZE_IS_RIGHT.require(size == len(indices), size=size, distinct=len(indices))
    turn = np.argsort(indices) if order == "first-seen" else np.arange(size)
    return {
        "values": x.ravel()[indices[turn]],
        "indices": indices[turn],
        "inverse": np.argsort(turn)[inverse].reshape(x.shape),
        "counts": counts[turn],
    }


def _sample(draw: Draw, dtype: str) -> Call:
    sizes = draw.array((1, 1, 1, 1, 2, 2, 3, 0), long_axes=1)
    count = math.prod(sizes)
    wanted = draw.choice("distinct", (2, 3, count // 2, count // 2, count - 1, count, 1, 17))
    size = min(max(wanted, 1), count, room_for_distinct(dtype))
    return call(dtype, sizes, size=size, order=draw.choice("order", ORDERS))


def _spoil(valid: Call) -> Iterator[tuple[str, Call]]:
    yield "unknown-order", valid.with_attrs(order="reversed")


def _giving(*names: str) -> Callable[[F], F]:
    def shape(x: Shape, *, size: int, order: str) -> Shape | Several:
        dtype = taken_dtype(ORDERED, x)
        ORDER_KNOWN.require(order in ORDERS, order=order)
        count = 0 if 0 in x.dims else None if None in x.dims else math.prod(x.sizes)
        least = 1 if count else 0
        SIZE_IS_RIGHT.require(least <= size and may_be_at_most(size, count), size=size, input=x)
        own = {"values": Shape(dtype, (size,)), "inverse": Shape("int64", x.dims)}
        shapes = [own.get(name, Shape("int64", (size,))) for name in names]
        return several(*shapes) if len(shapes) > 1 else shapes[0]

    return op(
        shape=shape,
        constraints=(TAKES_TYPE, ORDER_KNOWN, SIZE_IS_RIGHT),
        sample=_sample,
        spoil=_spoil,
        values=_WithSoManyDistinct(),
        accuracy=_InAnyAllowedOrder(),
        derivatives=None,
        data_types=ORDERED,
        result_names=names,
    )


@_giving("values")
def unique_values(x: Array, *, size: Integer, order: Text = "sorted") -> Array:
    """The `size` distinct elements of x: sorted, as they are first seen, or in any order.

    >>> evaluate("unique_values", [3, 1, 3], size=2).tolist()
    [1, 3]
    """
    return _found(x, size, order)["values"]


@_giving("values", "counts")
def unique_counts(x: Array, *, size: Integer, order: Text = "sorted") -> tuple[Array, Array]:
    """The distinct elements, and how often each occurs.

    >>> [x.tolist() for x in evaluate("unique_counts", [3, 1, 3], size=2, order="first-seen")]
    [[3, 1], [2, 1]]
    """
    found = _found(x, size, order)
    return found["values"], found["counts"]


@_giving("values", "inverse")
def unique_inverse(x: Array, *, size: Integer, order: Text = "sorted") -> tuple[Array, Array]:
    """The distinct elements, and for each element of x its index among them.

    >>> [x.tolist() for x in evaluate("unique_inverse", [3, 1, 3], size=2)]
    [[1, 3], [1, 0, 1]]
    """
    found = _found(x, size, order)
    return found["values"], found["inverse"]


@_giving("values", "indices", "inverse", "counts")
def unique_all(x: Array, *, size: Integer, order: Text = "sorted") -> tuple[Array, ...]:
    """The distinct elements, the flat index at which each first occurs, the inverse and the counts.

    >>> [x.tolist() for x in evaluate("unique_all", [3, 1, 3], size=2)]
    [[1, 3], [1, 0], [1, 0, 1], [1, 2]]
    """
    return tuple(_found(x, size, order).values())
