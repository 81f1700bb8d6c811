"""The apis that a unit's programs are made of."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ...adapters.binding import Binding, Form
from ...adapters.targets import Target
from ...reference.catalogue import CATALOGUE
from ..search.known import Known
from .program import PROGRAM

# Stands for all programs, where a unit of work or a result needs an api.
PROGRAMS = Binding(PROGRAM, PROGRAM, (Form("plain", ""),))

Block = tuple[Binding, Form]
# Each property's part of a run's time.
SHARES = {"values": 1.0, "memory": 0.8, "gradients": 0.8}


@dataclass(frozen=True)
class Blocks:
    bindings: tuple[Binding, ...]
    # What the baseline knows of single calls, by op and api.
    known: Mapping[tuple[str, str], tuple[Known, ...]]


def applies(prop: str, target: Target) -> bool:
    backend = target.backend
    is_offered = {
        "values": True,
        "memory": backend.memory == "strided",
        "gradients": backend.vjp_source is not None,
    }
    return bool(target.mode_spec.stages) and is_offered.get(prop, False)


def usable(bindings: Iterable[Binding], target: Target) -> list[Block]:
    return [
        (binding, form)
        for binding in bindings
        if binding.origin == "native" and CATALOGUE[binding.op].is_built_in
        for form in binding.forms
        if form.has_64_bits
        and not (form.oracle or form.only_for or form.eager_only or form.recipe)
        and (not form.in_place or target.backend.sharing(binding, form) == "view")
    ]
