"""Jobs and their results as bytes. They pass only between processes of one run."""

import io
import pickle
import sys
from dataclasses import replace
from functools import cache
from typing import Any

from ...adapters.array_api.backend import PREFIX, ArrayApi
from ...adapters.binding import Binding, Form
from ...adapters.targets import BACKENDS, Target
from ...properties.judging.property import Property
from ...properties.judging.registry import PROPERTIES
from ...properties.programs.blocks import PROGRAMS

_Name = tuple[str, ...]


@cache
def _named() -> dict[_Name, object]:
    """These hold functions, and are told apart by identity, so each side uses its own."""
    named: dict[_Name, object] = {(name,): prop for name, prop in PROPERTIES.items()}
    lists = {name: backend.bindings for name, backend in BACKENDS.items()}
    for framework, bindings in {**lists, PREFIX: ArrayApi.bindings}.items():
        for binding in bindings:
            place = framework, binding.op, binding.api
            named[place] = binding
            named.update({(*place, form.name): form for form in binding.forms})
    return named | {(PROGRAMS.op,): PROGRAMS}


@cache
def _names() -> dict[int, _Name]:
    return {id(thing): name for name, thing in _named().items()}


def _find(name: _Name) -> object:
    return _named()[name]


def _with_own_python(target: Target) -> Target:
    return replace(target, python=sys.executable)


class _Packer(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, Binding | Form | Property):
            return _find, (_names()[id(thing)],)
        if isinstance(thing, Target) and thing.python == sys.executable:
            # Another machine may keep its environment elsewhere.
            return _with_own_python, (replace(thing, python=""),)
        return NotImplemented


def pack(contents: object) -> bytes:
    stream = io.BytesIO()
    _Packer(stream, pickle.HIGHEST_PROTOCOL).dump(contents)
    return stream.getvalue()


def unpack(payload: bytes) -> Any:
    return pickle.loads(payload)
