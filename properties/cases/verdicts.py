"""What judging a case concludes."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...reference.accuracy.expectation import Expectation
from ...reference.dtypes import XLA_NAMES, Array, as_double
from .case import Case

# From worst to mildest: a silent wrong answer does more harm than a loud one.
SYMPTOMS = (
    "wrong-values",
    "stray-write",
    "wrong-shape",
    "wrong-layout",
    "wrong-dtype",
    "wrong-device",
    "crash",
    "timeout",
    "accepts-invalid",
    "rejects-valid",
    "imprecise",
)
FATAL = ("crash", "timeout")
# Ends the key of a call that returns, and leaves its process to die in a later one.
OF_A_LATER_CALL = "of-a-later-call"
# Ends the key of a refusal for want of a kernel that the api's documentation promises.
DOCUMENTED_TYPE = "documented-type"


@dataclass(frozen=True)
class Failure:
    symptom: str
    message: str
    # The value set that failed, and which of the program's results.
    index: int = 0
    output: int = 0
    observed: Array | None = None
    # The right answers for all the value sets. None for an invalid call, or for a claim.
    expectation: Expectation | None = None
    # For a claim about a result: the right one, and the framework's unless it gave none.
    claims: tuple[dict[str, Any], dict[str, Any] | None] | None = None
    # The last part of the key.
    detail: str | None = None
    # For wrong numbers: which elements of `observed`, and the first one's error over its bound.
    wrong: Array | None = None
    excess: float | None = None
    # Where a user's kernel raised, the frames of its own code.
    traceback: str = ""

    @property
    def kind(self) -> tuple[str, str | None]:
        return self.symptom, self.detail

    @property
    def has_stopped(self) -> bool:
        """Whether the call gave no result."""
        return self.symptom in (*FATAL, "rejects-valid")


def worst_first(failures: Iterable[Failure]) -> tuple[Failure, ...]:
    return tuple(sorted(failures, key=lambda failure: SYMPTOMS.index(failure.symptom)))


@dataclass(frozen=True)
class Verdict:
    compared: int = 0
    undecided: int = 0
    unsupported: int = 0
    # The framework's words for what is unsupported.
    reason: str = ""
    # Whether what is unsupported is this kind of derivative, and not the call.
    lacks_derivative: bool = False
    # Whether it is undecided since it needs more than --max-memory.
    is_over_cap: bool = False
    # Whether it was left out, since an interpreter would take too long over it.
    is_too_slow: bool = False
    # Where half precision has two levels: 1 for one last rounding, and 2 for one after each step.
    level: int | None = None
    # One for each symptom, so that a known one hides no other. The worst comes first.
    failures: tuple[Failure, ...] = ()
    # Where the call fails without its staging too: that plain case, and each way that it fails.
    plain: tuple[tuple[Case, Failure], ...] = ()
    # Of the facts that the shape rule can infer despite hidden sizes, those that the framework did.
    inferable: int = 0
    inferred: int = 0
    # The largest error over its bound, where any element has a finite bound above zero.
    worst_error: float | None = None

    @property
    def failure(self) -> Failure | None:
        return self.failures[0] if self.failures else None

    @property
    def all_failures(self) -> list[Failure]:
        return [*self.failures, *(failure for _, failure in self.plain)]

    def like(self, earlier: Failure) -> Failure | None:
        return next((failure for failure in self.failures if failure.kind == earlier.kind), None)


def describe_claim(claim: dict[str, Any]) -> str:
    """A claim as shape text."""
    if "bitcast" in claim:
        return "a bitcast" if claim["bitcast"] else "no bitcast"
    sizes, layout = claim["shape"], claim.get("layout", "")
    text = "*" if sizes is None else ",".join("?" if n is None else str(n) for n in sizes)
    if isinstance(layout, list):
        layout = "{" + ",".join(map(str, layout)) + "}"
    elif isinstance(layout, int):
        layout = f"sparse{{{layout}}}"
    dtype = claim.get("dtype", "")
    return f"{XLA_NAMES.get(dtype, dtype)}[{text}]{layout}"


def one_line(message: str, limit: int = 400) -> str:
    """A framework's message without its stack traces, node names and control characters."""
    text = re.sub(r"(?s)Detected at node .*\n(Node: '[^']*')?\n", "", message)
    text = re.split(r"Stack trace for op|The op is created at|\nfrom user code|\n\s*Hint:", text)[0]
    text = " ".join(re.sub(r"{{.*?}}|[\x00-\x1f\x7f-\x9f]", " ", text).split())
    return text if len(text) <= limit else text[: limit - 3] + "..."


@np.errstate(all="ignore")
def are_alike(own: Failure, other: Failure) -> bool:
    """Wrong numbers are alike when they are nearer to each other than to the reference."""
    if own.wrong is None or other.wrong is None:
        shapes = [None if f.observed is None else f.observed.shape for f in (own, other)]
        claims = [f.claims and f.claims[1] for f in (own, other)]
        return own.symptom == other.symptom and shapes[0] == shapes[1] and claims[0] == claims[1]
    assert own.expectation is not None
    assert own.observed is not None
    assert other.observed is not None
    places = [(f.index, f.output, f.wrong is not None and f.wrong.shape) for f in (own, other)]
    if places[0] != places[1]:
        return False
    ours, theirs, right = (
        as_double(x)[own.wrong]
        for x in (own.observed, other.observed, own.expectation.values[own.index, ...])
    )
    same = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
    # Any two numbers are near to each other beside a right one that is far larger.
    distance = np.fmin(abs(ours - right), abs(ours) + abs(theirs))
    return bool((same | (2 * abs(ours - theirs) < distance)).all())


def have_like_messages(own: Failure, other: Failure) -> bool:
    """Two apis may refuse one call for two reasons."""
    if own.symptom != "rejects-valid":
        return True
    ours, theirs = (re.findall("[A-Za-z]+", failure.message) for failure in (own, other))
    return difflib.SequenceMatcher(None, ours, theirs).ratio() > 0.5
