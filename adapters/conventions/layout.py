"""Limits and spellings for the ops that join, split, repeat, pad and fill arrays."""

from itertools import accumulate

from ..binding import VALID, CallSite, Limit, lenient, only, refuses

HAS_AXIS = Limit("needs an axis", lambda c: c.attrs.axis is not None)
HAS_AXES = Limit("needs axes", lambda c: c.attrs.axes is not None)
AXIS_FROM_THE_FRONT = Limit("counts its axis from the front", lambda c: c.attrs.axis >= 0)
ANY_GRID_INPUT = lenient("takes inputs of other ranks as vectors", "inputs-are-vectors")
OWN_TYPE = only("keeps the element type", dtype=None)
ONE_COUNT = Limit("passes one count", lambda c: len(c.attrs.repeats) == 1)
REPEATS_SCALARS = Limit(
    "takes a scalar as a vector, as NumPy does", lambda c: not (c.broken and c.rank == 0)
)
ONE_SHIFT = Limit(
    "passes one shift",
    lambda c: len(c.attrs.shifts) == 1 and (c.attrs.axes is None or len(c.attrs.axes) == 1),
)
FROM_ZERO_BY_ONE = only("counts from zero, by one", start=0, step=1)
IS_IMPLICIT = only("is for one and zero", on=1, off=0)
NO_INTERIOR = only("has no interior padding", interior=None)
VALUE_FITS_INT64 = Limit(
    "reads a Python integer as int64",
    lambda c: not isinstance(c.attrs.value, int) or c.attrs.value < 2**63,
)
PAIRED_WIDTHS = Limit("takes widths in pairs", lambda c: len(c.attrs.before) == len(c.attrs.after))
NEVER_CROPS = refuses(
    Limit("takes no negative width", lambda c: min((0, *c.attrs.before, *c.attrs.after)) >= 0),
    "widths-not-negative",
)
EVEN_SECTIONS = refuses(
    Limit("needs equal sections", lambda c: c.shapes[0][c.attrs.axis] % c.attrs.sections == 0),
    "sections-are-equal",
)
FEW_SECTIONS = Limit("makes a list with each section in it", lambda c: c.attrs.sections < 2**16)
EACH_AXIS_TILED = refuses(
    Limit("needs a count for each axis", lambda c: len(c.attrs.repetitions) == c.rank),
    "one-entry-per-axis",
)
LEADING_AXES_ONLY = Limit(
    "only adds axes in front",
    lambda c: VALID.allows(c) and c.attrs.shape[len(c.attrs.shape) - c.rank :] == c.shapes[0],
)


def is_told(c: CallSite, axis: int | None = None) -> bool:
    """Whether the framework knows the first input's rank, and its size on this axis if any."""
    if not c.staging.told:
        return True
    told = c.staging.told[0]
    if told is None or axis is None or not -len(told) <= axis < len(told):
        return told is not None
    return told[axis] is not None


KNOWN_RANK = Limit("needs to know the rank", is_told)
KNOWN_LENGTH = Limit(
    "gives an array for each place on the axis", lambda c: is_told(c, c.attrs.axis)
)


def width_limit(reason: str, past_size: int) -> Limit:
    """No width may exceed its axis's size plus `past_size`."""

    def allows(c: CallSite) -> bool:
        widths = map(max, c.attrs.before, c.attrs.after)
        pairs = zip(widths, c.shapes[0], strict=True)
        return all(width <= max(size + past_size, 0) for width, size in pairs)

    return refuses(Limit(reason, allows), "width-within-size")


def width_pairs(c: CallSite) -> list[list[int]]:
    return [list(pair) for pair in zip(c.attrs.before, c.attrs.after, strict=True)]


def interior_widths(c: CallSite) -> tuple[int, ...]:
    return (0,) * len(c.attrs.before) if c.attrs.interior is None else c.attrs.interior


def cuts(c: CallSite) -> list[int]:
    """The places at which a split's second and later pieces start."""
    return list(accumulate(c.attrs.sizes))[:-1]


def first_axis(c: CallSite) -> int | None:
    return None if c.attrs.axes is None else int(c.attrs.axes[0])


def flipped_axes(c: CallSite) -> list[int]:
    return list(range(c.rank) if c.attrs.axes is None else c.attrs.axes)


NOT_CROSSED = refuses(
    Limit(
        "needs a step that goes towards the stop",
        lambda c: (c.attrs.stop - c.attrs.start) * c.attrs.step >= 0,
    ),
    "step-goes-towards-stop",
)
