"""The counts of one unit of work."""

from dataclasses import dataclass, field

from ..cases.case import Structure
from ..cases.subject import Subject
from ..cases.traits import Traits, coverage_traits
from ..cases.verdicts import Verdict


@dataclass
class Tally:
    compared: int = 0
    structures: int = 0
    unsupported: int = 0
    undecided: int = 0
    # Structures that failed, and those of them that the baseline knows.
    failed: int = 0
    known: int = 0
    # Structures left out for being like those that killed the worker.
    avoided: int = 0
    # Structures that needed more than --max-memory.
    over_cap: int = 0
    # Structures that an interpreter would take too long over.
    too_slow: int = 0
    # For a formula, by element type: the value sets that told something, and those that did not.
    decided: dict[str, int] = field(default_factory=dict)
    vague: dict[str, int] = field(default_factory=dict)
    # By half type, the loosest level that a result needed.
    levels: dict[str, int] = field(default_factory=dict)
    inferable: int = 0
    inferred: int = 0
    forms: set[str] = field(default_factory=set)
    dtypes: set[str] = field(default_factory=set)
    unsupported_dtypes: set[str] = field(default_factory=set)
    derivatives: set[str] = field(default_factory=set)
    unsupported_derivatives: set[str] = field(default_factory=set)
    worst_errors: dict[str, float] = field(default_factory=dict)
    # The coverage traits of all that was compared, and of each structure that was unsupported.
    compared_traits: set[str] = field(default_factory=set)
    unsupported_traits: set[Traits] = field(default_factory=set)
    unsupported_reason: str = ""
    undecided_reason: str = ""
    # For a user's kernel, the coverage traits of all the calls in its domain.
    domain_traits: set[str] = field(default_factory=set)
    # Programs that only a dear compiler's graph passes got.
    screened: int = 0
    # For programs, the op/api of each call in them.
    apis: set[str] = field(default_factory=set)

    def add(self, subject: Subject, structure: Structure, verdict: Verdict, seen: set[str]) -> None:
        if verdict.unsupported and structure.form.only_for:
            # That says nothing of the type or the derivative.
            self.unsupported += verdict.unsupported
            return
        self.compared += verdict.compared
        self.unsupported += verdict.unsupported
        self.undecided += verdict.undecided
        self.over_cap += verdict.is_over_cap
        if verdict.undecided and not self.undecided_reason:
            self.undecided_reason = _why_undecided(structure, verdict)
        self.inferable += verdict.inferable
        self.inferred += verdict.inferred
        dtype, staging = (
            subject.op.element_type(structure.neighbour or structure.call),
            structure.staging,
        )
        self.too_slow += verdict.is_too_slow
        if not subject.op.has_shape_rule and not (verdict.plain or verdict.is_over_cap):
            self.decided[dtype] = self.decided.get(dtype, 0) + verdict.compared
            self.vague[dtype] = self.vague.get(dtype, 0) + verdict.undecided
        if verdict.level is not None:
            self.levels[dtype] = max(verdict.level, self.levels.get(dtype, 1))
        if verdict.lacks_derivative:
            self.unsupported_derivatives.add(staging.derivative)
        # A missing gradient is as often one type's missing kernel.
        if verdict.unsupported and not (
            verdict.lacks_derivative and staging.derivative != "reverse"
        ):
            self.unsupported_dtypes.add(dtype)
        if verdict.unsupported:
            self.unsupported_traits.add(coverage_traits(subject, structure))
            self.unsupported_reason = self.unsupported_reason or verdict.reason
        if verdict.worst_error is not None:
            worst = max(verdict.worst_error, self.worst_errors.get(dtype, 0))
            self.worst_errors[dtype] = float(f"{worst:.3g}")
        if verdict.compared:
            seen.add(structure.call.identity)
            self.structures = len(seen)
            self.forms.add(structure.form.name)
        # An empty call often returns before it looks for a kernel.
        if verdict.compared and structure.is_empty:
            self.compared_traits.add("empty")
        elif verdict.compared:
            self.compared_traits |= coverage_traits(subject, structure)
            self.dtypes.add(dtype)
            self.derivatives.update([staging.derivative] if staging.wrt else [])


def _why_undecided(structure: Structure, verdict: Verdict) -> str:
    if verdict.is_over_cap:
        return "it needs more than --max-memory"
    if verdict.plain:
        return "the plain call fails too, which `values` reports"
    if structure.neighbour is not None:
        return "the api promises no refusal of it, or refuses the valid call beside it too"
    return "the bound allows any answer at these values"
