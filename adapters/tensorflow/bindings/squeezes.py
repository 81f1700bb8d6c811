"""TensorFlow's apis and oracles for removing and adding axes of size 1."""

import math

from ...binding import CallSite, Limit, bind, form, lenient, oracle
from ...conventions.axes import ONE_AXIS
from ..spellings import TNP, bind_numpy

_SQUEEZE_LIMITS = (
    Limit("reads an empty list as every axis of size 1", lambda c: c.attrs.axes),
    lenient("reads the axes as a set", "axes-are-distinct"),
)


def _sparse(c: CallSite) -> str:
    stripped = [size for size in c.shapes[0] if size != 1]
    return (
        f"indices = np.argwhere(np.ones(x.shape))[:{c.layouts[0]}]\n"
        f"x = tf.sparse.SparseTensor(indices, tf.reshape(x, [-1])[:{c.layouts[0]}], x.shape)\n"
        f"result = tf.sparse.reshape(x, {stripped})\n"
        'layout = len(result.values) if isinstance(result, tf.sparse.SparseTensor) else "dense"\n'
        "dict(shape=result.shape.as_list(), layout=layout)"
    )


BINDINGS = [
    bind(
        "squeeze",
        "tf.squeeze",
        "tf.squeeze(x, {axes})",
        form("one-axis", lambda c: f"tf.squeeze(x, {c.attrs.axes[0]})", ONE_AXIS),
        *_SQUEEZE_LIMITS,
    ),
    bind(
        "squeeze",
        "tf.raw_ops.Squeeze",
        "tf.raw_ops.Squeeze(input=x, axis={axes})",
        *_SQUEEZE_LIMITS,
    ),
    bind(
        "strip_degenerate_dimensions",
        "tf.squeeze",
        "tf.squeeze(x)",
        form("empty-list", "tf.squeeze(x, [])"),
    ),
    bind("strip_degenerate_dimensions", "tf.raw_ops.Squeeze", "tf.raw_ops.Squeeze(input=x)"),
    bind_numpy(
        "squeeze",
        "squeeze",
        "x, {axes}",
        form("one-axis", lambda c: f"{TNP}.squeeze(x, {c.attrs.axes[0]})", ONE_AXIS),
        *_SQUEEZE_LIMITS,
    ),
    bind_numpy("strip_degenerate_dimensions", "squeeze", "x"),
    bind(
        "expand_dims", "tf.expand_dims", lambda c: f"tf.expand_dims(x, {c.attrs.axes[0]})", ONE_AXIS
    ),
    oracle(
        "strip_degenerate_dimensions",
        "tf.sparse.reshape",
        "sparse",
        _sparse,
        Limit(
            "keeps no room beyond its entries",
            lambda c: not c.layouts or c.layouts[0] <= math.prod(c.shapes[0]),
        ),
    ),
]
