"""Chains of ops that compilers rewrite, from their own lists of patterns.

Each link takes the result of the one before it. `a|b` is either op, and `@1` makes that result the
second operand. One link of a generated chain has any arguments, and the others the usual ones.
In a pair both may have any, since such a rewrite folds the arguments of one into the other's.
"""

from collections.abc import Collection
from typing import NamedTuple


class Link(NamedTuple):
    ops: tuple[str, ...]
    position: int

    @property
    def has_usual_arguments(self) -> bool:
        """No axis of a reduction is the usual one, and each is lowered in its own way."""
        return not set(self.ops) <= set(_REDUCE.split("|"))


class Chain(NamedTuple):
    text: str
    # The ranks and types that its first operand may have, if not any.
    ranks: tuple[int, ...] = ()
    types: tuple[str, ...] = ()
    # Whether the rewrite is only for operands of thousands of elements.
    is_large: bool = False

    def links(self, offered: Collection[str]) -> list[Link]:
        """Empty unless each link has an op among those offered."""
        found = []
        for word in self.text.split():
            names, _, position = word.partition("@")
            ops = tuple(name for name in names.split("|") if name in offered)
            found.append(Link(ops, int(position or 0)))
        return found if all(link.ops for link in found) else []


_SCALE = "divide_scalar|multiply_scalar"
_ACTIVATION = "relu|gelu|tanh|silu|sigmoid|leaky_relu|hardtanh"
_SLICE = "get_slice|slice_axis|strided_slice|narrow|dynamic_slice"
_REDUCE = "sum|max|min|mean|prod"
_WINDOW = "reduce_window_sum|reduce_window_max|reduce_window_min|max_pool|avg_pool"
_SCATTER = (
    "scatter_nd_update|slice_scatter|select_scatter|matrix_set_diag|put_along_axis|index_add"
    "|as_strided_scatter"
)
_MATRIX, _IMAGE = (2, 2, 3), (4,)

# PyTorch's `_inductor/fx_passes`: fuse_attention, post_grad, joint_graph, split_cat, mkldnn_fusion,
# efficient_conv_bn_eval, b2b_gemm and reinplace.
_OF_INDUCTOR = (
    Chain(f"transpose matmul@1 {_SCALE} softmax matmul", _IMAGE),
    Chain(f"transpose matmul@1 {_SCALE} add|masked_fill softmax matmul", _IMAGE),
    Chain("transpose matmul@1 softmax matmul", (3, 4)),
    Chain("matmul add", _MATRIX),
    Chain(f"matmul|linear add|multiply {_ACTIVATION}", _MATRIX),
    Chain("matmul matmul", _MATRIX),
    Chain(f"conv|conv_with_bias batch_norm|add|{_ACTIVATION}", _IMAGE),
    Chain("full|ones|zeros cumulative_sum"),
    Chain(f"full|zeros|full_like {_SCATTER}"),
    Chain(f"{_SCATTER} copy_to@1"),
    Chain(f"{_SCALE}|multiply|divide softmax|log_softmax"),
    Chain("astype astype"),
    Chain("reshape reshape"),
    Chain("transpose transpose"),
    Chain(f"concat {_SLICE} concat"),
    Chain("concat split"),
    Chain("split|unstack concat|stack"),
    Chain("sqrt reciprocal"),
)
# XLA's algebraic simplifier, and its fusion of a product with what follows it.
_OF_XLA = (
    Chain(f"pad {_WINDOW}"),
    Chain("pad conv", _IMAGE),
    Chain(f"pad pad|{_SLICE}"),
    Chain(f"concat|flip|{_SLICE} {_SLICE}"),
    Chain(f"concat|transpose|reshape|broadcast_to|{_REDUCE} {_REDUCE}"),
    Chain(f"broadcast_to reshape|transpose|{_SLICE}"),
    Chain(f"multiply|square {_REDUCE}"),
    Chain(f"multiply|square {_REDUCE}", is_large=True),
    Chain(f"add|subtract|abs|exp|astype|transpose|broadcast_to {_REDUCE}", is_large=True),
    Chain(f"transpose matmul@1 multiply|square|add {_REDUCE}", _MATRIX, is_large=True),
    Chain("transpose|reshape|concat matmul", _MATRIX),
    Chain("reshape transpose reshape"),
    Chain("exp log|multiply|divide|pow"),
    Chain("divide|sqrt|rsqrt|pow divide@1"),
    Chain("abs|negative abs|negative"),
    Chain("maximum minimum"),
    Chain("less|greater|equal where"),
    Chain("dynamic_update_slice dynamic_slice|dynamic_update_slice"),
)
# Grappler's arithmetic optimizer and remapper.
_OF_GRAPPLER = (
    Chain("add_scalar log"),
    Chain("exp subtract_scalar"),
    Chain("exp|tanh|negative|sigmoid|relu|floor argmax|argmin|max|min"),
    Chain("softmax log"),
    Chain(f"stack {_SLICE}"),
    Chain(f"matmul|conv bias_add {_ACTIVATION}", (2, 4)),
    Chain("subtract square mean"),
    Chain("sigmoid multiply"),
    Chain("astype transpose|reshape"),
)
# A length that depends on data is only bounded, and each later op has a rule for passing that on.
_OF_DYNAMIC_LENGTHS = (
    Chain(f"nonzero|masked_select|unique_values concat|stack|reshape|add|{_SLICE}|{_REDUCE}"),
)
# Generated C++ and LLVM code may hold a narrow integer in a wider register, where it does not wrap.
_WRAPS = "add|subtract|multiply|negative|abs|square|bitwise_invert|bitwise_left_shift"
_WIDENS, _BYTES = "astype|sum|prod|cumulative_sum", ("uint8", "int8")
CHAINS_FOR_CODE = (
    Chain(f"{_WRAPS} {_WRAPS} {_WIDENS}", types=_BYTES),
    # A step that moves elements may keep the loop from being vectorized.
    Chain(f"{_WRAPS} {_WRAPS} concat|flip|pad|transpose {_WIDENS}", types=_BYTES),
    Chain(f"{_WRAPS} less|maximum|floor_divide|bitwise_right_shift", types=_BYTES),
)
CHAINS = (*_OF_INDUCTOR, *_OF_XLA, *_OF_GRAPPLER, *_OF_DYNAMIC_LENGTHS, *CHAINS_FOR_CODE)

# The ops between which bugs of several calls lie most often.
LAYOUT_OPS = frozenset(
    """
    as_strided broadcast_to copy diagonal expand_dims flip get_slice narrow reshape select
    slice_axis split squeeze strided_slice transpose unfold unstack
    """.split()  # noqa: SIM905
)
COPY_OPS = frozenset(["astype", "copy"])
PRODUCT_OPS = frozenset(["divide", "linear", "matmul", "multiply", "pow"])
COMMON_OPS = frozenset(
    name
    for chain in CHAINS
    for word in chain.text.split()
    for name in word.split("@")[0].split("|")
)
