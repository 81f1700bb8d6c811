"""One api on one target: spells a case as a program, and runs it in a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..adapters.backend import Program
from ..adapters.binding import Binding, Form, Site
from ..adapters.supervision import Outcome, Supervisor
from ..adapters.targets import Target
from ..reference.constraints import InvalidCall
from ..reference.dtypes import Array
from ..reference.op import OPS, Call, Op
from ..reference.shapes import Shape
from .cases import Case, Structure


@dataclass(frozen=True)
class Subject:
    binding: Binding
    target: Target

    @property
    def op(self) -> Op:
        return OPS[self.binding.op]

    def site(self, call: Call, differentiated: bool = False) -> Site:
        try:
            return self.site_of(call, self.op.result(call), differentiated)
        except InvalidCall as refusal:
            return self.site_of(call, refusal.constraint, differentiated)

    def site_of(self, call: Call, result: Shape | str, differentiated: bool) -> Site:
        """`result` is the result's shape, or the name of the broken constraint."""
        return Site(
            shapes=tuple(shape.sizes for shape in call.inputs),
            names=self.op.input_names(len(call.inputs)),
            attrs=call.attrs,
            element_type=element_type(call),
            result_shape=result.sizes if isinstance(result, Shape) else None,
            broken=result if isinstance(result, str) else None,
            recipe=call.recipe,
            mode=self.target.mode,
            device=self.target.device,
            differentiated=differentiated,
        )

    def excludes(self, structure: Structure) -> str | None:
        """Why the call lies outside the form's domain, if it does."""
        return exclusion(structure.form, self.site(structure.call, bool(structure.wrt)))

    def result_dtype(self, structure: Structure) -> str:
        dtype, convention = self.op.result(structure.call).dtype, structure.form.result_dtype
        return convention(dtype) if convention else dtype

    def program(self, structure: Structure) -> Program:
        site = self.site(structure.call, bool(structure.wrt))
        wrt = [site.names[index] for index in structure.wrt]
        return self.target.backend.program(
            self.binding, structure.form, site, structure.mapped, wrt
        )

    def spelled(self, structure: Structure) -> str:
        return self.target.backend.spell(structure.form, self.site(structure.call))


def element_type(call: Call) -> str:
    return call.inputs[0].dtype if call.inputs else call.attrs.get("dtype") or "float32"


def exclusion(form: Form, site: Site) -> str | None:
    return next((limit.reason for limit in form.limits if not limit.allows(site)), None)


def lanes(case: Case) -> list[Array]:
    """The arguments of one vmapped call that covers all the value sets."""
    axes = (*case.structure.mapped, 0)
    pairs = zip(case.arrays, axes, strict=False)
    return [x[0, ...] if axis is None else np.moveaxis(x, 0, axis) for x, axis in pairs]


@dataclass(frozen=True)
class Bench(Subject):
    supervisor: Supervisor
    # What came of each valid neighbour that the rejection property has tried.
    neighbours: dict[str, str] = field(default_factory=dict)

    def run(self, case: Case) -> list[Outcome]:
        """The outcome of each value set, up to the first that does not return."""
        program = self.program(case.structure)
        if not case.structure.mapped:
            return self.supervisor.run(self.target, program, case.arrays, case.sets)
        arguments = [x[np.newaxis] for x in lanes(case)]
        (outcome,) = self.supervisor.run(self.target, program, arguments, 1)
        return _by_lane(outcome, case.sets) if outcome.kind == "returned" else [outcome]

    def run_eagerly(self, case: Case) -> Outcome:
        first = replace(case.keeping([0]), structure=replace(case.structure, mapped=()))
        return replace(self, target=self.target.home).run(first)[0]


def _by_lane(outcome: Outcome, count: int) -> list[Outcome]:
    def lane(arrays: Sequence[Array | None], index: int) -> tuple[Array | None, ...]:
        # A result without the lanes in front gains an axis, and so fails as a wrong shape.
        return tuple(
            x if x is None else x[index, ...] if x.shape[:1] == (count,) else x[np.newaxis]
            for x in arrays
        )

    return [replace(outcome, arrays=lane(outcome.arrays, index)) for index in range(count)]
