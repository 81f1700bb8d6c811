"""A case, put to another api, mode, device or framework than the one that it was made for."""

from collections.abc import Iterator
from dataclasses import replace

from ...adapters.targets import Target
from ..cases.case import Case
from ..cases.subject import Subject
from .property import Property


def spellings(
    origin: Subject, prop: Property, case: Case, target: Target
) -> Iterator[tuple[Subject, Case]]:
    """The case in its own api or, in another framework, in each api that can express it."""
    is_own = target.framework == origin.target.framework
    if case.later and not is_own:
        return
    for binding in [origin.binding] if is_own else target.backend.bindings:
        subject = Subject(binding, target)
        if binding.op == origin.binding.op and (spelled := respelled(origin, prop, case, subject)):
            yield subject, spelled


def respelled(origin: Subject, prop: Property, case: Case, subject: Subject) -> Case | None:
    """The case for another api or target of its op, in the first form that can express it."""
    structure, target = case.structure, subject.target
    mapped = structure.staging.mapped or (0,) * len(case.inputs)
    mapped = tuple(axis if axis in (None, *target.backend.mappable_axes) else 0 for axis in mapped)
    structure = structure.staged(mapped=mapped if target.mode == "vmap" else ())
    if structure.staging.told and target.mode_spec.inference != origin.target.mode_spec.inference:
        return None
    forms = prop.forms(subject) if prop.applies(subject) else []
    if subject.binding is origin.binding:
        forms = [form for form in forms if form == structure.form]
    for form in sorted(forms, key=lambda form: form.name != structure.form.name):
        spelled = replace(structure, form=form)
        valid = replace(spelled, call=structure.neighbour or structure.call, neighbour=None)
        if (
            form.oracle != structure.form.oracle
            or form.recipe not in (None, structure.call.recipe)
            or subject.excludes(valid)
            or subject.excludes(spelled)
        ):
            continue
        # A cotangent has the result's type, which another form may widen.
        if subject.direction_shapes(spelled) == origin.direction_shapes(structure):
            return replace(case, structure=spelled)
    return None
