"""The limits and ways to call JAX that several families of ops share."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..binding import (
    Binding,
    CallSite,
    Form,
    Limit,
    Part,
    Since,
    bind,
    element_types,
    form,
    only,
)
from ..conventions.dtypes import PROMOTES, TAKES_INTEGERS
from ..devices import is_gpu

ADJOINT_ONLY = only("is for the adjoint", adjoint=True)
VECTOR_OR_FULL = Limit(
    "reads a right-hand side of one rank less than the matrix as a batch of vectors",
    lambda c: (
        c.ranks[-1] in (0, 1) or c.ranks[-1] != c.rank - 1 or c.shapes[-1][-1] != c.shapes[0][-1]
    ),
)
ON_HOST = Limit("reads the buffer in place", lambda c: not is_gpu(c.device))

# Their inputs are factors, which are not whole. Powers of integers are an op of their own.
_NOT_ON_INTEGERS = (
    *("cholesky_solve", "lu_solve", "triangular_solve", "hermitian_solve"),
    "matrix_power",
)
_FITS_A_BYTE = Limit(
    "holds the dominant diagonal of a small matrix only", lambda c: max(c.shapes[0], default=0) < 20
)
_NARROWER = {"float64": "float32", "complex128": "complex64", "int64": "int32", "uint64": "uint32"}
_LAYOUT_FUNCTIONS = """\
def laid_out(array, major_to_minor):
    layout = jax.experimental.layout.Layout(major_to_minor)
    return jax.device_put(array, jax.experimental.layout.Format(layout, array.sharding))
def memory(array):
    array.block_until_ready()
    return np.frombuffer(ctypes.string_at(array.unsafe_buffer_pointer(), array.nbytes), "int32")
"""


def plain_and_precise(callee: str, arguments: str) -> tuple[str, Form]:
    precise = form("precision", f'{callee}({arguments}, precision="highest")')
    return f"{callee}({arguments})", precise


def widening(callee: str, arguments: str) -> Form:
    return form(
        "preferred-type",
        f"{callee}({arguments}, preferred_element_type=jnp.float32)",
        element_types("widens half precision", "float16", "bfloat16"),
        result_dtype=lambda dtype: "float32",
    )


def bind_numpy(op: str, name: str, *parts: Part, **options: Any) -> Binding:
    api = f"jax.numpy.linalg.{name}"
    return also_on_integers(bind(op, api, *parts, TAKES_INTEGERS, PROMOTES, **options))


def bind_scipy(op: str, name: str, *parts: Part, **options: Any) -> Binding:
    api = f"jax.scipy.linalg.{name}"
    return also_on_integers(bind(op, api, *parts, TAKES_INTEGERS, PROMOTES, **options))


def also_on_integers(binding: Binding, any_float: bool = False) -> Binding:
    """Adds its first form again on integers and booleans, which JAX turns back into floats.

    With `any_float`, the result may have NumPy's float64 in place of the type that JAX promotes to.
    """
    first = binding.forms[0]

    def converting(recipe: str, types: Mapping[str, str], *limits: Limit) -> Form:
        def code(c: CallSite) -> str:
            lines = [f'{name} = {name}.astype("{types[c.element_type]}")' for name in c.names]
            lines.append(first.code if isinstance(first.code, str) else first.code(c))
            return "\n".join(lines) + (f'.astype("{c.element_type}")' if any_float else "")

        taken = element_types("converts to the floating type of its own width", *types)
        limits = (*first.limits, taken, *limits)
        return replace(first, name=recipe, code=code, limits=limits, recipe=recipe)

    if binding.op in _NOT_ON_INTEGERS:
        return binding
    forms = [
        converting("integers", {"float32": "int32", "float64": "int64"}),
        converting("bytes", {"float32": "int8"}, _FITS_A_BYTE),
        converting("booleans", {"float32": "bool"}),
    ]
    if binding.op == "cholesky":
        # No matrix of booleans but the identity is positive definite.
        forms.pop()
    return replace(binding, forms=(*binding.forms, *forms))


def bind_lax(op: str, name: str, *parts: Part, **options: Any) -> Binding:
    return bind(op, f"jax.lax.linalg.{name}", *parts, **options)


def _fits_32_bits(c: CallSite) -> bool:
    attrs = [n for x in c.attrs.items() for n in (x[1] if isinstance(x[1], tuple) else [x[1]])]
    is_wide = any(x in _NARROWER for x in (*c.dtypes, *attrs))
    return not is_wide and all(abs(n) < 2**31 for n in attrs if type(n) is int)


def also_in_32_bits(bindings: Iterable[Binding]) -> list[Binding]:
    """Adds each first form again with `jax_enable_x64` off, which is JAX's default."""
    fits = Limit("has no 64-bit types without jax_enable_x64", _fits_32_bits)

    def narrow(first: Form) -> Form:
        def result_dtype(dtype: str) -> str | list[str]:
            own = first.result_dtype(dtype) if first.result_dtype else dtype
            return _narrowed(own) if isinstance(own, str) else list(map(_narrowed, own))

        changes: dict[str, Any] = {"result_dtype": result_dtype, "has_64_bits": False}
        return replace(first, name="32-bit", limits=(*first.limits, fits), **changes)

    return [replace(x, forms=(*x.forms, narrow(x.forms[0]))) for x in bindings]


def _narrowed(dtype: str) -> str:
    return _NARROWER.get(dtype, dtype)


def has_other_rank(c: CallSite) -> bool:
    return c.ranks[-1] != c.rank and (c.rank, c.ranks[-1]) != (2, 1)


RHS_BROADCASTS = Since("0.5", "broadcasts a right-hand side of another rank", has_other_rank)
TRIANGLE_BROADCASTS = Since(
    "0.10",
    "broadcasts batches",
    lambda c: has_other_rank(c) or c.shapes[0][:-2] != c.shapes[-1][:-2],
)


def numbered_input(c: CallSite) -> str:
    """The first input, laid out, with each element numbered by its place in row-major order."""
    shape = c.shapes[0]
    numbers = f'jnp.asarray(np.arange({math.prod(shape)}, dtype="int32").reshape({shape}))'
    return f"{_LAYOUT_FUNCTIONS}{c.names[0]} = laid_out({numbers}, {c.layouts[0]})\n"
