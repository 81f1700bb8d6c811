"""PyTorch's apis and oracles for removing and adding axes of size 1."""

from ...binding import Binding, CallSite, bind, form, lenient, oracle
from ...conventions.axes import ONE_AXIS
from ..spellings import NOT_EMPTY, SCALAR_HAS_AXIS, laid_out

_SQUEEZE_LIMITS = (
    lenient("leaves an axis whose size is not 1 as it is", "axis-has-size-one"),
    SCALAR_HAS_AXIS,
)


def _squeeze(api: str, template: str, in_place: bool = False) -> list[Binding]:
    one_axis = form("one-axis", lambda c: template.replace("<dim>", str(c.attrs.axes[0])), ONE_AXIS)
    several = template.replace("<dim>", "{axes}")
    everything = template.replace(", <dim>", "").replace("<dim>", "")
    return [
        bind("squeeze", api, several, one_axis, *_SQUEEZE_LIMITS, in_place=in_place),
        bind("strip_degenerate_dimensions", api, everything, in_place=in_place),
    ]


def _unsqueeze(api: str, template: str, in_place: bool = False) -> Binding:
    def code(c: CallSite) -> str:
        return template.replace("<dim>", str(c.attrs.axes[0]))

    return bind("expand_dims", api, code, ONE_AXIS, in_place=in_place)


def _stripped(api: str, call: str) -> Binding:
    return oracle(
        "strip_degenerate_dimensions",
        api,
        "dense",
        lambda c: (
            f"{laid_out(c, 0)}result = {call}\n"
            "dict(shape=list(result.shape), layout=sorted(range(result.ndim), key=result.stride))"
        ),
        NOT_EMPTY,
    )


BINDINGS = [
    *_squeeze("torch.squeeze", "torch.squeeze(x, <dim>)"),
    *_squeeze("torch.squeeze_copy", "torch.squeeze_copy(x, <dim>)"),
    *_squeeze("torch.Tensor.squeeze", "x.squeeze(<dim>)"),
    *_squeeze("torch.Tensor.squeeze_", "x.squeeze_(<dim>)\nx", in_place=True),
    _unsqueeze("torch.unsqueeze", "torch.unsqueeze(x, <dim>)"),
    _unsqueeze("torch.unsqueeze_copy", "torch.unsqueeze_copy(x, <dim>)"),
    _unsqueeze("torch.Tensor.unsqueeze", "x.unsqueeze(<dim>)"),
    _unsqueeze("torch.Tensor.unsqueeze_", "x.unsqueeze_(<dim>)\nx", in_place=True),
    _stripped("torch.squeeze", "torch.squeeze(x)"),
    _stripped("torch.Tensor.squeeze", "x.squeeze()"),
]
