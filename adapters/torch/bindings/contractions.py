"""PyTorch's apis for matmul, tensordot and dot_general."""

import math
from dataclasses import replace

from ...binding import Binding, CallSite, Limit, bind, compose, element_types, form, only_ranks
from ...conventions.composed import dot_general_equation
from ...conventions.products import AT_MOST_MATRICES, COUNTED_AXES, NO_BROADCAST, NUMPY_INNER
from ...devices import is_gpu
from ..spellings import SCALAR_HAS_AXIS, function_and_method, function_with_out, into_out


def _dot_general(c: CallSite) -> str:
    cast = ".to({preferred_element_type})" if c.attrs.preferred_element_type else ""
    return f"torch.einsum({dot_general_equation(c)}, lhs{cast}, rhs{cast})"


def _stretches_contraction(c: CallSite) -> bool:
    pairs = zip(c.attrs.a_axes, c.attrs.b_axes, strict=True)
    return all(
        i == j or 1 in (i, j) for i, j in ((c.shapes[0][a], c.shapes[1][b]) for a, b in pairs)
    )


_STRETCHES_SUM = Limit(
    "broadcasts a summed axis of size 1",
    lambda c: c.broken != "contracted-sizes-match" or not _stretches_contraction(c),
)


_ALL_MATRICES = Limit("takes no vectors", lambda c: len(c.ranks) > 1 and set(c.ranks) == {2})


def _also_widening(bindings: list[Binding]) -> list[Binding]:
    function, method = bindings
    widening = form(
        "out-dtype",
        f"{function.api}(a, b, out_dtype=torch.float32)",
        *function.limits,
        element_types("widens half precision", "float16", "bfloat16"),
        Limit("documents out_dtype for CUDA alone", lambda c: is_gpu(c.device)),
        result_dtype=lambda dtype: "float32",
    )
    return [replace(function, forms=(*function.forms, widening)), method]


def _is_one_sum(c: CallSite) -> bool:
    """Such a call is no matrix product, and PyTorch promises nothing of its products."""
    return c.result_shape is not None and math.prod(c.result_shape) == 1


BINDINGS = [
    *function_and_method("matmul", "matmul", ["a", "b"], out=True),
    bind("matmul", "torch.Tensor.__matmul__", "a @ b"),
    function_with_out("matmul", "torch.linalg.matmul", "a, b"),
    *_also_widening(function_and_method("matmul", "mm", ["a", "b"], only_ranks(2, 2), out=True)),
    *_also_widening(
        function_and_method("matmul", "bmm", ["a", "b"], only_ranks(3, 3), NO_BROADCAST, out=True)
    ),
    *function_and_method("matmul", "mv", ["a", "b"], only_ranks(2, 1), out=True),
    *function_and_method("matmul", "dot", ["a", "b"], only_ranks(1, 1), out=True),
    *function_and_method("matmul", "vdot", ["a.conj()", "b"], only_ranks(1, 1), out=True),
    function_with_out("matmul", "torch.linalg.multi_dot", "[a, b]", AT_MOST_MATRICES),
    bind("matmul", "torch.chain_matmul", "torch.chain_matmul(a, b)", only_ranks(2, 2)),
    function_with_out("multi_dot", "torch.linalg.multi_dot", "[{inputs}]"),
    function_with_out("multi_dot", "torch.chain_matmul", "{inputs}", _ALL_MATRICES),
    bind(
        "tensordot",
        "torch.tensordot",
        lambda c: f"torch.tensordot(a, b, ({list(c.attrs.a_axes)}, {list(c.attrs.b_axes)}))",
        form("count", lambda c: f"torch.tensordot(a, b, {len(c.attrs.a_axes)})", COUNTED_AXES),
        into_out("torch.tensordot", "a, b, ({a_axes}, {b_axes})"),
        _STRETCHES_SUM,
        SCALAR_HAS_AXIS,
        rounds_products=_is_one_sum,
    ),
    *function_and_method(
        "tensordot", "inner", ["a", "b"], NUMPY_INNER, out=True, rounds_products=_is_one_sum
    ),
    compose("dot_general", _dot_general),
]
