"""What each mode costs, in milliseconds. `python benchmarks/costs.py` measures this table.

Budgets are counted in these estimates and never by the clock, so a run is the same on any machine.
A change here moves the point at which each unit stops, and leaves the order of its cases alone.
"""

from typing import NamedTuple

from ...adapters.binding import Binding
from ...adapters.targets import Target
from ...reference.op import Op


class Costs(NamedTuple):
    # A call of a new shape, a reverse derivative, and what each forward step of a derivative adds.
    call: float
    gradient: float
    tangent: float = 0
    # Finding a result's shape without running the call.
    inference: float = 0
    # One more value set for a call that has run.
    value_set: float = 0.07
    # How many times dearer a composite op is, and one that a compiler makes a long iteration of.
    composite: float = 1
    iterating: float = 1
    # The first use of the mode in a worker.
    start: float = 0
    # Where they are compiled: each step of a traced call, and each part that is compiled apart.
    step: float = 0
    part: float = 0


# Times are twice the medians of a core of an AMD EPYC, since a CI machine is often half as fast.
_TABLE = {
    ("tensorflow", "eager"): Costs(6, 11, 64, 0, 0.62, 1, 1, 0),
    ("tensorflow", "graph"): Costs(16, 24, 44, 8.4, 0.8, 1, 1, 15),
    ("tensorflow", "xla"): Costs(50, 58, 17, 8.4, 0.78, 6.3, 7.9, 220, 1.5),
    ("tensorflow", "vmap"): Costs(40, 54, 6.8, 0, 1.9, 1, 1.3, 160, 1.5),
    ("torch", "eager"): Costs(1.4, 2, 0, 3, 0.12, 1.1, 1.2, 0),
    ("torch", "aot"): Costs(110, 140, 170, 72, 0.32, 1.2, 1.2, 1200),
    ("torch", "inductor"): Costs(1600, 960, 800, 78, 0.28, 1, 1, 9400),
    ("torch", "vmap"): Costs(1.4, 2.6, 0, 0, 0.054, 1.2, 1.3, 2),
    ("jax", "eager"): Costs(70, 220, 0, 3.2, 0.42, 1.2, 1.5, 0, 3, 20),
    ("jax", "jit"): Costs(76, 76, 0, 4, 0.44, 1.4, 1.6, 54, 3),
    ("jax", "vmap"): Costs(80, 220, 0, 0, 0.15, 1.2, 1.4, 68, 3, 20),
}
_OF_A_USERS_BACKEND = Costs(0.3, 2)
# Dynamo's time grows with the ops that it traces, and the kernel of a spec is dozens of them.
_OF_A_SPEC = 8
# Importing a framework in a further worker.
IMPORTS = {"tensorflow": 8000, "torch": 6000, "jax": 2000}

# A mode whose calls cost less than the first does not compile them. The second is hard to afford.
CHEAP, DEAR = 10, 1000
# Replacing a worker that a call has killed, or has kept until the timeout.
DEATHS = {"crash": 2000, "timeout": 6000}


def mode_costs(target: Target) -> Costs:
    return _TABLE.get((target.framework, target.mode), _OF_A_USERS_BACKEND)


def api_costs(target: Target, binding: Binding, op: Op) -> Costs:
    own = mode_costs(target)
    if op.is_composite:
        factor = own.iterating if binding.iterates else own.composite
        return own._replace(call=own.call * factor, gradient=own.gradient * factor)
    if not op.has_shape_rule and (target.framework, target.mode) == ("torch", "aot"):
        return own._replace(call=own.call * _OF_A_SPEC, gradient=own.gradient * _OF_A_SPEC)
    if binding.compiles:
        compiled = _TABLE[target.framework, target.backend.quick_mode]
        return own._replace(call=compiled.call, gradient=compiled.gradient)
    return own
