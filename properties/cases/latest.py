"""Remembers a function's latest answer. Judging one case asks the same things a dozen times."""

import operator
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def remembering_latest(function: Callable[P, T]) -> Callable[P, T]:
    """The arguments must be the very same objects, since a call's attributes have no hash."""
    latest: list[tuple[tuple[object, ...], T]] = []

    @wraps(function)
    def remembering(*arguments: P.args, **keywords: P.kwargs) -> T:
        for earlier, answer in latest:
            if all(map(operator.is_, arguments, earlier)) and not keywords:
                return answer
        answer = function(*arguments, **keywords)
        latest[:] = [(arguments, answer)]
        return answer

    return remembering
