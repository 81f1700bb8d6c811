"""How much harm a defect does, from all the cases that show it."""

from collections.abc import Iterable
from typing import Literal, get_args

from ...adapters.staging import Derivative
from .traits import EXTREME_WORD, VALUE_WORDS, Traits, about
from .verdicts import DOCUMENTED_TYPE, FATAL

Severity = Literal["high", "medium", "low"]
# From the worst.
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

_SILENT_OR_FATAL = ("wrong-values", "stray-write", *FATAL)
_DERIVATIVE_WORDS = frozenset(f"about:{kind}" for kind in get_args(Derivative))


def worst(severities: Iterable[Severity]) -> Severity:
    return min(severities, key=SEVERITIES.index)


def severity(key: str, words: Traits) -> Severity:
    """Of one failing case, by its key and its traits."""
    prop, symptom = key.split("/")[2:4]
    is_extreme = EXTREME_WORD in words or any(word.endswith("=huge") for word in words)
    if is_extreme or symptom == "accepts-invalid" or key.endswith(f"/{DOCUMENTED_TYPE}"):
        return "low"
    if prop == "rejection" or about(words) - _DERIVATIVE_WORDS:
        return "medium"
    # A shape that is only inferred wrongly gives no wrong result.
    is_wrong_result = symptom == "wrong-shape" and "stage:inferred" not in words
    return "high" if symptom in _SILENT_OR_FATAL or is_wrong_result else "medium"


def with_scale(key: str, words: Traits) -> Traits:
    """The traits that release 0.1.0 stored, with the word that it lacked where they imply it."""
    is_extreme = VALUE_WORDS[2] in words or key.endswith(("/tiny", "/huge"))
    return words | {EXTREME_WORD} if is_extreme else words
