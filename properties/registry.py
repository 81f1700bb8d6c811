"""The properties, by name."""

from .gradients import Gradients
from .memory import Memory
from .property import Property
from .rejection import Rejection
from .shapes import Shapes
from .values import VALUES

# Invalid calls come last: one that is accepted may corrupt the worker for whatever follows.
PROPERTIES: dict[str, Property] = {
    p.name: p for p in (VALUES, Gradients(), Memory(), Shapes(), Rejection())
}
