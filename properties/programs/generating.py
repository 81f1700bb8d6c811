"""Which programs are made: chains that compilers rewrite, and graphs that grow at random."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...adapters.targets import Target
from ...reference import dtypes
from ...reference.catalogue import CATALOGUE
from ...reference.inputs.value_classes import general, small_integers
from ...reference.programs import Unfit
from ..cases.costs import mode_costs
from .blocks import Block
from .building import Builder
from .chains import CHAINS_FOR_CODE, COMMON_OPS, COPY_OPS, LAYOUT_OPS, PRODUCT_OPS, Chain, Link
from .drawing import Manner, first_sizes, large_sizes
from .evaluating import Evaluated, Evaluation, evaluate
from .features import features
from .further_runs import (
    Further,
    other_overlap,
    other_sizes,
    other_strides,
    other_values,
    overlapping,
)
from .mixes import MOST_STEPS, USUAL, Mix
from .program import CHANGED_OVERLAP, OVERLAP, Program
from .source import body, numbered
from .steering import Steering

_FLOATS = ("float32",) * 7 + ("float64", "bfloat16", "float16")
# The narrowest wrap around soonest.
_OTHERS = ("uint8", "uint8", "uint8", "int8", "int8", "int16", "int32", "int64", "bool")
# A short search affords few programs, so `values` opens with bare chains, some turns for each.
_OF_CHAINS_AT_FIRST, _FIRST_TURNS = 0.8, 6
# The orders in which a compiler must keep reads and writes of an input:
#   r  reads it            v  takes a view of it, or moves it
#   w  writes to it        u  updates it with the newest result
# and, of the newest result:
#   c  computes on it      k  copies it, which a compiler may leave out
#   s  takes a view of it  x  writes to it
#   p  multiplies it by a new input, whose gradient then needs it as it was
_HAZARDS = "rw vw ru vu rcu vcu vcw wr wru wvu wvu wvw vwr rwr vvwr kw kcw vkw vkcw vkcw kx rsx"
_HAZARDS_OF_GRADIENTS = "rpw rpu kpw vkpw vkpw vcpw wp wrp vwp rwp"
# The weights of the kinds of step in other programs.
_OF_WRITES, _OF_LAYOUTS, _OF_COMMON_OPS, _OF_ANY_OP = 1.0, 2.0, 3.0, 3.0
# The share of chains of two links in which both are varied.
_OF_VARIED_PAIRS = 0.5
_OF_A_VARIED_LINK: tuple[Manner, ...] = ("even", "even", "weighted")
_OPS_COMPARED = _TRIES_FOR_A_STEP = 3
# In estimated milliseconds, for drawing one program. So many elements cost as much again.
_OF_A_DRAW, _IN_A_DRAW = 10, 40_000
# What a program costs to compile besides its steps, counted in steps.
_FIXED_COST = 2

_ByOp = dict[str, list[Block]]
# A chain with its links, and the position of the one that is varied.
_ChainOption = tuple[Chain, list[Link], int]


class _Built(NamedTuple):
    program: Program
    evaluation: Evaluation


class _Kind(NamedTuple):
    chain: _ChainOption | None
    is_hazard: bool
    is_opening: bool


def _by_op(blocks: Iterable[Block]) -> _ByOp:
    found: _ByOp = defaultdict(list)
    for block in blocks:
        found[block[0].op].append(block)
    return dict(found)


class Generator:
    def __init__(
        self,
        target: Target,
        prop: str,
        blocks: Sequence[Block],
        steering: Steering,
        seed: str,
        mix: Mix = USUAL,
    ) -> None:
        self._target, self._prop, self._steering, self._mix = target, prop, steering, mix
        self._chance, self._all = random.Random(seed), _by_op(blocks)
        self._reads = _by_op(block for block in blocks if not block[1].in_place)
        self._writes = _by_op(block for block in blocks if block[1].in_place)
        self._layouts = {op: x for op, x in self._reads.items() if op in LAYOUT_OPS}
        self._copies = {op: x for op, x in self._reads.items() if op in COPY_OPS}
        self._updates = {op: x for op, x in self._writes.items() if CATALOGUE[op].least_inputs > 1}
        self._products = {op: x for op, x in self._reads.items() if op in PRODUCT_OPS}
        groups = [
            (self._writes, _OF_WRITES),
            (self._layouts, _OF_LAYOUTS),
            ({op: x for op, x in self._reads.items() if op in COMMON_OPS}, _OF_COMMON_OPS),
            (self._reads, _OF_ANY_OP),
        ]
        # A group of one or two ops would otherwise fill a narrow selection's programs.
        self._groups = [(ops, weight * min(len(ops) + 1, 4)) for ops, weight in groups if ops]
        chains = ((x, x.links(self._all)) for x in mix.chains)
        if prop == "gradients":
            chains = ((chain, links) for chain, links in chains if not chain.types)
        self._chains = [(c, links, i) for c, links in chains for i in range(len(links))]
        # The dearer a compile is, the more programs are drawn for each one that runs.
        self._draws = max(math.sqrt((mix.cost or mode_costs(target).call) / _OF_A_DRAW), 1)

    def further_run(self) -> Further:
        """Programs that are compiled together get the same kind, since one recompiles them all."""
        weights: dict[Further, float] = {other_values: 5}
        if self._target.mode_spec.reuses_code:
            weights[other_sizes] = self._mix.of_other_sizes * (2 if self._prop == "values" else 1)
        if self._prop == "memory":
            share, odds = self._steering.share, self._mix.of_overlap
            weights[other_strides] = 2
            weights[overlapping] = odds * share({OVERLAP})
            weights[other_overlap] = 2 * odds * share({CHANGED_OVERLAP})
        return self._chance.choices(list(weights), list(weights.values()))[0]

    def program(self, further: Further) -> Evaluated | None:
        """Of some draws of one kind, the newest for its cost. None where they came to nothing."""
        if not self._groups:
            return None
        for built, _ in sorted(self._drawn(self._kind()), key=self._worth, reverse=True):
            if evaluated := self._completed(built, further):
                for word in features(evaluated.program, evaluated.evaluations[0]):
                    self._steering.note(word)
                return evaluated
        return None

    def _drawn(self, kind: _Kind) -> Iterator[_Built]:
        left = self._draws
        while left >= 1:
            left -= 1
            if kind.chain and not kind.is_opening:
                # Novelty then gives most turns to the chains that have most ways to be varied.
                kind = kind._replace(chain=self._chance.choice(self._chains))
            if built := self._built(kind):
                left -= sum(x.value.size for x in built.evaluation.made.values()) / _IN_A_DRAW
                yield built

    def _worth(self, built: _Built) -> float:
        return self._steering.novelty(features(*built)) / (_FIXED_COST + len(built.program.steps))

    def _completed(self, built: Program, further: Further) -> Evaluated | None:
        for extra in further, further, None:
            try:
                program = extra(built, self._target, self._chance) if extra else built
                evaluated = evaluate(self._with_derivative(program), self._target)
                body(evaluated, numbered([evaluated.program])[0])
            except Unfit:
                continue
            return evaluated if len(evaluated.program.steps) > 1 else None
        return None

    def _kind(self) -> _Kind:
        manner = self._chance.random()
        is_opening = self._prop == "values" and any(
            self._turns(x) < _FIRST_TURNS for x in self._chains
        )
        share = _OF_CHAINS_AT_FIRST if is_opening else self._mix.of_chains[self._prop]
        chain = self._least_tried_chain() if self._chains and manner < share else None
        is_hazard = bool(self._writes) and 1 - manner < self._mix.of_hazards[self._prop]
        return _Kind(chain, is_hazard, is_opening)

    def _built(self, kind: _Kind) -> _Built | None:
        chance, (chain, is_hazard, is_opening) = self._chance, kind
        is_float = self._prop == "gradients" or chance.random() < (
            0.8 if chain or is_hazard else 0.6
        )
        dtype = chance.choice((chain and chain[0].types) or (_FLOATS if is_float else _OTHERS))
        values = small_integers if chance.random() < (0.1 if is_float else 0.2) else general
        builder = Builder(self._target, dtype, values, chance)
        length = chance.choice(self._mix.lengths)
        if chain and not self._add_chain(builder, *chain):
            return None
        if is_hazard:
            self._add_hazard(builder)
        if chain or is_hazard:
            is_bare = is_opening or (chain and chain[0] in CHAINS_FOR_CODE)
            further = 0 if is_bare else chance.choice(self._mix.further_steps)
            length = min(len(builder.steps) + further, MOST_STEPS)
        for _ in range(4 * length):
            if len(builder.steps) < length:
                ops = self._group()
                self._add_step(builder, ops, self._operand(builder, ops is self._writes))
        if len(builder.steps) < 2:
            return None
        has_writes = any(step.form.in_place for step in builder.steps)
        further_outputs = 0.5 if has_writes else 0 if chain else 0.15
        return _Built(builder.program(further_outputs), builder.evaluation)

    def _group(self, may_write: bool = True) -> _ByOp:
        groups = [x for x in self._groups if may_write or x[0] is not self._writes] or self._groups
        return self._chance.choices(groups, [weight for _, weight in groups])[0][0]

    def _add_hazard(self, builder: Builder) -> None:
        needs_product = self._prop == "gradients" and self._chance.random() < 0.7
        hazards = _HAZARDS_OF_GRADIENTS if needs_product and self._products else _HAZARDS
        for letter in self._chance.choice(hazards.split()):
            for _ in range(_TRIES_FOR_A_STEP):
                name = newest = builder.usable[-1] if builder.usable else None
                if name is not None and letter in "rvwu":
                    # The first input, or the newest view of it.
                    name = builder.views(builder.first)[self._chance.choice((0, -1, -1))]
                partner = newest if letter == "u" and self._updates else None
                if self._add_step(builder, self._ops_of(letter), name, partner):
                    break

    def _ops_of(self, letter: str) -> _ByOp:
        if letter in "wxu":
            return (letter == "u" and self._updates) or self._writes
        if letter in "vs" and self._layouts:
            return self._layouts
        if letter == "k" and self._copies:
            return self._copies
        if letter == "p":
            return self._products
        return self._group(may_write=False)

    def _turns(self, option: _ChainOption) -> int:
        chain, _, varied = option
        return self._steering.times(f"{chain.text} {varied}")

    def _least_tried_chain(self) -> _ChainOption:
        chain, links, varied = min(
            self._chains, key=lambda x: self._turns(x) + self._chance.random()
        )
        self._steering.note(f"{chain.text} {varied}")
        return chain, links, varied

    def _add_chain(self, builder: Builder, chain: Chain, links: list[Link], varied: int) -> bool:
        are_both_varied = len(links) == 2 and self._chance.random() < _OF_VARIED_PAIRS
        for index, link in enumerate(links):
            op = self._chance.choice(link.ops)
            # A result that is a second operand may be written back to where it came from.
            blocks = self._all[op] if link.position else self._reads.get(op, self._all[op])
            # The usual arguments may not suit the api or the operand.
            manners: list[Manner] = ["plain", "weighted"]
            if index == varied or are_both_varied or not link.has_usual_arguments:
                manners = [self._chance.choice(_OF_A_VARIED_LINK)]
            for manner in manners:
                if index == 0:
                    fits = builder.start(blocks, self._sizes(chain), manner)
                else:
                    fits = builder.extend(blocks, builder.usable[-1], link.position, manner, 0.5)
                if fits:
                    break
            else:
                return False
        return True

    def _sizes(self, chain: Chain | None = None) -> tuple[int, ...]:
        if chain and chain.is_large:
            return large_sizes(self._chance, chain.ranks)
        if chain in CHAINS_FOR_CODE and self._chance.random() < 0.65:
            # Each op has vector code and scalar code, and only the shortest loops get the second.
            return (1,) * self._chance.choice((1, 2))
        return first_sizes(self._chance, self._mix.of_odd_sizes, chain.ranks if chain else ())

    def _add_step(
        self, builder: Builder, ops: _ByOp, name: str | None, partner: str | None = None
    ) -> bool:
        chance, after = self._chance, builder.producer(name) if name else ""
        drawn = chance.choices(list(ops), k=_OPS_COMPARED)
        op = min(drawn, key=lambda op: self._steering.times(f"{after} {op}"))
        self._steering.note(f"{after} {op}")
        definition = CATALOGUE[op]
        manner: Manner = "plain" if chance.random() < 0.4 else "weighted"
        if name is None or not (definition.takes_inputs and definition.values.may_be_edited):
            is_early = len(builder.steps) < 2
            return is_early and builder.start(ops[op], self._sizes(), "weighted")
        count = 2 if definition.takes_any_count else definition.least_inputs
        if ops[op][0][1].in_place:
            return builder.extend(ops[op], name, 0, manner, 0.9, partner)
        reuse = 0 if ops is self._products else 0.5
        return builder.extend(ops[op], name, chance.choice([0, *range(count)]), manner, reuse)

    def _operand(self, builder: Builder, is_written: bool) -> str | None:
        """Mostly the newest value. A write goes mostly to the first input, or to a view of it."""
        names, chance = builder.usable, self._chance
        if not names:
            return None
        if is_written and chance.random() < 0.6:
            return chance.choice(builder.views(builder.first))
        return names[-1] if chance.random() < 0.75 else chance.choice(names)

    def _with_derivative(self, program: Program) -> Program:
        """In some inputs that are not written to, and of the outputs that then have one."""
        if self._prop != "gradients":
            return program
        (evaluation,) = evaluate(replace(program, runs=program.runs[:1]), self._target).evaluations
        free = [
            name
            for name in program.inputs
            if evaluation.shapes[name].dtype in dtypes.FLOATS
            and evaluation.values[name].buffer.written is None
        ]
        varied = set(self._chance.sample(free, self._chance.randint(min(len(free), 1), len(free))))
        wrt = tuple(name for name in free if name in varied)
        for step in program.steps:
            if varied.intersection(step.operands):
                varied.update(
                    x for x in step.results if evaluation.shapes[x].dtype in dtypes.FLOATS
                )
        outputs = tuple(name for name in program.outputs if name in varied)
        differentiated = replace(program, outputs=outputs, wrt=wrt).pruned()
        if not differentiated.wrt:
            raise Unfit("no output has a derivative")
        return differentiated
