"""JAX's apis for convolutions."""

from collections.abc import Callable

from ...binding import (
    VALID,
    CallSite,
    Form,
    Limit,
    Since,
    bind,
    element_types,
    form,
    lenient,
    only,
    waive,
)
from ...conventions import windows as win
from ..spellings import also_in_32_bits

_SPELLED = (
    Limit("takes pairs of padding", lambda c: len(c.attrs.padding) % 2 == 0),
    lenient("takes any number of spatial axes, and empty ones", "has-spatial-axes"),
    win.MAY_HAVE_NO_WINDOW,
)
_UNGROUPED = only("has no groups", groups=1)
_SAME_LOWER = Limit('pads as "SAME_LOWER" does', lambda c: win.is_same(c, is_lower=True))
_WHOLE_STRIDES = Limit(
    "gives a whole number of strides",
    lambda c: (
        c.result_shape
        and c.result_shape[2:] == tuple(map(int.__mul__, c.shapes[0][2:], c.attrs.stride))
    ),
)


def _with_options(code: Callable[[CallSite, str], str]) -> list[Form]:
    """`code` puts further arguments at the end of the call."""
    return [
        form("plain", lambda c: code(c, "")),
        form("precision", lambda c: code(c, ', precision="highest"')),
        form(
            "preferred-type",
            lambda c: code(c, ", preferred_element_type=jnp.float32"),
            element_types("widens half precision", "float16", "bfloat16"),
            result_dtype=lambda dtype: "float32",
        ),
    ]


def _general(c: CallSite, options: str = "", padding: str = "") -> str:
    sliding = f"{{stride}}, {padding or win.pairs(c)}, {{input_dilation}}, {{dilation}}"
    return f"jax.lax.conv_general_dilated(x, w, {sliding}, feature_group_count={{groups}}{options})"


def _channels_last(c: CallSite) -> str:
    axes = win.axes(c)
    image, weight = f"N{'DHW'[-axes:]}C", f"{'DHW'[-axes:]}IO"
    call = _general(c, f', dimension_numbers=("{image}", "{weight}", "{image}")')
    moved = f"x, w = x.transpose{win.channels_last(axes)}, w.transpose{win.window_first(axes)}"
    return f"{moved}\n{call}.transpose{win.channels_first(axes)}"


def _transpose(c: CallSite, options: str = "", padding: str = "") -> str:
    """By default a list is the padding of the dilated input, and not that of the convolution."""
    if not padding:
        rows = zip(win.extents(c), win.pairs(c), c.attrs.output_padding, strict=True)
        padding = str([(k - 1 - low, k - 1 - high + extra) for k, (low, high), extra in rows])
    spatial = "DHW"[-win.axes(c) :]
    numbers = f'("NC{spatial}", "OI{spatial}", "NC{spatial}")'
    sliding = f"{{stride}}, {padding}, {{dilation}}"
    return f"jax.lax.conv_transpose(x, w, {sliding}, {numbers}, transpose_kernel=True{options})"


def _consistent_transpose(c: CallSite) -> str:
    rows = zip(win.pairs(c), c.attrs.output_padding, strict=True)
    padding = [(low, high - extra) for (low, high), extra in rows]
    return _transpose(c, ", use_consistent_padding=True", str(padding))


BINDINGS = also_in_32_bits(
    [
        bind(
            "conv",
            "jax.lax.conv_general_dilated",
            *_with_options(_general),
            form("channels-last", _channels_last, VALID),
            form("named", lambda c: _general(c, "", win.padding_name(c)), win.SAME),
            form("same-lower", lambda c: _general(c, "", '"SAME_LOWER"'), _SAME_LOWER),
            *_SPELLED,
            waive("the gradient in a grouped weight passes it", "batch_group_count"),
        ),
        bind(
            "conv",
            "jax.lax.conv",
            *_with_options(
                lambda c, rest: f"jax.lax.conv(x, w, {{stride}}, {win.padding_name(c)}{rest})"
            ),
            *(*_SPELLED, win.SPELLED_BY_AXIS, win.SAME_OR_VALID),
            *(win.PLAIN_INPUT, win.UNDILATED, _UNGROUPED),
        ),
        bind(
            "conv",
            "jax.lax.conv_with_general_padding",
            *_with_options(
                lambda c, rest: (
                    f"jax.lax.conv_with_general_padding(x, w, {{stride}}, {win.pairs(c)}, "
                    f"{{input_dilation}}, {{dilation}}{rest})"
                )
            ),
            *_SPELLED,
            _UNGROUPED,
        ),
        bind(
            "conv_transpose",
            "jax.lax.conv_transpose",
            *_with_options(_transpose),
            form("named", lambda c: _transpose(c, "", '"SAME"'), win.SAME, _WHOLE_STRIDES),
            form(
                "consistent-padding",
                _consistent_transpose,
                since=Since("0.10", "has use_consistent_padding", lambda c: True),
            ),
            Limit(
                "is spelled from the window's sizes, and crops or pads by any amount",
                lambda c: c.broken in (None, "element-types-match", "channels-match"),
            ),
            _UNGROUPED,
        ),
    ]
)
GAPS = dict.fromkeys(("conv_with_bias", "conv_transpose_with_bias"), "no convolution adds a bias")
