"""JAX's apis and oracles for matmul, tensordot and dot_general."""

from ...binding import Binding, CallSite, Form, Limit, bind, element_types, form, only, oracle
from ...conventions.dtypes import ANY_RESULT_TYPE, PROMOTES
from ...conventions.products import (
    AT_MOST_MATRICES,
    COUNTED_AXES,
    MATRIX_AND_VECTOR,
    NO_BROADCAST,
    NUMPY_DOT,
    NUMPY_INNER,
    ONE_PAIR,
    VECTORS,
)
from ..spellings import plain_and_precise, widening

_NUMBERS = "(({lhs_contracting}, {rhs_contracting}), ({lhs_batch}, {rhs_batch}))"
_PREFERRED = "preferred_element_type={preferred_element_type}"


def _product(op: str, api: str, *parts: Form | Limit, widens: bool = True) -> Binding:
    callee = api.replace("jax.numpy", "jnp")
    widened = [widening(callee, "a, b")] if widens else []
    return bind(op, api, *plain_and_precise(callee, "a, b"), *widened, PROMOTES, *parts)


def _tensordot(api: str) -> Binding:
    name = api.replace("jax.numpy", "jnp")
    return bind(
        "tensordot",
        api,
        *plain_and_precise(name, "a, b, axes=({a_axes}, {b_axes})"),
        widening(name, "a, b, axes=({a_axes}, {b_axes})"),
        form("count", lambda c: f"{name}(a, b, axes={len(c.attrs.a_axes)})", COUNTED_AXES),
        form(
            "pair", lambda c: f"{name}(a, b, axes={(*c.attrs.a_axes, *c.attrs.b_axes)})", ONE_PAIR
        ),
        PROMOTES,
    )


def _dot(c: CallSite) -> str:
    """The result's shape is left out, since the parser would take a wrong one on trust."""
    lhs, rhs = (f"f32[{','.join(map(str, shape))}]" for shape in c.shapes)
    roles = ("lhs_contracting", "rhs_contracting", "lhs_batch", "rhs_batch")
    axes = ", ".join(f"{role}_dims={{{{{','.join(map(str, c.attrs[role]))}}}}}" for role in roles)
    entry = f"a = {lhs} parameter(0) b = {rhs} parameter(1) ROOT c = dot(a, b), {axes}"
    return (
        f'module = jaxlib._hlo.hlo_module_from_text("HloModule m ENTRY e {{{{ {entry} }}}}")\n'
        'sizes = module.to_string().split("ROOT")[1].split("[")[1].split("]")[0]\n'
        'dict(dtype="float32", shape=[int(size) for size in sizes.split(",") if size])'
    )


BINDINGS = [
    _product("matmul", "jax.numpy.matmul"),
    _product("matmul", "jax.numpy.linalg.matmul"),
    bind("matmul", "jax.Array.__matmul__", "a @ b", PROMOTES),
    bind("matmul", "jax.numpy.matvec", "jnp.matvec(a, b)", MATRIX_AND_VECTOR, PROMOTES),
    bind(
        "matmul",
        "jax.numpy.vecmat",
        "jnp.vecmat(a.conj(), b)",
        Limit("takes a vector and a matrix", lambda c: c.rank == 1 and c.ranks[1] >= 2),
        PROMOTES,
    ),
    bind(
        "matmul",
        "jax.numpy.vdot",
        *plain_and_precise("jnp.vdot", "a.conj(), b"),
        widening("jnp.vdot", "a.conj(), b"),
        VECTORS,
        PROMOTES,
    ),
    bind(
        "multi_dot",
        "jax.numpy.linalg.multi_dot",
        *plain_and_precise("jnp.linalg.multi_dot", "[{inputs}]"),
        PROMOTES,
    ),
    bind(
        "matmul",
        "jax.numpy.linalg.multi_dot",
        "jnp.linalg.multi_dot([a, b])",
        AT_MOST_MATRICES,
        PROMOTES,
    ),
    _product("matmul", "jax.lax.dot", AT_MOST_MATRICES),
    _product(
        "matmul",
        "jax.lax.batch_matmul",
        Limit("takes matrices of one rank", lambda c: c.ranks[0] == c.ranks[1] >= 2),
        NO_BROADCAST,
        widens=False,
    ),
    _tensordot("jax.numpy.tensordot"),
    _tensordot("jax.numpy.linalg.tensordot"),
    _product("tensordot", "jax.numpy.dot", NUMPY_DOT),
    bind(
        "tensordot",
        "jax.Array.dot",
        *plain_and_precise("a.dot", "b"),
        widening("a.dot", "b"),
        NUMPY_DOT,
        PROMOTES,
    ),
    _product("tensordot", "jax.numpy.inner", NUMPY_INNER),
    bind(
        "dot_general",
        "jax.lax.dot_general",
        *plain_and_precise("jax.lax.dot_general", f"lhs, rhs, {_NUMBERS}, {_PREFERRED}"),
        ANY_RESULT_TYPE,
    ),
    bind(
        "dot_general",
        "jax.lax.dot",
        f"jax.lax.dot(lhs, rhs, dimension_numbers={_NUMBERS}, {_PREFERRED})",
        ANY_RESULT_TYPE,
    ),
    oracle(
        "dot_general",
        "jaxlib._hlo.hlo_module_from_text",
        "shape",
        _dot,
        element_types("is asked about shapes alone", "float32"),
        only("is asked about shapes alone", preferred_element_type=None),
        ANY_RESULT_TYPE,
    ),
]
