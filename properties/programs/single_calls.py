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
from .evaluating import common_sizes
from .judging import Failing
from .program import cotangent


class SingleCall(NamedTuple):
    subject: Subject
    prop: Property
    case: Case


def as_single_call(failing: Failing) -> SingleCall | None:
    """None where it needs what only a program has, such as a second run or one input twice."""
    program, observed = failing.evaluated.program, failing.observed
    first, evaluation = failing.evaluated.evaluations[0], failing.evaluated.evaluations[-1]
    # A second call with other sizes is traced without them, as `shapes` traces a single call.
    told = common_sizes(first.structures[0].call, evaluation.structures[0].call)
    is_retraced = told and not (program.wrt or evaluation.target.backend.reads_sizes)
    if len(program.steps) > 1 or (len(program.runs) > 1 and not is_retraced):
        return None
    (step,), run = program.steps, program.runs[-1]
    is_shared = run.hosts or len(set(step.operands)) < len(step.operands)
    if is_shared or any(step.sizes) or (observed is not None and observed.kind == "sharing"):
        return None
    subject, call = Subject(step.binding, evaluation.target), evaluation.structures[0].call
    is_refused = bool(told) and failing.failure.symptom == "rejects-valid"
    staging, directions = Staging(told=told, inferring=is_refused), []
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
