"""A finding in words: what goes wrong, what surrounds the call, and where the errors lie."""

import math
import re
from typing import get_args

import numpy as np

from ..adapters.staging import Derivative
from ..properties.cases.case import Case, Structure
from ..properties.cases.subject import Subject
from ..properties.cases.verdicts import OF_A_LATER_CALL, Failure
from ..reference.dtypes import Array, as_double
from .record import Finding

_TILES = (1024, 512, 256, 128, 64, 32, 16)
_HEADLINES = {
    "wrong-values": "gives wrong values",
    "imprecise": "is imprecise",
    "wrong-shape": "gives the wrong shape",
    "wrong-layout": "gives the wrong layout",
    "stray-write": "writes to memory that is not its result",
    "wrong-dtype": "gives the wrong element type",
    "wrong-device": "puts its result on the wrong device",
    "accepts-invalid": "accepts an invalid call",
    "rejects-valid": "refuses a valid call",
    "crash": "kills the process",
    "timeout": "hangs",
}
_SUBJECTS = {
    "gradients": "The {kind} derivative of {api}",
    "shapes": "Shape inference for {api}",
    "memory": "On strided input, {api}",
}


def headline(finding: Finding) -> str:
    kind = finding.key.rpartition("/")[2].partition("-at-")[0]
    kind = kind if kind in get_args(Derivative) else "reverse"
    subject = _SUBJECTS.get(finding.property, "{api}").format(api=finding.api, kind=kind)
    if finding.apis:
        subject = "The gradient of a" if finding.property == "gradients" else "A"
        subject += f" program of {', '.join(finding.apis)}"
    if finding.key.endswith(OF_A_LATER_CALL):
        return f"{subject} damages the process, which dies in a later call"
    return f"{subject} {_HEADLINES.get(finding.symptom, 'fails')}"


def describe_staging(subject: Subject, structure: Structure) -> str:
    """What ran besides the call itself."""
    staging, parts = structure.staging, []
    site, inference = subject.site(structure.call, staging), subject.target.mode_spec.inference
    if staging.wrt:
        of = subject.op.invariants(structure.call).get(staging.through, "the result")
        varied = ", ".join(site.names[position] for position in staging.wrt)
        along = ", ".join(site.parameters[len(site.names) :])
        parts.append(f"the {staging.derivative} derivative of {of} in {varied}, given {along}")
        if projection := subject.op.projection(structure.call):
            parts.append(f"after {projection}")
    if staging.inferring and inference is not None:
        parts.append(f"its shape and type are inferred {inference.manner}, and nothing is computed")
    elif staging.told:
        parts.append("traced with unknown sizes")
    if staging.mapped:
        parts.append("under vmap")
    return ", ".join(parts)


def describe_values(subject: Subject, case: Case, failure: Failure) -> str:
    if failure.expectation is None or subject.op.values.has_recipes:
        return ""
    names = subject.site(case.structure.call, case.structure.staging).parameters
    pairs = zip(names, case.arrays, strict=True)
    return "; ".join(f"{name} {_kind(x[failure.index, ...])}" for name, x in pairs if x.size)


@np.errstate(all="ignore")
def _kind(array: Array) -> str:
    if array.dtype == bool:
        return f"is true in {array.sum()} of {array.size}"
    x = as_double(array).ravel()
    if (x == x[0]).all() or x.size == 1:
        return f"is {'all ' if x.size > 1 else ''}{x[0]:.6g}"
    if not np.isfinite(x).all():
        return "has NaN or infinity"
    if x.dtype.kind == "c":
        return f"is up to {abs(x).max():.3g} in size"
    span, repeats = f"from {x.min():.3g} to {x.max():.3g}", len(np.unique(x)) < x.size
    if array.dtype.kind in "iu":
        return f"is {span}{', with repeats' if repeats else ''}"
    distances = abs(x - np.median(x))
    if x.size > 8 and distances.max() > 12 * np.quantile(distances, 0.7):
        place = [int(i) for i in np.unravel_index(distances.argmax(), array.shape)]
        return f"is {span}, with an outlier at {place}"
    if abs(x.mean()) > 8 * x.std():
        return f"is offset: {x.mean():.4g} with a spread of {x.std():.2g}"
    tests = {
        "integers": (x == np.rint(x)).all(),
        "tiny": abs(x).max() < 0.05,
        "large": x.std() > 5,
        "all negative": x.max() < 0,
        "tied": x.size > 5 and len(np.unique(x)) <= 3,
    }
    return f"is {', '.join([*(word for word, holds in tests.items() if holds), span])}"


def describe_wrong_elements(failure: Failure) -> str:
    wrong = failure.wrong
    if wrong is None or wrong.size == 1:
        return ""
    if wrong.all():
        return f"all {wrong.size:,} elements{_worst(failure)}"
    places = []
    for axis, length in enumerate(wrong.shape):
        hit = np.flatnonzero(wrong.any(tuple(a for a in range(wrong.ndim) if a != axis)))
        if span := _span(int(hit[0]), int(hit[-1]), len(hit), length):
            places.append(f"axis {axis} {span}")
    where = f", with {' and '.join(places)}" if places else ", all over"
    return f"{wrong.sum():,} of {wrong.size:,} elements{where}{_worst(failure)}"


@np.errstate(all="ignore")
def _worst(failure: Failure) -> str:
    expectation, observed = failure.expectation, failure.observed
    if expectation is None or observed is None or failure.excess is None:
        return ""
    if expectation.bound is None or expectation.matrix is not None:
        return ""
    right, bound = (x[failure.index, ...] for x in (expectation.values, expectation.bound))
    worst = (abs(as_double(observed) - right) / bound)[failure.wrong].max()
    return f"; the worst is {worst:.3g} times the bound" if np.isfinite(worst) else ""


def largest_error(finding: Finding) -> float:
    """Of its example's wrong numbers, over their bounds. `excess` is only that of the first.

    A NaN, an infinity, or an error where no rounding can occur, is past any bound.
    """
    if finding.excess is None:
        return math.inf
    if window := finding.window:
        for rows in zip(window.wrong, window.expected, window.observed, strict=False):
            for is_wrong, *numbers in zip(*rows, strict=False):
                if is_wrong and re.search("nan|inf", " ".join(numbers)):
                    return math.inf
    worst = re.search(r"the worst is (\d+(?:\.\d+)?(?:e\+\d+)?) times", finding.wrong_elements)
    return max(finding.excess, float(worst[1]) if worst else 0)


def _span(first: int, last: int, count: int, length: int) -> str:
    is_throughout = last - first + 1 >= 0.9 * length and count > 2
    if count == length or (is_throughout and first < _TILES[-1]):
        return ""
    text = f"at {first}" if first == last else f"from {first} to {last}"
    for tile in (tile for tile in _TILES if first and first % tile == 0):
        return (
            f"{text} ({'the last tile' if length - first <= tile else 'past one tile'} of {tile})"
        )
    return text


def further_rows(finding: Finding) -> dict[str, str]:
    """As the terminal, junit.xml and the page label them."""
    return {
        "run as": finding.staging,
        "values": finding.values,
        "cotangent": finding.cotangent,
        "wrong": finding.wrong_elements,
        "traceback": finding.traceback,
        "stage": finding.stage and f"{finding.stage} is the first to go wrong",
    }
