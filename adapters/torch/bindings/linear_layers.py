"""PyTorch's apis for products with a bias added."""

from ...binding import Limit, bind
from ...conventions.dtypes import PROMOTES
from ...conventions.layers import filled, several_under_vmap
from ..spellings import every_spelling

_SCALED = ["x", "a", "b", "beta={beta}", "alpha={alpha}"]
_ANY_BIAS = Limit(
    "takes a vector as the weight too, and adds a bias of higher rank by broadcasting",
    lambda c: c.ranks[1] != 1 and c.ranks[2] < 2 and not (c.broken and c.shapes[1][:1] == (1,)),
)

BINDINGS = [
    # Where it cannot fold the batch into a matrix, it multiplies and then adds.
    bind(
        "linear",
        "torch.nn.functional.linear",
        filled("F.linear(x, weight, <bias>)"),
        _ANY_BIAS,
        rounds_steps=True,
    ),
    bind(
        "bilinear",
        "torch.nn.functional.bilinear",
        filled("F.bilinear(x, y, weight, <bias>)"),
        rounds_steps=True,
    ),
    *(
        several_under_vmap(binding)
        for name in ("addmm", "baddbmm", "addbmm")
        for binding in every_spelling(name, name, _SCALED)
    ),
    # Like BLAS's gemv, it stores the scaled product in the element type before it adds.
    # Its form for vmap then has the same bound, and stays because stored cases name it.
    *map(several_under_vmap, every_spelling("addmv", "addmv", _SCALED, rounds_steps=True)),
    # It works on single elements, in the element type.
    *every_spelling("addr", "addr", _SCALED, PROMOTES, rounds_steps=True),
]
GAPS = {"bias_add": "a bias is added by torch.add, after a reshape"}
