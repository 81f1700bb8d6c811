"""The properties, by name."""

from .gradients import Gradients
from .property import Property
from .rejection import Rejection
from .values import Values

# Invalid calls come last: one that is accepted may corrupt the worker for whatever follows.
PROPERTIES: dict[str, Property] = {p.name: p for p in (Values(), Gradients(), Rejection())}
