"""`rejection`: is an invalid call refused, without a crash?"""

from dataclasses import replace

import numpy as np

from ..adapters.binding import UNCHECKED
from ..reference.shapes import Shape
from .bench import Bench, Subject
from .cases import Case, Structure, make_case
from .filling import Random, counting, fill_inputs, small_integers
from .property import FATAL_SYMPTOMS, Property
from .values import plain_trouble
from .verdicts import Failure, Verdict, describe_claim, one_line


class Rejection(Property):
    name = "rejection"
    share = 0.6
    element_types = ("float32", "float64", "float32", "int32", "float32", "complex64")
    calls = ("invalid",)
    most_elements = 2000

    def applies(self, subject: Subject) -> bool:
        # What a composed binding refuses says nothing of any one api.
        checks = subject.binding.native and UNCHECKED not in subject.binding.forms[0].limits
        return checks and bool(subject.op.constraints) and super().applies(subject)

    def cost(self, subject: Subject, structure: Structure) -> float:
        # Most refusals come while tracing, before the dear part of a compile.
        return min(subject.costs.cost, 400) * 0.6 + 1.5

    def fill(self, subject: Subject, structure: Structure, rng: Random) -> Case:
        call = (
            structure.call if structure.neighbour is None else replace(structure.call, recipe=None)
        )
        classes = (counting, small_integers) if structure.staging.mapped else (counting,)
        return make_case(structure, fill_inputs(rng, subject.op, call, classes))

    def judge(self, bench: Bench, case: Case) -> Verdict:
        if obstacle := self._obstacle(bench, case.structure):
            return obstacle
        outcome, broken = bench.run(case)[0], bench.site(case.structure.call).broken
        if outcome.kind in FATAL_SYMPTOMS:
            failure = Failure(
                FATAL_SYMPTOMS[outcome.kind], one_line(outcome.message), detail=broken
            )
            return Verdict(compared=1, failure=failure)
        if outcome.kind != "returned":
            return Verdict(unsupported=1) if outcome.kind == "missing" else Verdict(compared=1)
        observed = outcome.arrays[0] if outcome.arrays else None
        if outcome.claim is not None:
            answer = f"infers {describe_claim(outcome.claim)}"
        elif observed is None:
            answer = f"returns {outcome.message}"
        else:
            answer = f"returns {Shape(observed.dtype.name, observed.shape)}"
        failure = Failure(
            "accepts-invalid", f"{answer} instead of raising", observed=observed, detail=broken
        )
        return Verdict(compared=1, failure=failure)

    def _obstacle(self, bench: Bench, invalid: Structure) -> Verdict | None:
        """A refusal proves nothing unless the same form accepts the valid neighbour."""
        assert invalid.neighbour is not None
        valid = replace(invalid, call=invalid.neighbour, neighbour=None).staged(told=())
        if valid.identity not in bench.obstacles:
            case, obstacle = self.fill(bench, valid, np.random.default_rng(0)), None
            if bench.run(case)[0].kind != "returned":
                trouble = None if valid.form.oracle else plain_trouble(bench, case)
                obstacle = trouble or Verdict(undecided=1)
            bench.obstacles[valid.identity] = obstacle
        return bench.obstacles[valid.identity]
