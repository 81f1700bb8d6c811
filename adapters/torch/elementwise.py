"""Ways to call PyTorch's functions of two operands."""

from typing import Any

from ..binding import Binding, Limit, Part, bind, form
from ..conventions.dtypes import PROMOTES
from .spellings import every_spelling

# `eager_only` does not keep a form from `shapes`, so the mode is tested here too.
_IS_A_NUMBER = Limit(
    "takes a Python number only for an operand of rank 0, whose value it can read",
    lambda c: (
        c.ranks[1] == 0
        and c.mode == "eager"
        and not (c.staging.wrt or c.staging.inferring or c.broken)
    ),
)


def with_number(
    op: str, api: str, *parts: Part, more: str = "", overload: str = "", **options: Any
) -> Binding:
    """The second operand as a Python number, which reaches ATen's Scalar overloads."""
    number = form("number", f"{api}{overload}(a, b.item(){more})", _IS_A_NUMBER, eager_only=True)
    return bind(op, api, number, *parts, **options)


def binary(op: str, name: str, *parts: Part, keyword: str = "", **options: Any) -> list[Binding]:
    """Every spelling of a function that promotes, and that also takes a Python number."""
    arguments, more = (["a", "b", keyword], f", {keyword}") if keyword else (["a", "b"], "")
    return [
        *every_spelling(op, name, arguments, PROMOTES, *parts, **options),
        with_number(op, f"torch.{name}", *parts, more=more, **options),
    ]
