"""How often each kind of program is made, for each part of a compiler that it may test."""

from collections.abc import Mapping
from typing import NamedTuple

from .chains import CHAINS, CHAINS_FOR_CODE, Chain

MOST_STEPS = 12


class Mix(NamedTuple):
    chains: tuple[Chain, ...]
    # By property: the shares that start with a chain, and that read and write one input.
    of_chains: Mapping[str, float]
    of_hazards: Mapping[str, float]
    # The lengths of other programs, and the steps that follow a chain or a hazard.
    lengths: tuple[int, ...]
    further_steps: tuple[int, ...]
    # The share of first operands that have a high rank or a very long axis.
    of_odd_sizes: float
    # These scale the odds of a second run with other sizes, and of inputs that overlap.
    of_other_sizes: float = 1
    of_overlap: float = 1
    # In estimated milliseconds, where one program costs less than a call of the whole mode.
    cost: float | None = None


USUAL = Mix(
    CHAINS,
    {"values": 0.45, "memory": 0.15, "gradients": 0.2},
    {"values": 0.2, "memory": 0.6, "gradients": 0.5},
    (2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, MOST_STEPS),
    (0, 0, 1, 2),
    of_odd_sizes=0.2,
)
# A dear compiler is tested in two parts. Its graph passes are quick, and seldom look at sizes.
FOR_GRAPH_PASSES = USUAL._replace(
    chains=tuple(x for x in CHAINS if not (x.is_large or x in CHAINS_FOR_CODE)),
    of_hazards={**USUAL.of_hazards, "gradients": 0.7},
    lengths=(2, 3, 3, 4, 4, 5, 6, 8),
    of_odd_sizes=0.02,
    of_other_sizes=0.7,
    # AOTAutograd handles overlap, and `torch:aot` tests that for less.
    of_overlap=0.25,
    cost=160,
)
# Generating code costs by the step, so its programs are short.
FOR_CODE = Mix(
    CHAINS_FOR_CODE,
    {"values": 0.25, "memory": 0.2, "gradients": 0},
    {"values": 0.4, "memory": 0.8, "gradients": 0.5},
    (2, 3, 3, 3, 4, 4, 5, 7),
    (0, 0, 0, 1),
    of_odd_sizes=0.08,
    of_other_sizes=0.3,
    of_overlap=0.1,
)
