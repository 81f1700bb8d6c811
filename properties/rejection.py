"""`rejection`: is an invalid call refused, without a crash?"""

from dataclasses import replace

import numpy as np

from ..reference.shapes import Shape
from .bench import Bench, Subject
from .cases import Case, Structure
from .filling import Random, counting, fill_inputs, make_case, small_integers
from .property import FATAL_SYMPTOMS, Property, is_unsupported
from .verdicts import Failure, Verdict, describe_claim, one_line


class Rejection(Property):
    name = "rejection"
    share = 0.6
    element_types = ("float32", "float64", "float32", "int32", "float32", "complex64")
    calls = ("invalid",)
    most_elements = 2000

    def applies(self, subject: Subject) -> bool:
        # What a composed binding refuses says nothing of any one api.
        return subject.binding.native and bool(subject.op.constraints) and super().applies(subject)

    def cost(self, subject: Subject, structure: Structure) -> float:
        # Most refusals come while tracing, before the dear part of a compile.
        return min(subject.target.traits.cost, 400) * 0.6 + 1.5

    def fill(self, subject: Subject, structure: Structure, rng: Random) -> Case:
        call = (
            structure.call if structure.neighbour is None else replace(structure.call, recipe=None)
        )
        classes = (counting, small_integers) if structure.staging.mapped else (counting,)
        return make_case(structure, fill_inputs(rng, subject.op, call, classes))

    def judge(self, bench: Bench, case: Case) -> Verdict:
        neighbour = self._neighbour(bench, case.structure)
        if neighbour == "no-kernel":
            return Verdict(unsupported=1)
        if neighbour != "returned":
            # A refusal would prove nothing, since the valid call is refused too.
            return Verdict(undecided=1)
        outcome, broken = bench.run(case)[0], bench.site(case.structure.call).broken
        if outcome.kind in FATAL_SYMPTOMS:
            failure = Failure(
                FATAL_SYMPTOMS[outcome.kind], one_line(outcome.message), detail=broken
            )
            return Verdict(compared=1, failure=failure)
        if outcome.kind != "returned":
            return Verdict(compared=1)
        if outcome.claim is not None:
            message = f"infers {describe_claim(outcome.claim)} instead of raising"
            return Verdict(compared=1, failure=Failure("accepts-invalid", message, detail=broken))
        x = outcome.arrays[0]
        message = f"returns {Shape(x.dtype.name, x.shape)} instead of raising"
        failure = Failure("accepts-invalid", message, observed=x, detail=broken)
        return Verdict(compared=1, failure=failure)

    def _neighbour(self, bench: Bench, invalid: Structure) -> str:
        assert invalid.neighbour is not None
        valid = replace(invalid, call=invalid.neighbour, neighbour=None).staged(told=())
        if valid.identity not in bench.neighbours:
            case = self.fill(bench, valid, np.random.default_rng(0))
            outcome = bench.run(case)[0]
            lacking = (
                outcome.kind == "raised"
                and not valid.form.oracle
                and is_unsupported(bench, case, outcome)
            )
            bench.neighbours[valid.identity] = "no-kernel" if lacking else outcome.kind
        return bench.neighbours[valid.identity]
