"""JAX's apis that put a border around an array."""

from ...binding import Binding, CallSite, Limit, Part, bind
from ...conventions.dtypes import CASTS_VALUE
from ...conventions.layout import (
    NEVER_CROPS,
    NO_INTERIOR,
    PAIRED_WIDTHS,
    VALUE_FITS_INT64,
    interior_widths,
    is_told,
    width_pairs,
)
from ..spellings import also_in_32_bits

_SHARES_ONE_PAIR = Limit(
    "uses one pair of widths for every axis, and none for a scalar",
    lambda c: not c.broken or (len(c.attrs.before) != 1 and c.rank > 0),
)
_PADS_KNOWN_AXES = Limit(
    "needs to know how many copies of an axis fit in its border",
    lambda c: all(is_told(c, axis) for axis, pair in enumerate(width_pairs(c)) if any(pair)),
)
_IN_TRIPLES = Limit(
    "takes widths in triples", lambda c: len(interior_widths(c)) == len(c.attrs.before)
)


def _numpy_pad(op: str, arguments: str, *parts: Part) -> Binding:
    def code(c: CallSite) -> str:
        # An empty list is no list of pairs, in NumPy too.
        widths = width_pairs(c) if c.rank or c.attrs.before else "np.zeros((0, 2), int)"
        return f"jnp.pad(x, {widths}, {arguments})"

    return bind(op, "jax.numpy.pad", code, PAIRED_WIDTHS, NEVER_CROPS, _SHARES_ONE_PAIR, *parts)


def _lax_pad(c: CallSite) -> str:
    triples = list(zip(c.attrs.before, c.attrs.after, interior_widths(c), strict=True))
    return f"jax.lax.pad(x, np.array({{value}}, x.dtype), {triples})"


BINDINGS = also_in_32_bits(
    [
        _numpy_pad("pad", "constant_values={value}", NO_INTERIOR, CASTS_VALUE, VALUE_FITS_INT64),
        bind("pad", "jax.lax.pad", _lax_pad, PAIRED_WIDTHS, _IN_TRIPLES, CASTS_VALUE),
        _numpy_pad("pad_reflect", '"reflect"', _PADS_KNOWN_AXES),
        _numpy_pad("pad_symmetric", '"symmetric"', _PADS_KNOWN_AXES),
        _numpy_pad("pad_edge", '"edge"'),
        _numpy_pad("pad_wrap", '"wrap"', _PADS_KNOWN_AXES),
    ]
)
