"""PyTorch's apis for Kronecker, outer, dot and cross products."""

from ...binding import CallSite, Limit, element_types
from ...conventions.dtypes import PROMOTES
from ..spellings import SCALAR_HAS_AXIS, function_and_method, function_with_out

_EQUAL_RANKS = Limit("takes inputs of one rank", lambda c: c.rank == c.ranks[1])
_NUMBERS = element_types(
    "lists floating, complex and integral types, and not bool",
    *("float32", "float64", "float16", "bfloat16", "complex64", "complex128"),
    *("int32", "int64", "int8", "int16", "uint8", "uint16", "uint32", "uint64"),
)


def _stretches_vectors(c: CallSite) -> bool:
    return c.broken is not None and 1 in (*c.shapes[0], *c.shapes[1])


_COUNTS_AFTER_BROADCASTING = Limit(
    "broadcasts the inputs, the summed axis too, before it counts axes",
    lambda c: (
        (c.rank == c.ranks[1] and not _stretches_vectors(c)) or (not c.broken and c.attrs.axis < 0)
    ),
)

BINDINGS = [
    *function_and_method("kron", "kron", ["a", "b"], PROMOTES, out=True),
    *function_and_method("outer", "outer", ["a", "b"], PROMOTES, out=True),
    *function_and_method("outer", "ger", ["a", "b"], PROMOTES, out=True),
    function_with_out(
        "vecdot",
        "torch.linalg.vecdot",
        "a, b, dim={axis}",
        _COUNTS_AFTER_BROADCASTING,
        SCALAR_HAS_AXIS,
        _NUMBERS,
        rounds_products=lambda c: True,
    ),
    function_with_out("cross", "torch.linalg.cross", "a, b, dim={axis}", _EQUAL_RANKS),
    *function_and_method("cross", "cross", ["a", "b", "{axis}"], _EQUAL_RANKS, out=True),
]
