"""`values`: does a valid call return the right values, shape and type, on the right device?"""

import re
from dataclasses import replace

from ...adapters.staging import Staging
from ...reference.accuracy.expectation import Expectation
from ...reference.dtypes import HALVES
from ...reference.inputs.recipes import ORDINARY
from ...reference.inputs.sampling import Draw, Random
from ..cases.case import Case, Structure, make_case
from ..cases.costs import CHEAP
from ..cases.subject import Subject
from ..cases.verdicts import DOCUMENTED_TYPE, Failure, Verdict
from .executor import Executor
from .matrix_values import MOST_FOR_EVERY_SET, from_recipes
from .property import Property, judge_valid_call, stop_failure

_MOST_FURTHER_SETS = 45
_MOST_ELEMENTS_IN_FURTHER_SETS = 20_000


class Values(Property):
    name = "values"
    sweeps_types = tries_tiles = True
    swept_variants = (0,)

    def cost(self, subject: Subject, structure: Structure) -> float:
        return subject.costs.call + subject.op.accuracy.cost(subject.op, structure.call)

    def room(self, subject: Subject, spent: float) -> float:
        if not subject.op.has_shape_rule:
            return room_beside_tiles(subject)
        dense = subject.op.values.has_recipes
        return max(MOST_FOR_EVERY_SET, 4 * spent) if dense else self.most_elements

    def fill(self, subject: Subject, structure: Structure, rng: Random) -> Case:
        if subject.op.values.has_recipes:
            return from_recipes(subject, structure, rng)
        # Where the shape is dear, more values come almost free.
        dear = subject.costs.call > CHEAP and structure.elements < 1000
        finite = structure.form.finite_only
        stacks = subject.op.values.varied(rng, subject.op, structure.call, 3 if dear else 1, finite)
        return make_case(structure, stacks)

    def fill_freely(self, subject: Subject, structure: Structure, rng: Random) -> Case:
        if subject.op.values.has_recipes:
            return from_recipes(subject, structure, rng, steadily=False)
        op, call, finite = subject.op, structure.call, structure.form.finite_only
        # Further sets may cost half of what the structure does. Under vmap they would be lanes.
        affordable = self.least_cost(subject) / 2 / subject.costs.value_set
        fitting = _MOST_ELEMENTS_IN_FURTHER_SETS / max(structure.elements, 1)
        further = 0 if structure.staging.mapped else min(affordable, fitting, _MOST_FURTHER_SETS)
        return make_case(
            structure, op.values.varied(rng, op, call, int(further < 5), finite, int(further))
        )

    def judge_call(self, executor: Executor, case: Case) -> Verdict:
        outcomes = executor.run(case)
        verdict = judge_valid_call(executor, case, outcomes, expected_values)
        if verdict.unsupported and outcomes[0].kind == "no-kernel" and _is_promised(executor, case):
            expectation = expected_values(executor, case)[0]
            failure = replace(
                stop_failure(outcomes[0]), detail=DOCUMENTED_TYPE, expectation=expectation
            )
            return Verdict(compared=1, failures=(failure,))
        return replace(
            verdict, failures=tuple(at_recipe(executor, case, f) for f in verdict.failures)
        )


VALUES = Values()


def _is_promised(executor: Executor, case: Case) -> bool:
    """Whether the api's own documentation lists a half type that it has no kernel for."""
    lists_types, binding = executor.target.backend.lists_types, executor.binding
    dtype, target = executor.op.element_type(case.structure.call), executor.target
    # No api promises a kernel on every device, or under every compiler.
    if (
        lists_types is None
        or dtype not in HALVES
        or (target.mode, target.device) != ("eager", "cpu")
    ):
        return False
    # Another form may call other apis too.
    if binding.origin != "native" or case.structure.form is not binding.forms[0]:
        return False
    listed = lists_types.search(executor.documentation())
    names = re.findall(r"\w+", listed[1].replace("half", "float16")) if listed else []
    return dtype in names


def room_beside_tiles(subject: Subject) -> float:
    """A formula's size tells little of its cost, so larger calls are left to search/tiles.py."""
    smallest = subject.op.draw(Draw.replaying({}), subject.op.plain_type)
    return max(2000, 16 * smallest.elements)


def special_recipe(subject: Subject, case: Case) -> str | None:
    """A defect that needs a special matrix gets a key of its own, and so excuses no other."""
    recipe = case.structure.call.recipe
    is_valid_dense = subject.op.values.has_recipes and case.structure.neighbour is None
    return recipe if is_valid_dense and recipe != ORDINARY else None


def at_recipe(subject: Subject, case: Case, failure: Failure) -> Failure:
    parts = failure.detail, special_recipe(subject, case)
    return replace(failure, detail="-at-".join(filter(None, parts)) or None)


def plain_trouble(executor: Executor, case: Case) -> Verdict | None:
    """The verdict for a case whose call has no kernel, or fails, without any special staging."""
    structure = case.structure
    staging = Staging(mapped=structure.staging.mapped)
    form = executor.binding.forms[0] if structure.form.only_for else structure.form
    plain = Case(replace(structure, form=form, staging=staging), case.sets, case.inputs)
    verdict = VALUES.judge(executor, plain)
    if verdict.failures:
        return Verdict(undecided=case.sets, plain=tuple((plain, f) for f in verdict.failures))
    return verdict if verdict.unsupported else None


def without_plain_failures(executor: Executor, case: Case, verdict: Verdict) -> Verdict:
    """Hands over to `values` each failure that the call shows without its staging too."""
    if (trouble := plain_trouble(executor, case)) is None:
        return verdict
    symptoms = [failure.symptom for _, failure in trouble.plain] or ["rejects-valid"]
    own = tuple(failure for failure in verdict.failures if failure.symptom not in symptoms)
    if len(own) == len(verdict.failures):
        return verdict
    return replace(verdict, failures=own, plain=trouble.plain) if own else trouble


def expected_values(subject: Subject, case: Case, rounds_steps: bool = False) -> list[Expectation]:
    op, types = subject.op, subject.result_dtypes(case.structure)
    call = subject.bounded(case.structure, rounds_steps)
    staged = not subject.binding.native or case.structure.form.sets_accumulator
    return op.accuracy.expect(op, call, case.inputs, case.sets, types, staged)
