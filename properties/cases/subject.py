"""One api on one target, which spells a structure as a script."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from ...adapters.binding import Attributes, Binding, CallSite, Form
from ...adapters.differentiation import directions
from ...adapters.script import EntryPoint, Script
from ...adapters.staging import UNSTAGED, Staging
from ...adapters.targets import Target
from ...reference.calls import Call
from ...reference.catalogue import CATALOGUE
from ...reference.dtypes import HALVES, real_type, width
from ...reference.op import Op
from ...reference.rules.constraints import InvalidCall
from ...reference.rules.shapes import Dense, Shape
from .case import Step, Structure
from .costs import Costs, api_costs
from .latest import remembering_latest


@dataclass(frozen=True)
class Subject:
    binding: Binding
    target: Target

    @property
    def op(self) -> Op:
        return CATALOGUE[self.binding.op]

    @property
    def costs(self) -> Costs:
        return api_costs(self.target, self.binding, self.op)

    def has_two_levels(self, call: Call) -> bool:
        """Whether the kernel may round to a half type after each step, and not only at the end."""
        is_half = any(x.dtype in HALVES for x in call.inputs)
        return is_half and self.binding.is_users and self.op.accuracy.has_two_levels

    def bounded(self, structure: Structure, rounds_steps: bool = False) -> Call:
        """The call as the error bounds must see it, in this form and on this target."""
        call = structure.call
        if not self.binding.is_users:
            # A framework writes a derivative as several ops too.
            is_several = structure.form.rounds_steps or not self.binding.native
            rounds_steps = is_several or bool(structure.staging.wrt)
        rounds = bool(structure.form.rounds_products(self.site(call)))
        if rounds or rounds_steps or self.target.tf32:
            tf32 = self.target.tf32
            return replace(call, tf32=tf32, rounds_products=rounds, rounds_steps=rounds_steps)
        return call

    def site(self, call: Call, staging: Staging = UNSTAGED) -> CallSite:
        return _latest_site(self, call, staging)

    def _site(self, call: Call, staging: Staging) -> CallSite:
        try:
            results = self.op.results(call)
        except InvalidCall as refusal:
            return self.site_of(call, refusal.constraint, staging)
        site = self.site_of(call, results[0], staging)
        if (limit := self.binding.refusing(site)) is not None:
            return replace(site, result_shape=None, broken=limit.constraint)
        if not self.op.has_shape_rule:
            # A kernel is written for the default, and may break with 64-bit constants.
            site = replace(
                site, has_64_bits=any(width(x.dtype) == 8 for x in (*call.inputs, *results))
            )
        return replace(site, results=tuple((x.sizes, x.dtype) for x in results))

    def further_constraint(self, valid: Call) -> str | None:
        """That of a stricter api, which a call that the op allows may break."""
        is_stricter = any(limit.constraint for limit in self.binding.limits)
        return self.site(valid).broken if is_stricter else None

    def why_invalid(self, call: Call) -> str:
        try:
            limit = self.binding.refusing(self.site_of(call, self.op.result(call)))
        except InvalidCall as refusal:
            return str(refusal.args[1])
        assert limit is not None
        return f"{self.binding.api} {limit.reason}"

    def site_of(self, call: Call, result: Shape | str, staging: Staging = UNSTAGED) -> CallSite:
        """`result` is the result's shape, or the name of the broken constraint."""
        return CallSite(
            names=self.op.input_names(len(call.inputs)),
            shapes=tuple(shape.sizes for shape in call.inputs),
            dtypes=tuple(shape.dtype for shape in call.inputs),
            element_type=self.op.element_type(call),
            mode=self.target.mode,
            device=self.target.device,
            tf32=self.target.tf32,
            attrs=Attributes(call.attrs),
            result_shape=result.sizes if isinstance(result, Shape) else None,
            broken=result if isinstance(result, str) else None,
            result_names=self.op.result_names,
            recipe=call.recipe,
            staging=staging,
            layouts=tuple(
                x.layout.minor_to_major[::-1]
                if isinstance(x.layout, Dense)
                else x.layout.max_elements
                for x in call.inputs
                if x.layout is not None
            ),
        )

    def excludes(self, structure: Structure) -> str | None:
        """Why the call lies outside the form's domain, if it does."""
        if not self.op.has_shape_rule:
            # Its function may fail outside the kernel's domain, so that is asked about first.
            unrun = self.site_of(structure.call, structure.call.inputs[0], structure.staging)
            return exclusion(structure.form, unrun)
        site = self.site(structure.call, structure.staging)
        if (site.broken is None) != (structure.neighbour is None):
            return "is valid for one api and not for another"
        return exclusion(structure.form, site)

    def result_dtypes(self, structure: Structure) -> list[str]:
        form, given = structure.form, self.op.element_type(structure.call)
        found = [shape.dtype for shape in self.op.results(structure.call)]
        if form.stays_complex:
            found = [given if dtype == real_type(given) else dtype for dtype in found]
        if form.result_dtype is None:
            return found
        own = enumerate(map(form.result_dtype, found))
        return [x if isinstance(x, str) else x[position] for position, x in own]

    def inferred_position(self, staging: Staging) -> int:
        """Which result a script that infers is about."""
        names = self.op.result_names
        return names.index(staging.through) if staging.through in names else 0

    def staged_result(self, structure: Structure) -> Shape:
        """The one array that a script differentiates or infers."""
        call, staging, types = structure.call, structure.staging, self.result_dtypes(structure)
        if staging.wrt and staging.through:
            return self.op.invariant_shape(call, staging.through, types)
        position = self.inferred_position(staging)
        return replace(self.op.results(call)[position], dtype=types[position])

    def direction_shapes(self, structure: Structure) -> list[Shape]:
        call, staging = structure.call, structure.staging
        slots = directions(self.op.input_names(len(call.inputs)), staging)
        return [
            self.staged_result(structure) if slot.like is None else call.inputs[slot.like]
            for slot in slots
        ]

    def for_step(self, step: Step) -> Self:
        return replace(self, binding=step.binding, target=replace(self.target, mode=step.mode))

    def script(
        self, structure: Structure, entry: Callable[[CallSite], EntryPoint] | None = None
    ) -> Script:
        """`entry` makes another entry point than the one that the structure asks for."""
        call, staging, names = structure.call, structure.staging, self.op.result_names
        site = self.site(call, staging)
        if staging.wrt:
            result = self.staged_result(structure)
            site = replace(
                site,
                result_shape=result.sizes,
                result_dtype=result.dtype,
                projection=self.op.projection(call),
                returns=self.op.invariants(call).get(staging.through, ""),
            )
        elif staging.inferring and len(names) > 1:
            site = replace(site, returns=names[self.inferred_position(staging)])
        return self.target.backend.script(
            self.binding, structure.form, site, entry(site) if entry else None
        )

    def spelled(self, structure: Structure) -> str:
        site = self.site(structure.call, structure.staging)
        return str(self.target.backend.spell(structure.form, site))


_latest_site = remembering_latest(Subject._site)


def exclusion(form: Form, site: CallSite) -> str | None:
    return next((limit.reason for limit in form.limits if not limit.allows(site)), None)
