"""The limits and ways to call PyTorch that several families of ops share."""

from collections.abc import Sequence
from typing import Any

from ..binding import VALID, Binding, CallSite, Code, Form, Limit, Part, bind, form, lenient
from ..conventions.dtypes import SINGLE_AND_DOUBLE

WRITES_OUT = Limit(
    "out= supports neither autograd nor vmap", lambda c: not c.staging.wrt and c.mode != "vmap"
)
SCALAR_HAS_AXIS = Limit(
    "PyTorch lets a scalar stand for a vector of length 1 when it counts axes",
    lambda c: not (c.broken and 0 in c.ranks),
)
ANY_FINITE = lenient("promises nothing for entries that are not finite", "entries-are-finite")
LAPACK = (SINGLE_AND_DOUBLE, ANY_FINITE)
_GIVES_INFO = lenient(
    "signals through `info`, which is not asked for",
    "matrix-is-invertible",
    "matrix-is-positive-definite",
)
_RESULT_FITS = Limit(
    "writes its result over its first input",
    lambda c: (
        c.result_shape in (None, c.shapes[0])
        and all(dtype == c.dtypes[0] for _, dtype in c.results)
        # vmap documents that it cannot write mapped elements to an input that is not mapped.
        and None not in c.staging.mapped[:1]
    ),
)
NOT_EMPTY = Limit("strides tie on an empty tensor", lambda c: 0 not in c.shapes[0])


def into_out(callee: str, arguments: Code, *limits: Limit) -> Form:
    """The call into buffers of ones, which show any element that is left unwritten."""

    def code(c: CallSite) -> str:
        buffers = (
            f"torch.ones({shape}, dtype=torch.{dtype}, device=device)"
            for shape, dtype in c.results or [((0,), c.element_type)] * len(c.result_names)
        )
        given = arguments if isinstance(arguments, str) else arguments(c)
        return f"out = {', '.join(buffers)}\n{callee}({given}, out=out)\nout"

    return form("out", code, WRITES_OUT, *limits)


def into_outs(callee: str, arguments: str, returns: str, *limits: Limit) -> Form:
    """The same for an api with more results than its op. `returns` picks the op's from `out`."""
    buffers = f"tuple(x.new_ones(x.shape) for x in {callee}({arguments}))"
    code = f"out = {buffers}\n{callee}({arguments}, out=out)\n{returns}"
    return form("out", code, WRITES_OUT, VALID, *limits)


def function_with_out(op: str, api: str, arguments: str, *parts: Part, **options: Any) -> Binding:
    return bind(op, api, f"{api}({arguments})", into_out(api, arguments), *parts, **options)


def function_and_method(
    op: str,
    name: str,
    arguments: Sequence[str],
    *limits: Part,
    out: bool = False,
    **options: Any,
) -> list[Binding]:
    """`torch.name(x, ...)` and `x.name(...)`."""
    api, given = f"torch.{name}", ", ".join(arguments)
    out_forms = [into_out(api, given)] if out else []
    method = f"{arguments[0]}.{name}({', '.join(arguments[1:])})"
    return [
        bind(op, api, f"{api}({given})", *out_forms, *limits, **options),
        bind(op, f"torch.Tensor.{name}", method, *limits, **options),
    ]


def every_spelling(
    op: str, name: str, arguments: Sequence[str], *limits: Part, **options: Any
) -> list[Binding]:
    """`torch.name`, also with `out=`, the method, and the method that works in place."""
    first, *rest = arguments
    code = f"{first}.{name}_({', '.join(rest)})\n{first}"
    api = f"torch.Tensor.{name}_"
    in_place = bind(op, api, code, _RESULT_FITS, *limits, in_place=True, **options)
    return [*function_and_method(op, name, arguments, *limits, out=True, **options), in_place]


def in_place_method(op: str, name: str, *parts: Part, arguments: str = "") -> Binding:
    return bind(op, f"torch.Tensor.{name}", f"x.{name}({arguments})\nx", *parts, in_place=True)


def bind_linalg(op: str, name: str, arguments: str, *parts: Part, **options: Any) -> Binding:
    return function_with_out(op, f"torch.linalg.{name}", arguments, *parts, *LAPACK, **options)


def bind_lapack(op: str, name: str, *parts: Part, **options: Any) -> Binding:
    return bind(op, f"torch.{name}", *parts, *LAPACK, **options)


def bind_linalg_ex(op: str, name: str, arguments: str, *parts: Part) -> Binding:
    api = f"torch.linalg.{name}_ex"
    plain = form("plain", f"{api}({arguments})[0]", _GIVES_INFO)
    checked = form("checked", f"{api}({arguments}, check_errors=True)[0]", signals=True)
    return bind(op, api, plain, checked, into_outs(api, arguments, "out[0]"), *parts, *LAPACK)


def laid_out(c: CallSite, index: int) -> str:
    name = c.names[index]
    return f"{name} = torch.empty_permuted({name}.shape, {c.layouts[index]}, dtype={name}.dtype)\n"
