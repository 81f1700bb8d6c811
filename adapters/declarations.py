"""The decorators for users' own kernels and backends. They only take note of what they are given.

A worker imports the user's file too, so this needs nothing but Python 3.9.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)


class Kernel(NamedTuple):
    function: Callable[..., Any]
    module: str
    op: str
    framework: str
    api: str | None
    dtypes: Sequence[str] | None
    when: Callable[..., object] | None
    validates: bool
    result_dtype: Callable[[str], str] | None


class Library(NamedTuple):
    name: str
    adapter: Any


KERNELS: list[Kernel] = []
LIBRARIES: list[Library] = []


def kernel(
    op: str,
    framework: str,
    *,
    api: str | None = None,
    dtypes: Sequence[str] | None = None,
    when: Callable[..., object] | None = None,
    validates: bool = True,
    result_dtype: Callable[[str], str] | None = None,
) -> Callable[[F], F]:
    """Hold a function to an op. It takes the op's inputs, and its attributes by name.

    `api` names it in reports, and is `module.function` by default. `dtypes` lists the element types
    that it is for, and `when(*shapes, **attributes)` says whether it is for a valid call. With
    `validates=False` it gets no invalid calls. `result_dtype` maps the op's result type to its own.
    """
    if isinstance(dtypes, str):
        dtypes = [dtypes]
    # Not the function's own module: a compiler's wrapper may report the compiler's.
    module = sys._getframe(1).f_globals["__name__"]

    def declare(function: F) -> F:
        KERNELS.append(
            Kernel(function, module, op, framework, api, dtypes, when, validates, result_dtype)
        )
        return function

    return declare


def backend(name: str) -> Callable[[C], C]:
    """Make a class the adapter of one more framework. docs/extending.md lists its members."""

    def declare(adapter: C) -> C:
        LIBRARIES.append(Library(name, adapter))
        return adapter

    return declare
