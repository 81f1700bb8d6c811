"""A program that has shrunk to one call is a case of that op, which its own rule then judges."""

import math
import random
from typing import NamedTuple

import numpy as np

from ...adapters.staging import Staging
from ..cases.case import Case, Structure, make_case
from ..cases.subject import Subject
from ..cases.views import make_view
from ..judging.property import Property
from ..judging.registry import property_of
from .judging import Failing
from .program import cotangent


class SingleCall(NamedTuple):
    subject: Subject
    prop: Property
    case: Case


def as_single_call(failing: Failing) -> SingleCall | None:
    """None where it needs what only a program has, such as a second run or one input twice."""
    program, observed = failing.evaluated.program, failing.observed
    if len(program.steps) > 1 or len(program.runs) > 1:
        return None
    (step,), (run,), (evaluation,) = program.steps, program.runs, failing.evaluated.evaluations
    is_shared = run.hosts or len(set(step.operands)) < len(step.operands)
    if is_shared or any(step.sizes) or (observed is not None and observed.kind == "sharing"):
        return None
    subject, call = Subject(step.binding, evaluation.target), evaluation.structures[0].call
    staging, directions = Staging(), []
    if program.wrt:
        wrt = tuple(i for i, name in enumerate(step.operands) if name in program.wrt)
        staging, directions = Staging(wrt=wrt), [cotangent(evaluation.shapes[step.results[0]])]
        if len(step.results) > 1 or subject.op.invariants(call):
            return None
    elif run.views or failing.failure.symptom == "stray-write":
        plain = (make_view(x.sizes, "contiguous", random.Random(0)) for x in call.inputs)
        staging = Staging(views=tuple(map(run.views.get, step.operands, plain)))
    structure = Structure(call, step.form, staging)
    prop = property_of(structure)
    if subject.excludes(structure) or call.elements > prop.room(subject, math.inf):
        return None
    stacks = [run.arrays[name][np.newaxis] for name in step.operands]
    return SingleCall(subject, prop, make_case(structure, stacks, [x[None] for x in directions]))
