"""One row for each op of Core ATen that is followed. The arguments are those of its schema."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..tracked import reductions
from ..tracked.array import tracked
from . import aten_windows
from .rows import (
    Row,
    added,
    along,
    assigned,
    by_numpy,
    log_of_running_sum,
    of,
    padded,
    pieces,
    quotient,
    same_as,
    top,
    without_slope,
)

_SAME_NAME = """
    acos acosh asin asinh atan atan2 atanh cos cosh digamma erf erfc erfinv exp exp2 expm1 hypot i0
    lgamma log log10 log1p log2 logaddexp rsqrt sigmoid silu sin sinh sqrt tan tanh
"""
_BY_NUMPY: dict[str, tuple[str, Callable[..., Any]]] = {
    "abs": ("abs", abs),
    "neg": ("negative", np.negative),
    "mul": ("multiply", np.multiply),
    "reciprocal": ("reciprocal", lambda x: 1 / x),
    "pow": ("pow", np.power),
    "relu": ("relu", lambda x: np.maximum(x, 0)),
    "round.default": ("round", np.rint),
    "remainder": ("remainder", np.remainder),
    "floor_divide": ("floor_divide", np.floor_divide),
    "bitwise_not": ("bitwise_invert", np.invert),
    "eq": ("equal", np.equal),
    "ne": ("not_equal", np.not_equal),
    "lt": ("less", np.less),
    "le": ("less_equal", np.less_equal),
    "gt": ("greater", np.greater),
    "ge": ("greater_equal", np.greater_equal),
    "where": ("where", np.where),
    "mm": ("matmul", np.matmul),
    "bmm": ("matmul", np.matmul),
}
_OF_NUMPYS_NAME = """
    bitwise_and bitwise_or bitwise_xor ceil floor fmod isinf isnan logical_and logical_not
    logical_or logical_xor maximum minimum sign trunc
