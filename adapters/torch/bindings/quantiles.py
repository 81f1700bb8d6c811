"""PyTorch's apis for medians and quantiles."""

from ...binding import Binding, CallSite, Limit, bind, element_types, form, only
from ...conventions.ordering import OPEN_WITHOUT_ENTRIES
from ..spellings import SCALAR_HAS_AXIS, function_and_method, into_out

_LOWER = only("takes the lower of two middle elements", method="lower")
_WHOLE = only("reduces the whole tensor", axes=None, keepdims=False)
_READS_Q = Limit(
    "cannot check the values of q while only shapes are inferred",
    lambda c: not (c.staging.inferring and c.broken == "quantile-is-fraction"),
)
_ONE_AXIS = Limit("takes one axis", lambda c: len(c.attrs.axes or ()) == 1)
_ONE_OR_ALL = Limit(
    "takes one axis or all", lambda c: c.attrs.axes is None or len(c.attrs.axes) == 1
)
_NOT_EMPTY = Limit(
    "says that its input must not be empty", lambda c: c.broken or 0 not in c.shapes[0]
)
_SINGLE_OR_DOUBLE = element_types("takes single and double precision", "float32", "float64")


def _dim(c: CallSite) -> str:
    return f"dim={None if c.attrs.axes is None else c.attrs.axes[0]}, keepdim={{keepdims}}"


def _median(name: str) -> list[Binding]:
    api, arguments = f"torch.{name}", ("x", "dim={axis}", "keepdim={keepdims}")
    return [
        bind(
            name,
            api,
            lambda c: f"{api}(x)" if c.attrs.axes is None else f"{api}(x, {_dim(c)}).values",
            Limit("takes one axis, or all", lambda c: _WHOLE.allows(c) or _ONE_AXIS.allows(c)),
            _LOWER,
            OPEN_WITHOUT_ENTRIES,
            SCALAR_HAS_AXIS,
        ),
        *function_and_method(f"{name}_with_indices", name, arguments, SCALAR_HAS_AXIS, out=True),
    ]


def _quantile(name: str) -> list[Binding]:
    def rest(c: CallSite) -> str:
        return f"{_dim(c)}, interpolation={{method}}"

    api, limits = f"torch.{name}", (_ONE_OR_ALL, _NOT_EMPTY, _SINGLE_OR_DOUBLE, SCALAR_HAS_AXIS)
    several = "q = torch.tensor([0.5, {q}], dtype=x.dtype, device=device)"
    return [
        bind(
            name,
            api,
            lambda c: f"{api}(x, {{q}}, {rest(c)})",
            form("several", lambda c: f"{several}\n{api}(x, q, {rest(c)})[1]", _READS_Q),
            into_out(api, lambda c: f"x, {{q}}, {rest(c)}"),
            *limits,
        ),
        bind(name, f"torch.Tensor.{name}", lambda c: f"x.{name}({{q}}, {rest(c)})", *limits),
    ]


BINDINGS = [
    *_median("median"),
    *_median("nanmedian"),
    *_quantile("quantile"),
    *_quantile("nanquantile"),
]
