"""How a structure is made from picks, so that it can be made again with other ones."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...adapters.binding import Form
from ...reference.inputs.sampling import Draw, Pick, Picks
from ...reference.rules.constraints import IS_INEXACT, TAKES_TYPE
from ..cases.case import Structure
from ..cases.subject import Subject, exclusion
from ..judging.matrix_values import allowed_recipes
from ..judging.property import Property
from .invalid_calls import Edit, invalid_neighbours


@dataclass(frozen=True)
class Origin:
    """All that makes a structure. The shrinker simplifies this, and builds the structure anew."""

    picks: Picks
    dtype: str
    form: Form
    # Indexes the ways in which the property stages a call.
    variant: int = 0
    # For an invalid call: the constraint, and the kind and place of the edit that broke it.
    edit: tuple[str, str, str] | None = None
    # For a dense op, the one recipe that its values come from.
    recipe: str | None = None


class Candidate(NamedTuple):
    origin: Origin
    structure: Structure


def build(subject: Subject, prop: Property, origin: Origin) -> Structure | None:
    """The structure, or None where it lies outside the form's domain."""
    valid = Structure(subject.op.draw(Draw.replaying(origin.picks), origin.dtype), origin.form)
    if origin.form.recipe:
        valid = valid.with_recipe(origin.form.recipe)
    if subject.excludes(valid):
        return None
    if origin.form.recipe:
        is_wanted = origin.recipe in (None, origin.form.recipe)
        return _staged(subject, prop, valid, origin.variant) if is_wanted else None
    if origin.edit is None:
        staged = _staged(subject, prop, valid, origin.variant)
        if staged is None or origin.recipe is None:
            return staged
        staged = staged.with_recipe(origin.recipe)
        return staged if allowed_recipes(subject, staged) else None
    constraint, kind, place = origin.edit
    # Making every edit is dear, and the same one nearly always still breaks the constraint.
    for wanted in (kind, place), None:
        edits = allowed_edits(subject, prop, valid, wanted)
        if alike := [edit for edit in edits if edit.constraint == constraint]:
            break
    if not alike:
        return None
    closest = max(alike, key=lambda edit: (edit.kind == kind, edit.place == place))
    return _staged(subject, prop, _spoiled(valid, closest), origin.variant)


def _staged(subject: Subject, prop: Property, bare: Structure, variant: int) -> Structure | None:
    structure = prop.vary(subject, bare, variant)
    return None if structure is not bare and subject.excludes(structure) else structure


def _spoiled(valid: Structure, edit: Edit) -> Structure:
    return Structure(edit.call, valid.form, neighbour=valid.call)


def allowed_edits(
    subject: Subject, prop: Property, valid: Structure, only: tuple[str, str] | None = None
) -> list[Edit]:
    def is_excluded(edit: Edit) -> bool:
        if not valid.form.limits:
            return False
        return bool(exclusion(valid.form, subject.site_of(edit.call, edit.constraint)))

    edits = invalid_neighbours(subject.op, valid.call, subject.further_constraint, only)
    return [edit for edit in edits if _is_asked(subject, prop, edit) and not is_excluded(edit)]


def _is_asked(subject: Subject, prop: Property, edit: Edit) -> bool:
    """Some constraints are a kernel's to enforce, and so bind only a call that reaches one."""
    if edit.constraint == TAKES_TYPE.name:
        # Each framework has types of its own, and converts some others.
        return False
    is_about_types = subject.op.is_composite and edit.constraint == IS_INEXACT.name
    for_a_kernel = is_about_types or subject.op.flaw(edit.call) is not None
    filled = all(0 not in shape.sizes for shape in edit.call.inputs)
    return not for_a_kernel or (prop.runs_invalid_calls and filled)


def redrawn(subject: Subject, origin: Origin, answer: Callable[[Pick], int]) -> Origin:
    """The same origin, with the picks that `answer` gives."""
    draw = Draw(lambda asked, count: min(answer(asked), count - 1))
    subject.op.draw(draw, origin.dtype)
    return replace(origin, picks=draw.picks)


def edited(
    subject: Subject, prop: Property, origin: Origin, valid: Structure, edit: Edit
) -> Candidate | None:
    structure = _staged(subject, prop, _spoiled(valid, edit), origin.variant)
    return None if structure is None else Candidate(replace(origin, edit=edit[:3]), structure)