"""


def _axes(x: Any, dims: Sequence[int] | int | None) -> tuple[int, ...] | None:
    """An empty list means every axis, and a scalar has one."""
    if dims in (None, []) or x.ndim == 0:
        return None
    return (dims,) if isinstance(dims, int) else tuple(dims or ())


def _reduction(op: str, function: Callable[..., Any]) -> Row:
    return Row(op, lambda x, dims=None, keep=False: function(x, _axes(x, dims), keepdims=keep))


def _with_index(op: str, value: Callable[..., Any], index: Callable[..., Any]) -> Row:
    return Row(
        op, lambda x, dim, keep: (value(x, dim, keepdims=keep), index(x, dim, keepdims=keep))
    )


def _var(x: Any, dims: Any = None, *, correction: float | None, keepdim: bool) -> Any:
    return np.var(x, _axes(x, dims), ddof=1 if correction is None else correction, keepdims=keepdim)


def _norm(x: Any, order: float, dims: Any, keep: bool) -> Any:
    axes = _axes(x, dims) or tuple(range(x.ndim))
    lines = np.moveaxis(x, axes, range(len(axes)))
    norms = np.linalg.norm(lines.reshape(-1, *lines.shape[len(axes) :]), order, 0)
    return np.expand_dims(norms, axes) if keep else norms


def _divide(a: Any, b: Any, *, rounding_mode: str | None = None) -> Any:
    if rounding_mode is None:
        return tracked(a) / b
    return quotient(a, b) if rounding_mode == "trunc" else tracked(a) // b


def _scaled(x: Any, factor: float) -> Any:
    return x if factor == 1 else factor * x


def _addmm(bias: Any, a: Any, b: Any, *, beta: float, alpha: float) -> Any:
    product = _scaled(a @ b, alpha)
    return product if beta == 0 else product + _scaled(bias, beta)


def _normalized(x: Any, axes: tuple[int, ...], eps: float) -> tuple[Any, Any, Any]:
    mean = x.mean(axes, keepdims=True)
    centred = x - mean
    factor = 1 / np.sqrt((centred * centred).mean(axes, keepdims=True) + eps)
    return centred * factor, mean, factor


def _affine(x: Any, weight: Any, bias: Any, trailing_axes: int = 0) -> Any:
    index = (..., *[None] * trailing_axes)
    x = x if weight is None else x * weight[index]
    return x if bias is None else x + bias[index]


def _layer_norm(x: Any, sizes: Sequence[int], weight: Any, bias: Any, eps: float) -> Any:
    result, *statistics = _normalized(x, tuple(range(x.ndim - len(sizes), x.ndim)), eps)
    return _affine(result, weight, bias), *statistics


def _group_norm(
    x: Any, weight: Any, bias: Any, batch: int, channels: int, area: int, groups: int, eps: float
) -> Any:
    result, mean, factor = _normalized(x.reshape(batch, groups, -1), (2,), eps)
    return _affine(result.reshape(x.shape), weight, bias, x.ndim - 2), mean[..., 0], factor[..., 0]


def _batch_norm(x: Any, weight: Any, bias: Any, *rest: Any) -> Any:
    """Its forms differ in whether they have running statistics, and a flag for training."""
    *running, eps = rest[:-2] + rest[-1:]
    if running[-1] is True:
        result = _normalized(x, (0, *range(2, x.ndim)), eps)[0]
    else:
        mean, variance = (own[(..., *[None] * (x.ndim - 2))] for own in running[:2])
        result = (x - mean) / np.sqrt(variance + eps)
    return _affine(result, weight, bias, x.ndim - 2)


def _safe_softmax(x: Any, dim: int, dtype: Any = None) -> Any:
    """A row that is wholly masked gives zeros."""
    is_masked = (x.node.value == -math.inf).all(dim, keepdims=True)
    return np.where(is_masked, 0, reductions.softmax(np.where(is_masked, 0, x), dim))


def _elu(x: Any, alpha: float, scale: float, input_scale: float) -> Any:
    return _scaled(
        np.where(x > 0, x, alpha * np.expm1(_scaled(np.minimum(x, 0), input_scale))), scale
    )


def _expand(x: Any, sizes: Sequence[int], *, implicit: bool = False) -> Any:
    own = (1,) * (len(sizes) - x.ndim) + x.shape
    return np.broadcast_to(
        x, [old if new == -1 else new for old, new in zip(own, sizes, strict=True)]
    )


def _squeeze(x: Any, dims: Sequence[int] | int | None = None) -> Any:
    axes = range(x.ndim) if dims is None else _axes(x, dims) or ()
    return x.squeeze(tuple(axis for axis in axes if x.shape[axis] == 1))


def _concat(parts: Sequence[Any], dim: int) -> Any:
    # An empty vector may stand beside arrays of any rank.
    return np.concatenate([x for x in parts if x.shape != (0,)] or parts, dim)


def _pad(x: Any, widths: Sequence[int], value: float) -> Any:
    pairs = [(*widths[i : i + 2], 0) for i in range(0, len(widths), 2)]
    return padded(x, value, [(0, 0, 0)] * (x.ndim - len(pairs)) + pairs[::-1])


def _copying_pad(mode: str) -> Row:
    def pad(x: Any, widths: Sequence[int]) -> Any:
        pairs = [widths[i : i + 2] for i in range(0, len(widths), 2)]
        return np.pad(x, [[0, 0]] * (x.ndim - len(pairs)) + pairs[::-1], mode)  # type: ignore[call-overload]

    return Row(f"pad_{mode}", pad)


def _index(indices: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(slice(None) if index is None else index for index in indices)


def _places(index: Any, dim: int) -> tuple[Any, ...]:
    """For a gather or a scatter, whose index may be shorter than the array along every axis."""
    places: list[Any] = list(np.indices(index.shape, sparse=True))
    places[dim] = index
    return tuple(places)


def _gather(x: Any, dim: int, index: Any, *, sparse_grad: bool) -> Any:
    lengths = [slice(None if axis == dim % x.ndim else n) for axis, n in enumerate(index.shape)]
    return np.take_along_axis(x[tuple(lengths)], index, dim)


def _scatter(update: Callable[..., Any]) -> Callable[..., Any]:
    def scatter(x: Any, dim: int, index: Any, source: Any) -> Any:
        own = source[tuple(map(slice, index.shape))] if np.ndim(source) else source
        return update(x, _places(index, dim), own)

    return scatter


def _embedding(
    weight: Any, index: Any, padding_index: int, by_frequency: bool, sparse: bool
) -> Any:
    rows = weight[index]
    return np.where((index == padding_index)[..., None], without_slope(rows), rows)


def _arange(start: float, end: float | None = None, step: float = 1) -> Any:
    start, end = (0, start) if end is None else (start, end)
    return start + step * tracked(np.arange(math.ceil((end - start) / step)))


def _sort(x: Any, dim: int = -1, descending: bool = False, *, stable: bool | None = False) -> Any:
    return top(x, x.shape[dim], dim, descending, bool(stable))


ROWS: dict[str, Row] = {
    **{name: same_as(name) for name in _SAME_NAME.split()},
    **{name: by_numpy(name, getattr(np, name)) for name in _OF_NUMPYS_NAME.split()},
    **{name: by_numpy(*row) for name, row in _BY_NUMPY.items()},
    **aten_windows.ROWS,
    "add": Row("add", lambda a, b, alpha=1: tracked(a) + _scaled(b, alpha)),
    "sub": Row("subtract", lambda a, b, alpha=1: tracked(a) - _scaled(b, alpha)),
    "div": Row("divide", _divide),
    "clamp": Row("clip", np.clip),
    "hardtanh": Row("hardtanh", np.clip),
    "leaky_relu": Row("leaky_relu", lambda x, slope: np.where(x > 0, x, slope * x)),
    "elu": Row("elu", _elu),
    "gelu": Row("gelu", lambda x, *, approximate: of("gelu", x, approximate=approximate == "tanh")),
    "sum": _reduction("sum", np.sum),
    "mean": _reduction("mean", np.mean),
    "prod": _reduction("prod", np.prod),
    "any": _reduction("any", np.any),
    "all": _reduction("all", np.all),
    **dict.fromkeys(("amax", "max.default"), _reduction("max", np.max)),
    **dict.fromkeys(("amin", "min.default"), _reduction("min", np.min)),
    "max.dim": _with_index("max", np.max, np.argmax),
    "min.dim": _with_index("min", np.min, np.argmin),
    "argmax": Row("argmax", lambda x, dim, keep: np.argmax(x, dim, keepdims=keep)),
    "argmin": Row("argmin", lambda x, dim, keep: np.argmin(x, dim, keepdims=keep)),
    "var.correction": Row("var", _var),
    "linalg_vector_norm": Row(
        "vector_norm",
        _norm,
    ),
    "cumsum": Row("cumulative_sum", np.cumsum),
    "cumprod": Row("cumulative_prod", np.cumprod),
    "logcumsumexp": Row("logcumsumexp", log_of_running_sum),
    "sort": Row("sort", _sort),
    "topk": Row("top_k", lambda x, k, dim, largest, is_sorted: top(x, k, dim, largest, False)),
    "addmm": Row("addmm", _addmm),
    "_softmax": Row("softmax", lambda x, dim, to_float: reductions.softmax(x, dim)),
    "_safe_softmax": Row("softmax", _safe_softmax),
    "_log_softmax": Row("log_softmax", lambda x, dim, to_float: reductions.log_softmax(x, dim)),
    "native_layer_norm": Row("layer_norm", _layer_norm),
    "native_group_norm": Row("group_norm", _group_norm),
    **dict.fromkeys(
        (f"_native_batch_norm_legit{end}" for end in ("", "_functional", "_no_training")),
        Row("batch_norm", _batch_norm),
    ),
    "native_batch_norm": Row("batch_norm", _batch_norm),
    **dict.fromkeys(("alias", "clone", "lift_fresh"), Row("", lambda x: x)),
    "_to_copy": Row("astype", lambda x: x),
    "detach": Row("", without_slope),
    "copy": Row("copy_to", lambda x, source, *blocking: np.broadcast_to(source, x.shape)),
    **dict.fromkeys(("view", "_unsafe_view"), Row("reshape", lambda x, sizes: x.reshape(sizes))),
    "permute": Row("transpose", np.transpose),
    "expand": Row("broadcast_to", _expand),
    "squeeze": Row("squeeze", _squeeze),
    "unsqueeze": Row("expand_dims", np.expand_dims),
    "flip": Row("flip", lambda x, dims: np.flip(x, tuple(dims))),
    "repeat": Row("tile", np.tile),
    "cat": Row("concat", _concat),
    "split_with_sizes": Row("split", pieces),
    "diagonal": Row("diagonal", np.diagonal),
    "unfold": Row(
        "unfold",
        lambda x, dim, size, step: np.lib.stride_tricks.sliding_window_view(x, size, dim)[
            along(dim % x.ndim, slice(None, None, step))
        ],
    ),
    "constant_pad_nd": Row("pad", _pad),
    **{f"reflection_pad{rank}d": _copying_pad("reflect") for rank in (1, 2, 3)},
    **{f"replication_pad{rank}d": _copying_pad("edge") for rank in (1, 2, 3)},
    "select": Row("select", lambda x, dim, index: x[along(dim, index)]),
    "slice": Row("slice_axis", lambda x, dim, *span: x[along(dim, slice(*span))]),
    "select_scatter": Row("select_scatter", lambda x, new, dim, i: assigned(x, along(dim, i), new)),
    "slice_scatter": Row(
        "slice_scatter", lambda x, new, dim, *span: assigned(x, along(dim, slice(*span)), new)
    ),
    **dict.fromkeys(("index", "_unsafe_index"), Row("gather_nd", lambda x, at: x[_index(at)])),
    "index_select": Row("take", lambda x, dim, index: np.take(x, index.reshape(-1), dim)),
    "gather": Row("take_along_axis", _gather),
    "embedding": Row("embedding", _embedding),
    "index_put": Row(
        "scatter_nd_update",
        lambda x, at, new, adds: (added if adds else assigned)(x, _index(at), new),
    ),
    **dict.fromkeys(("scatter.src", "scatter.value"), Row("put_along_axis", _scatter(assigned))),
    "scatter_add": Row("scatter_add", _scatter(added)),
    "arange": Row("arange", _arange),
    "scalar_tensor": Row("", lambda value: value),
    "full": Row("full", np.full),
    **dict.fromkeys(("full_like", "fill"), Row("full", lambda x, value: np.full(x.shape, value))),
    **dict.fromkeys(
        ("empty", "empty_strided", "empty_permuted"), Row("", lambda sizes, *order: np.zeros(sizes))
    ),
}
