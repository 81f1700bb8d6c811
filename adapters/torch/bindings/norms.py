"""PyTorch's apis for norms of vectors and of matrices."""

import math

from ...binding import VALID, CallSite, Form, Limit, bind, form
from ...conventions.axes import ONE_NORM_AXIS, OPEN_ON_EMPTY, norm_axis
from ...conventions.dtypes import SINGLE_AND_DOUBLE
from ..spellings import SCALAR_HAS_AXIS, function_with_out

_NORM_LIMITS = (OPEN_ON_EMPTY, SCALAR_HAS_AXIS)
_BY_NAME = Limit("takes an order for a vector norm", lambda c: isinstance(c.attrs.ord, str))
_LEADING_AXES = (
    "norm = torch.linalg.matrix_norm(a.movedim((-2, -1), (1, 0)), {ord}, (1, 0), {keepdims})\n"
    "norm.movedim((0, 1), (-2, -1)) if {keepdims} else norm"
)


def _reduces_entries(c: CallSite) -> bool:
    axes = range(c.rank) if c.attrs.axes is None else c.attrs.axes
    return c.broken is not None or all(c.shapes[0][axis] for axis in axes)


_HAS_ENTRIES = Limit(
    "says in its error that it takes no largest of no entries",
    lambda c: c.attrs.ord != math.inf or _reduces_entries(c),
)


def _in_double(start: str) -> Form:
    """`start` is the call without its last bracket."""

    def code(c: CallSite) -> str:
        return f"{start}, dtype=torch.{'complex128' if 'complex' in c.element_type else 'float64'})"

    return form("in-double", code, VALID, result_dtype=lambda dtype: "float64")


BINDINGS = [
    function_with_out(
        "vector_norm",
        "torch.linalg.vector_norm",
        "x, {ord}, {axes}, {keepdims}",
        _in_double("torch.linalg.vector_norm(x, {ord}, {axes}, {keepdims}"),
        _HAS_ENTRIES,
        *_NORM_LIMITS,
    ),
    bind(
        "vector_norm",
        "torch.linalg.norm",
        lambda c: f"torch.linalg.norm(x, {{ord}}, {norm_axis(c)}, {{keepdims}})",
        ONE_NORM_AXIS,
        _HAS_ENTRIES,
        *_NORM_LIMITS,
    ),
    function_with_out(
        "vector_norm",
        "torch.norm",
        "x, {ord}, {axes}, {keepdims}",
        _in_double("torch.norm(x, {ord}, {axes}, {keepdims}"),
        _HAS_ENTRIES,
        *_NORM_LIMITS,
    ),
    bind(
        "vector_norm",
        "torch.Tensor.norm",
        "x.norm({ord}, {axes}, {keepdims})",
        _in_double("x.norm({ord}, {axes}, {keepdims}"),
        _HAS_ENTRIES,
        *_NORM_LIMITS,
    ),
    function_with_out(
        "matrix_norm",
        "torch.linalg.matrix_norm",
        "a, {ord}, keepdim={keepdims}",
        _in_double("torch.linalg.matrix_norm(a, {ord}, keepdim={keepdims}"),
        form("leading-axes", _LEADING_AXES, VALID),
        SINGLE_AND_DOUBLE,
        OPEN_ON_EMPTY,
    ),
    function_with_out(
        "matrix_norm",
        "torch.linalg.norm",
        "a, {ord}, (-2, -1), {keepdims}",
        _in_double("torch.linalg.norm(a, {ord}, (-2, -1), {keepdims}"),
        SINGLE_AND_DOUBLE,
        *_NORM_LIMITS,
    ),
    bind(
        "matrix_norm",
        "torch.norm",
        "torch.norm(a, {ord}, (-2, -1), {keepdims})",
        _BY_NAME,
        SINGLE_AND_DOUBLE,
    ),
]
