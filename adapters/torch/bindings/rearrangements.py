"""PyTorch's apis and oracles for reshapes and transposes."""

import itertools
import math

from ...binding import CallSite, Form, Limit, bind, form, oracle
from ...conventions.axes import FLAT, ONE_SWAP, REVERSED, SWAPS_MATRIX_AXES, two_axes
from ..spellings import NOT_EMPTY, SCALAR_HAS_AXIS, function_and_method, function_with_out, laid_out

_CONTIGUOUS = Limit(
    "needs strides that allow a view", lambda c: not c.staging.views and c.mode != "vmap"
)
_AT_MOST_A_MATRIX = Limit("is for matrices", lambda c: c.rank <= 2)


def _merged_axes(c: CallSite) -> tuple[int, int] | None:
    """The first and the last of the axes that the call merges into one, if that is all it does."""
    sizes = c.shapes[0]
    for first, last in itertools.combinations_with_replacement(range(c.rank), 2):
        if c.result_shape == (
            *sizes[:first],
            math.prod(sizes[first : last + 1]),
            *sizes[last + 1 :],
        ):
            return first, last - c.rank
    return None


def _merging(start: str) -> Form:
    merges = Limit("merges one run of axes", _merged_axes)
    return form("some-axes", lambda c: f"{start}{str(_merged_axes(c))[1:]}", merges)


BINDINGS = [
    *function_and_method("reshape", "reshape", ["x", "{shape}"]),
    bind("reshape", "torch.Tensor.view", "x.view({shape})", _CONTIGUOUS),
    function_with_out("reshape", "torch.view_copy", "x, {shape}"),
    bind(
        "reshape",
        "torch.flatten",
        form("plain", "torch.flatten(x)", FLAT),
        _merging("torch.flatten(x, "),
    ),
    bind(
        "reshape",
        "torch.Tensor.flatten",
        form("plain", "x.flatten()", FLAT),
        _merging("x.flatten("),
    ),
    bind("reshape", "torch.ravel", "torch.ravel(x)", FLAT),
    *function_and_method("transpose", "permute", ["x", "{axes}"]),
    bind("transpose", "torch.permute_copy", "torch.permute_copy(x, {axes})"),
    bind(
        "transpose",
        "torch.movedim",
        lambda c: f"torch.movedim(x, {{axes}}, {tuple(range(c.rank))})",
        SCALAR_HAS_AXIS,
    ),
    bind("transpose", "torch.transpose", lambda c: f"torch.transpose(x, {two_axes(c)})", ONE_SWAP),
    bind("transpose", "torch.Tensor.transpose", lambda c: f"x.transpose({two_axes(c)})", ONE_SWAP),
    bind("transpose", "torch.swapaxes", lambda c: f"torch.swapaxes(x, {two_axes(c)})", ONE_SWAP),
    bind("transpose", "torch.t", "torch.t(x)", REVERSED, _AT_MOST_A_MATRIX),
    bind("transpose", "torch.Tensor.mT", "x.mT", SWAPS_MATRIX_AXES),
    bind("transpose", "torch.adjoint", "torch.adjoint(x.conj().resolve_conj())", SWAPS_MATRIX_AXES),
    oracle(
        "reshape_is_bitcast",
        "torch.Tensor.view",
        "dense",
        # That view succeeds is not enough: it is free to choose other strides than b's.
        lambda c: (
            laid_out(c, 0) + laid_out(c, 1) + "try:\n"
            "    view = a.view(b.shape)\n"
            "except RuntimeError:\n"
            "    return dict(bitcast=False)\n"
            "long_axes = [axis for axis in range(b.ndim) if b.size(axis) > 1]\n"
            "dict(bitcast=all(view.stride(axis) == b.stride(axis) for axis in long_axes))"
        ),
        NOT_EMPTY,
    ),
]
