"""`gradients`: is the reverse-mode derivative right, in each input alone and in all together?"""

import itertools
from dataclasses import replace

import numpy as np

from ..reference import dtypes
from ..reference.bounds import Expectation
from ..reference.derivatives import expect_gradient
from .bench import Bench, Subject
from .cases import Case, Structure, make_case
from .filling import (
    Random,
    fill_inputs,
    fill_stack,
    general,
    nonzero_integers,
    small_integers,
)
from .property import Property, judge_valid_call
from .values import explains, plain_trouble
from .verdicts import Verdict

# A Jacobian is dear, so each point serves several cotangents. None is all ones, which would hide
# a gradient that is merely permuted.
_POINTS = (nonzero_integers, small_integers)
_COTANGENTS = (nonzero_integers, general, general)


class Gradients(Property):
    name = "gradients"
    share = 0.6
    element_types = dtypes.INEXACT
    stagings = ("mapped", "wrt")
    most_elements = 400

    def applies(self, subject: Subject) -> bool:
        return subject.op.takes_inputs and super().applies(subject)

    def vary(self, subject: Subject, structure: Structure, variant: int) -> Structure:
        positions = tuple(range(len(structure.call.inputs)))
        wrt = (positions[variant // 2 % len(positions)],) if variant % 2 else positions
        return super().vary(subject, structure, variant // 3).staged(wrt=wrt)

    def cost(self, subject: Subject, structure: Structure) -> float:
        return subject.costs.gradient_cost + 5 + structure.elements / 5

    def fill(self, subject: Subject, structure: Structure, rng: Random) -> Case:
        points = fill_inputs(rng, subject.op, structure.call, _POINTS)
        result = replace(subject.op.result(structure.call), dtype=subject.result_dtype(structure))
        cotangent = fill_stack(rng, result, _COTANGENTS * len(_POINTS), 0)
        return make_case(structure, [x.repeat(len(_COTANGENTS), 0) for x in points], cotangent)

    def judge(self, bench: Bench, case: Case) -> Verdict:
        outcomes = bench.run(case)
        wrt = case.structure.staging.wrt
        verdict = judge_valid_call(
            bench, case, outcomes, lambda: [_expect(bench, case, index) for index in wrt]
        )
        if verdict.failure is None:
            return verdict
        stopped = outcomes[-1].kind != "returned"
        if stopped and explains(trouble := plain_trouble(bench, case), verdict.failure):
            return trouble
        name = bench.op.input_names(len(case.inputs))[wrt[verdict.failure.output]]
        about = "the gradient" if verdict.failure.observed is None else f"the gradient in {name}"
        message = f"{about} {verdict.failure.message}"
        return replace(verdict, failure=replace(verdict.failure, message=message, detail="reverse"))


def _expect(subject: Subject, case: Case, index: int) -> Expectation:
    assert case.cotangent is not None
    parts = []
    by_point = itertools.groupby(range(case.sets), lambda i: [x[i].tobytes() for x in case.inputs])
    for _, group in by_point:
        sets = list(group)
        point = [x[sets[0], ...] for x in case.inputs]
        call = case.structure.call
        parts.append(expect_gradient(subject.op, call, point, case.cotangent[sets], index))
    fields = (
        np.concatenate([getattr(p, name) for p in parts]) for name in ("values", "bound", "near")
    )
    return Expectation(parts[0].dtype, *fields)
