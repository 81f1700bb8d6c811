"""TensorFlow's apis for matmul, tensordot and dot_general."""

from collections.abc import Callable, Mapping

from ...binding import (
    Binding,
    CallSite,
    Form,
    Limit,
    bind,
    element_types,
    form,
    lenient,
    only,
    only_ranks,
    ranks,
)
from ...conventions.dtypes import ANY_RESULT_TYPE, PROMOTES
from ...conventions.products import (
    COUNTED_AXES,
    MATRICES,
    MATRIX_AND_VECTOR,
    NO_BROADCAST,
    NUMPY_DOT,
    NUMPY_INNER,
    ONE_PAIR,
    VECTORS,
)
from ..spellings import TNP, bind_numpy

GAPS = {"multi_dot": "TensorFlow multiplies a chain only through einsum"}

_UNDO = {"transpose": "tf.linalg.matrix_transpose", "adjoint": "tf.linalg.adjoint"}
_TRANSPOSE = {"transpose": ("transpose_a", "transpose_b")}
_RAW_ADJOINT = {"adjoint": ("adj_x", "adj_y")}
_SPARSE_TYPES = element_types("has a sparse kernel for two types", "float32", "bfloat16")
_MIXES_TYPES = lenient("takes a type for each input", "element-types-match")


def _flagged(call: str, flags: Mapping[str, tuple[str, ...]]) -> list[Form]:
    """The call, then each flag set for each operand and for both, on operands that it restores."""
    forms = [form("plain", call.replace("<a>", "a").replace("<b>", "b") + ")")]
    for kind, names in flags.items():
        for sides in ("a", "b", "ab")[: 3 if len(names) == 2 else 1]:
            code = call
            for side in "ab":
                code = code.replace(
                    f"<{side}>", f"{_UNDO[kind]}({side})" if side in sides else side
                )
            code += "".join(f", {names['ab'.index(side)]}=True" for side in sides)
            forms.append(form(f"{kind}-{sides}", code + ")"))
    return forms


def _matmul(api: str) -> Binding:
    return bind(
        "matmul",
        api,
        *_flagged(f"{api}(<a>, <b>", {**_TRANSPOSE, "adjoint": ("adjoint_a", "adjoint_b")}),
        form(
            "sparse-hint",
            f"{api}(a, b, a_is_sparse=True, b_is_sparse=True)",
            _SPARSE_TYPES,
            ranks(2, 2),
            _MIXES_TYPES,
            finite_only=True,
        ),
        form(
            "output-type",
            f"{api}(a, b, output_type=tf.int32)",
            element_types("widens 8-bit integers", "int8", "uint8"),
            _MIXES_TYPES,
            result_dtype=lambda dtype: "int32",
        ),
        MATRICES,
    )


def _axis_lists(c: CallSite) -> list[list[int]]:
    return [list(c.attrs.a_axes), list(c.attrs.b_axes)]


def _tensordot(api: str, *limits: Limit) -> Binding:
    return bind(
        "tensordot",
        api,
        lambda c: f"{api}(a, b, {_axis_lists(c)})",
        form("count", lambda c: f"{api}(a, b, {len(c.attrs.a_axes)})", COUNTED_AXES),
        form("pair", lambda c: f"{api}(a, b, {[*c.attrs.a_axes, *c.attrs.b_axes]})", ONE_PAIR),
        form(
            "tensor-axes",
            lambda c: f"{api}(a, b, tf.constant({_axis_lists(c)}, tf.int32))",
            Limit(
                "holds the axes in one int32 array",
                lambda c: (
                    len(c.attrs.a_axes) == len(c.attrs.b_axes)
                    and all(abs(axis) < 2**31 for axis in c.attrs.a_axes + c.attrs.b_axes)
                ),
            ),
        ),
        *limits,
    )


