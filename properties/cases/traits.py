"""The words that describe a case to a baseline. Stored baselines use them, so none may change.

Words that exclude each other, such as tall and wide, belong to one facet.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import get_args

import numpy as np

from ...adapters.targets import require_known
from ...reference import dtypes
from ...reference.dtypes import as_double
from ...reference.op import Op
from ...reference.rules.shapes import Shape
from .case import EXTREME_NUMBERS, NOT_FINITE, ORDINARY_NUMBERS, PLAIN, Case, Structure
from .latest import remembering_latest
from .subject import Subject
from .verdicts import Failure

Traits = frozenset[str]

ASPECTS = ("scalar", "vector", "tall", "wide", "square")
BARE_WORDS = {
    **dict.fromkeys(dtypes.ALL, "dtype"),
    **dict.fromkeys(ASPECTS, "aspect"),
    **dict.fromkeys(("batched", "unbatched"), "batch"),
    **dict.fromkeys(("empty", "nonempty"), "emptiness"),
}
# From the plainest. A defect that needs special values must not excuse one that needs none.
VALUE_WORDS = ("values:plain", "values:finite", "values:nonfinite")
# For wrong values that are off by rounding or little more, which must excuse no gross error.
ERROR_WORDS = {"error:tiny": 2.0**-12, "error:small": 2.0**-6}
# For a failure at a NaN, an infinity, a subnormal, the sign of a zero, or a scale far from 1.
EXTREME_WORD = "scale:extreme"
# The words that only a failing case has.
FAILURE_WORDS = (*VALUE_WORDS, *ERROR_WORDS, EXTREME_WORD)
_WORDS_OF_CLASS = {
    PLAIN: {VALUE_WORDS[0]},
    ORDINARY_NUMBERS: {VALUE_WORDS[1]},
    EXTREME_NUMBERS: {VALUE_WORDS[1], EXTREME_WORD},
    NOT_FINITE: {VALUE_WORDS[2], EXTREME_WORD},
}
_LENGTHS = {1: "0-1", 7: "2-7", 16: "8-16", 64: "17-64"}
# Each order of a norm is its own kernel, so the order stands as it is.
_ORDER = "ord"
_HUGE = 2**31 - 1
_MOST_INPUTS = 9

_COVERAGE_FACETS = ("dtype", "aspect", "batch", "form:", "longest:", "hidden:", "through:")

_STRIDES = ("ordered", "permuted", "broadcast")
_COUNTS = ("0", "1", "many")
# The words of each further facet, or None where any may follow.
_FACETS: dict[str, Sequence[str] | None] = {
    **dict.fromkeys(("form:", "recipe:", "about:", "wrt:", "through:", "rank:")),
    "rows:": _COUNTS,
    "cols:": _COUNTS,
    "longest:": (*_LENGTHS.values(), "65+"),
    "unit-axis:": ("some", "none"),
    "mapped:": ("all", "some"),
    "stage:": ("inferred", "run"),
    "hidden:": ("none", "sizes", "ranks"),
    "values:": [word.partition(":")[2] for word in VALUE_WORDS],
    "error:": [word.partition(":")[2] for word in ERROR_WORDS],
    "scale:": ("extreme",),
    "result:": ASPECTS,
}
_VALUES = ("zero", "positive", "negative", "huge", "several", "none", "true", "false", "other")


@cache
def require_trait(word: str, op: Op) -> None:
    """A misspelt word would never match, and nothing would say so."""
    facets = dict(_FACETS)
    for name in op.input_names(_MOST_INPUTS if op.takes_any_count else op.least_inputs):
        facets |= {f"{name}:": ASPECTS, f"{name}.strides:": _STRIDES}
    facets["cotangent.strides:"] = _STRIDES
    for name, parameter in op.attributes.items():
        is_text = name == _ORDER or "str" in str(get_args(parameter.annotation)[0])
        facets[f"{name}="] = None if is_text else _VALUES
    if facets.get(facet(word), ()) is not None:
        words = [start + end for start, ends in facets.items() for end in ends or [""]]
        require_known(word, [*BARE_WORDS, *words], "trait")


@cache
def facet(word: str) -> str:
    return BARE_WORDS.get(word) or re.split("(?<=[:=])", word)[0]


def about(words: Traits) -> Traits:
    """A case about another constraint or derivative has another key."""
    return frozenset(word for word in words if facet(word) == "about:")


@remembering_latest
def traits(subject: Subject, structure: Structure) -> Traits:
    call, site = structure.call, subject.site(structure.call)
    arrays = dict(zip(site.names, call.inputs, strict=True))
    if structure.neighbour is None:
        arrays["result"] = subject.op.result(call)
    words = {subject.op.element_type(structure.neighbour or call), f"form:{structure.form.name}"}
    words.update(_shape_words(arrays), _staging_words(structure, site.names))
    words.update(
        f"{name}={x if name == _ORDER and subject.op.is_built_in else _value_word(x)}"
        for name, x in call.attrs.items()
        if name != "dtype"
    )
    if site.broken:
        words.add(f"about:{site.broken}")
    # The recipe of a dense op's valid call is in the key, and a call that passes has them all.
    if call.recipe and (site.broken or not subject.op.values.has_recipes):
        words.add(f"recipe:{call.recipe}")
    return frozenset(words)


def coverage_traits(subject: Subject, structure: Structure) -> Traits:
    """The traits by which a kernel may be there for some calls and not for others."""
    words = {"empty" if structure.is_empty else "nonempty"}
    if structure.neighbour is not None:
        structure = replace(structure, call=structure.neighbour, neighbour=None)
    words.update(filter(_is_of_coverage, traits(subject, structure)))
    if structure.staging.wrt:
        words.add(structure.staging.derivative)
    return frozenset(words)


@cache
def _is_of_coverage(word: str) -> bool:
    return facet(word) in _COVERAGE_FACETS or facet(word).endswith(("=", ".strides:"))


def failure_traits(subject: Subject, case: Case, failure: Failure) -> Traits:
    """Also how plain the values are: for wrong numbers, and for an error at special ones."""
    words = traits(subject, case.structure)
    if failure.wrong is not None:
        words = words.union(_WORDS_OF_CLASS[case.value_class(failure.index)], _error_word(failure))
        is_exact = failure.expectation is not None and failure.expectation.bound is None
        # A copy is imprecise only by a flushed subnormal or a zero of the other sign.
        return words | {EXTREME_WORD} if is_exact and failure.symptom == "imprecise" else words
    if failure.has_stopped and (value_class := case.value_class(failure.index)) >= EXTREME_NUMBERS:
        return words | _WORDS_OF_CLASS[value_class] - {VALUE_WORDS[1]}
    return words


@np.errstate(all="ignore")
def _error_word(failure: Failure) -> list[str]:
    expectation, observed = failure.expectation, failure.observed
    if failure.symptom != "wrong-values" or expectation is None or observed is None:
        return []
    right = as_double(expectation.values[failure.index, ...])
    error = abs(as_double(observed) - right)[failure.wrong].max()
    size = abs(right[np.isfinite(right)]).max(initial=0)
    return [word for word, share in ERROR_WORDS.items() if error < share * size][:1]


def _aspect(shape: Shape) -> str:
    if shape.rank < 2:
        return ASPECTS[shape.rank]
    rows, cols = shape.sizes[-2:]
    return "square" if rows == cols else "tall" if rows > cols else "wide"


def _shape_words(arrays: dict[str, Shape]) -> Iterator[str]:
    sizes = [size for shape in arrays.values() for size in shape.sizes]
    yield "empty" if 0 in sizes else "nonempty"
    longest = max(sizes, default=0)
    yield "longest:" + next((text for most, text in _LENGTHS.items() if longest <= most), "65+")
    yield "unit-axis:" + ("some" if 1 in sizes else "none")
    for position, (name, shape) in enumerate(arrays.items()):
        if position:
            yield f"{name}:{_aspect(shape)}"
            continue
        yield from (_aspect(shape), f"rank:{shape.rank}")
        yield "batched" if shape.rank > 2 else "unbatched"
        for axis, size in zip(("cols", "rows"), reversed(shape.sizes), strict=False):
            yield f"{axis}:{size if size < 2 else 'many'}"


def _staging_words(structure: Structure, names: tuple[str, ...]) -> Iterator[str]:
    staging = structure.staging
    if staging.mapped:
        yield "mapped:" + ("some" if None in staging.mapped else "all")
    if staging.wrt:
        yield f"about:{staging.derivative}"
        yield "wrt:" + (names[staging.wrt[0]] if len(staging.wrt) == 1 else "all")
    if staging.through:
        yield f"through:{staging.through}"
    if staging.inferring or staging.told:
        yield "stage:" + ("inferred" if staging.inferring else "run")
        yield "hidden:" + ("ranks" if None in staging.told else "sizes" if staging.told else "none")
    for name, view in zip((*names, "cotangent"), staging.views, strict=False):
        ordered = list(view.strides) == sorted(view.strides, reverse=True)
        kind = "broadcast" if 0 in view.strides else "ordered" if ordered else "permuted"
        yield f"{name}.strides:{kind}"


def _value_word(value: object) -> str:
    if isinstance(value, tuple):
        words = {_value_word(item) for item in value}
        if "huge" in words:
            return "huge"
        return "several" if len(set(value)) > 1 else words.pop() if words else "none"
    if isinstance(value, bool) or value is None:
        return str(value).lower()
    if isinstance(value, int | float):
        if not abs(value) < _HUGE:
            return "huge"
        return "zero" if value == 0 else "positive" if value > 0 else "negative"
    text = str(value)
    return (
        text if re.fullmatch(r"\w+", text, re.ASCII) else "ellipsis" if "..." in text else "other"
    )
