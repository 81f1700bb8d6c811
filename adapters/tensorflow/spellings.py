"""The limits and ways to call TensorFlow that several families of ops share."""

from typing import Any

from ..binding import VALID, Binding, CallSite, Limit, Part, bind, form

TNP = "tf.experimental.numpy"
_ITERATIVE = ("svd", "svdvals", "pinv", "matrix_rank", "matrix_exp")


def fits_int32(*names: str) -> Limit:
    def allows(c: CallSite) -> bool:
        values = [c.attrs[name] for name in names]
        numbers = [n for value in values for n in (value if isinstance(value, tuple) else [value])]
        return all(-(2**31) <= n < 2**31 for n in numbers if n is not None)

    return Limit(f"takes {' and '.join(names)} as int32", allows)


def bind_numpy(op: str, name: str, arguments: str, *parts: Part, **options: Any) -> Binding:
    plain = form("plain", f"{TNP}.{name}({arguments})", **options)
    return bind(op, f"{TNP}.{name}", plain, *parts)


def bind_linalg(op: str, name: str, *parts: Part, **options: Any) -> Binding:
    return bind(op, f"tf.linalg.{name}", *parts, iterates=op in _ITERATIVE, **options)


def bind_raw(op: str, name: str, code: str, *parts: Part, **options: Any) -> Binding:
    """`code` has <op> where the raw op's name goes."""
    api = f"tf.raw_ops.{name}"
    return bind(op, api, code.replace("<op>", api), *parts, iterates=op in _ITERATIVE, **options)


def bind_operator(
    op: str, kind: str, method: str, code: str, *limits: Limit, **options: Any
) -> Binding:
    api = f"tf.linalg.LinearOperator{kind}"
    return bind(op, f"{api}.{method}", code.replace("<op>", api), VALID, *limits, **options)