def _dot_general(options: str) -> Callable[[CallSite], str]:
    def code(c: CallSite) -> str:
        roles = ("lhs_contracting", "rhs_contracting", "lhs_batch", "rhs_batch")
        numbers = ", ".join(
            f"{role}_dimensions={list(c.attrs[role])}" for role in roles if c.attrs[role]
        )
        preferred = ""
        if c.attrs.preferred_element_type:
            preferred = ", preferred_element_type={preferred_element_type}"
        return (
            f"numbers = xla_data_pb2.DotDimensionNumbers({numbers})\n"
            f"xla.dot_general(lhs, rhs, numbers{preferred}{options})"
        )

    return code


BINDINGS = [
    _matmul("tf.linalg.matmul"),
    _matmul("tf.matmul"),
    bind("matmul", "tf.Tensor.__matmul__", "a @ b", MATRICES),
    bind(
        "matmul",
        "tf.linalg.matvec",
        *_flagged(
            "tf.linalg.matvec(<a>, <b>", {"transpose": ("transpose_a",), "adjoint": ("adjoint_a",)}
        ),
        form(
            "sparse-hint",
            "tf.linalg.matvec(a, b, a_is_sparse=True, b_is_sparse=True)",
            _SPARSE_TYPES,
            ranks(2, 1),
            _MIXES_TYPES,
            finite_only=True,
        ),
        MATRIX_AND_VECTOR,
    ),
    bind(
        "matmul",
        "tf.raw_ops.MatMul",
        *_flagged("tf.raw_ops.MatMul(a=<a>, b=<b>", _TRANSPOSE),
        only_ranks(2, 2),
    ),
    bind(
        "matmul",
        "tf.raw_ops.SparseMatMul",
        *_flagged("tf.raw_ops.SparseMatMul(a=<a>, b=<b>, a_is_sparse=True", _TRANSPOSE),
        form("sparse-b", "tf.raw_ops.SparseMatMul(a=a, b=b, b_is_sparse=True)"),
        only_ranks(2, 2),
        _SPARSE_TYPES,
        _MIXES_TYPES,
        finite_only=True,
        result_dtype=lambda dtype: "float32",
    ),
    bind("matmul", "xla.dot", "xla.dot(a, b)", ranks(2, 2)),
    bind(
        "matmul",
        "tf.raw_ops.BatchMatMul",
        *_flagged("tf.raw_ops.BatchMatMul(x=<a>, y=<b>", _RAW_ADJOINT),
        MATRICES,
        NO_BROADCAST,
    ),
    bind(
        "matmul",
        "tf.raw_ops.BatchMatMulV2",
        *_flagged("tf.raw_ops.BatchMatMulV2(x=<a>, y=<b>", _RAW_ADJOINT),
        MATRICES,
    ),
    bind(
        "matmul",
        "tf.raw_ops.BatchMatMulV3",
        *_flagged("tf.raw_ops.BatchMatMulV3(x=<a>, y=<b>, Tout=a.dtype", _RAW_ADJOINT),
        MATRICES,
        _MIXES_TYPES,
    ),
    _tensordot("tf.tensordot"),
    _tensordot("tf.linalg.tensordot"),
    bind(
        "dot_general",
        "xla.dot_general",
        _dot_general(""),
        form(
            "v2",
            _dot_general(", use_v2=True"),
            only("is implied by a type", preferred_element_type=None),
        ),
        form(
            "precision",
            _dot_general(
                ', precision_config=xla_data_pb2.PrecisionConfig(operand_precision=["HIGHEST"] * 2)'
            ),
        ),
        ANY_RESULT_TYPE,
        compiles=True,
    ),
    bind_numpy("matmul", "matmul", "a, b", PROMOTES),
    bind(
        "matmul",
        f"{TNP}.vdot",
        lambda c: f"{TNP}.vdot({'tf.math.conj(a)' if 'complex' in c.element_type else 'a'}, b)",
        VECTORS,
        PROMOTES,
    ),
    _tensordot(f"{TNP}.tensordot", PROMOTES),
    bind_numpy("tensordot", "dot", "a, b", NUMPY_DOT, PROMOTES),
    bind_numpy("tensordot", "inner", "a, b", NUMPY_INNER, PROMOTES),
]
