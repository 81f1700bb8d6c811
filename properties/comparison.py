"""The one comparison policy: outcomes against expectations, with no tolerance of its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..adapters.outcomes import Outcome
from ..adapters.wire import dtype_name
from ..reference import dtypes
from ..reference.bounds import Expectation, as_double
from ..reference.dtypes import Array
from ..reference.expressions import value_of
from .verdicts import SYMPTOMS, Failure, Verdict


def compare(
    outcomes: Sequence[Outcome], expectations: Sequence[Expectation], device: str
) -> Verdict:
    """Judge outcomes that all returned. There is one expectation for each result of the program."""
    count = len(outcomes)
    failures, ratios, decided = list[Failure](), [], np.zeros(count, bool)
    for output, expectation in enumerate(expectations):
        if expectation.is_relation and any(f.wrong is None for f in failures):
            # The results do not fit together.
            break
        failure = (
            None if expectation.is_relation else _misfit(outcomes, output, expectation, device)
        )
        if failure is None:
            observed = _observed(outcomes, output, expectation)
            failure = compare_values(observed, expectation[:count])
            ratios += _worst_ratio(observed, expectation[:count])
        if failure is not None:
            message = " ".join(filter(None, (expectation.expression, failure.message)))
            failures.append(
                replace(failure, message=message, output=output, expectation=expectation)
            )
        bound = expectation[:count].bound
        hollow = bound is not None and bound.size == 0 and not expectation.is_relation
        if bound is None or hollow or failure is not None:
            decided[:] = True
        else:
            telling = np.isfinite(bound) if expectation.telling is None else expectation.telling
            decided |= telling[:count].any(tuple(range(1, bound.ndim)))
    worst = min(failures, key=lambda failure: SYMPTOMS.index(failure.symptom), default=None)
    compared = int(decided.sum())
    return Verdict(compared, count - compared, failure=worst, worst_error=max(ratios, default=None))


def _observed(outcomes: Sequence[Outcome], output: int, expectation: Expectation) -> Array:
    def result(position: int) -> Array:
        return np.array([outcome.arrays[position] for outcome in outcomes])

    if expectation.expression is None or not expectation.is_relation:
        return result(output)
    results = {name: result(i) for i, name in enumerate(expectation.result_names)}
    wide = {name: x if x.dtype.kind == "i" else as_double(x) for name, x in results.items()}
    return np.asarray(value_of(expectation.expression, wide))


def _error(observed: Array, expectation: Expectation) -> Array:
    error = as_double(observed) - as_double(expectation.values)
    if expectation.matrix is None:
        return abs(error)
    vector = error.ndim < expectation.matrix.ndim
    columns = error[..., np.newaxis] if vector else error
    residual = abs(expectation.matrix @ columns).max(-2, keepdims=True, initial=0)
    # A column's residual is laid at the element that is furthest off.
    furthest = ~(abs(columns) < abs(columns).max(-2, keepdims=True, initial=0))
    furthest &= np.isnan(columns) | ~np.isnan(columns).any(-2, keepdims=True)
    return np.where(furthest, residual, 0).reshape(error.shape)


@np.errstate(all="ignore")
def _worst_ratio(observed: Array, expectation: Expectation) -> list[float]:
    if expectation.bound is None:
        return []
    ratios = _error(observed, expectation) / expectation.bound
    ratios = ratios[np.isfinite(ratios) & np.isfinite(expectation.bound)]
    return [float(ratios.max())] if ratios.size else []


def _misfit(
    outcomes: Sequence[Outcome], output: int, expectation: Expectation, device: str
) -> Failure | None:
    shape, dtype = expectation.values.shape[1:], expectation.dtype
    for index, outcome in enumerate(outcomes):
        if not outcome.arrays and outcome.message:
            symptom = "wrong-device" if outcome.devices else "wrong-dtype"
            return Failure(symptom, f"is {outcome.message}, not a tensor on {device}", index)
        if len(outcome.arrays) <= output:
            return Failure("wrong-shape", f"gave {len(outcome.arrays)} results", index)
        x = outcome.arrays[output]
        if x.shape != shape:
            message = f"has shape {list(x.shape)}, not {list(shape)}"
            return Failure("wrong-shape", message, index, observed=x)
        if dtype_name(x.dtype) != dtype:
            return Failure(
                "wrong-dtype", f"has type {x.dtype.name}, not {dtype}", index, observed=x
            )
    return None


@np.errstate(all="ignore")
def compare_values(observed: Array, expectation: Expectation) -> Failure | None:
    expected, bound = expectation.values, expectation.bound
    if bound is None and observed.tobytes() == expected.tobytes():
        return None
    if expectation.dtype not in dtypes.INEXACT:
        wrong = observed != expected if bound is None else _error(observed, expectation) > bound
        return _failure("wrong-values", wrong, observed, expected) if wrong.any() else None

    error = _error(observed, expectation)
    if bound is None:
        wrong = ~_same_bits(as_double(observed), as_double(expected))
        # A flushed subnormal, or a zero of the other sign.
        near = error <= 2 * dtypes.float_format(expectation.dtype).smallest_normal
    else:
        same = (as_double(observed) == expected) | (np.isnan(observed) & np.isnan(expected))
        wrong = ~((error <= bound) | np.isinf(bound) | (same & ~np.isfinite(expected)))
        near = error <= (0 if expectation.near is None else expectation.near)
    for symptom, where in ("wrong-values", wrong & ~near), ("imprecise", wrong):
        if where.any():
            excess = None if bound is None else error / bound
            return _failure(symptom, where, observed, expected, excess)
    return None


def _same_bits(a: Array, b: Array) -> Array:
    """Any NaN equals any NaN."""
    same = np.ones(a.shape, bool)
    for x, y in (a.real, b.real), (a.imag, b.imag):
        same &= ((x == y) & (np.signbit(x) == np.signbit(y))) | (np.isnan(x) & np.isnan(y))
    return same


def _failure(
    symptom: str, wrong: Array, observed: Array, expected: Array, excess: Array | None = None
) -> Failure:
    first = tuple(int(i) for i in np.argwhere(wrong)[0])
    where = f" at {list(first[1:])}" if first[1:] else ""
    message = f"is {observed[first].item()!r}{where}, not {expected[first].item()!r}"
    times = None if excess is None or not np.isfinite(excess[first]) else float(excess[first])
    if times is not None:
        message += f" ({times:.3g} times the error bound)"
    elif excess is not None and np.isfinite([observed[first].item(), expected[first].item()]).all():
        message += " (no rounding can occur here)"
    index = first[0]
    return Failure(
        symptom,
        message,
        index,
        observed=observed[index, ...],
        wrong=wrong[index, ...],
        excess=times,
    )
