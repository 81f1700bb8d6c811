"""PyTorch's apis for losses of single elements."""

from ...binding import Binding, Limit, Part, bind, waive
from ...conventions.dtypes import PROMOTES
from ...conventions.layers import BROADCASTS_TARGET, filled
from .class_losses import OLD_REDUCTIONS

_FULL_WEIGHT = Limit(
    "takes a weight of the input's sizes",
    lambda c: not c.attrs.has_weight or c.shapes[2] == c.shapes[0],
)
_ANY_WEIGHT_TYPE = Limit(
    "multiplies by a weight of any type",
    lambda c: c.broken != "element-types-match" or c.dtypes[0] != c.dtypes[1],
)
_FIXED_WEIGHTS = Limit(
    "has no derivative in its weights", lambda c: max(c.staging.wrt, default=0) < 2
)
_LOOSE = (BROADCASTS_TARGET, PROMOTES)


def _loss(name: str, further: str, *parts: Part) -> Binding:
    """Each is several ops: the loss of each element, any weight, and then the reduction."""
    code = filled(f"F.{name}(x, target, reduction={{reduction}}{further})")
    api = f"torch.nn.functional.{name}"
    return bind(name, api, code, OLD_REDUCTIONS, *parts, rounds_steps=True)


_WEIGHT = ", weight=<weight>"

BINDINGS = [
    _loss("mse_loss", _WEIGHT, _FULL_WEIGHT, *_LOOSE),
    _loss("l1_loss", _WEIGHT, _FULL_WEIGHT, *_LOOSE),
    _loss("huber_loss", f", delta={{delta}}{_WEIGHT}", _FULL_WEIGHT, *_LOOSE),
    _loss("smooth_l1_loss", ", beta={beta}", *_LOOSE),
    _loss("binary_cross_entropy", _WEIGHT, _FIXED_WEIGHTS, _ANY_WEIGHT_TYPE),
    _loss(
        "binary_cross_entropy_with_logits",
        f"{_WEIGHT}, pos_weight=<pos_weight>",
        _FIXED_WEIGHTS,
        PROMOTES,
    ),
    _loss("kl_div", ", log_target={log_target}", *_LOOSE),
    _loss(
        "poisson_nll_loss",
        "",
        *_LOOSE,
        waive("the op takes logarithms, and adds no Stirling term", "log_input", "eps", "full"),
    ),
]
