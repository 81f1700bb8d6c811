"""Derivatives, found by walking the steps that made a result.

A walk is made of steps too, so it carries a radius, and can itself be differentiated.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce

from .arithmetic import add, with_slopes
from .linear import sum_of
from .node import Node, zeros
from .precision import RUN

Function = Callable[[Sequence[Node]], Sequence[Node]]


def jvp(function: Function, arguments: Sequence[Node], tangents: Sequence[Node]) -> list[Node]:
    leaves = list(map(_leaf, arguments))
    results = function(leaves)
    found = dict(zip(leaves, tangents, strict=True))
    for node in _steps_between(leaves, results):
        assert node.derivation is not None
        found[node] = node.derivation.forward(node, list(map(found.get, node.derivation.operands)))
    return [found.get(result) or zeros(result.shape) for result in results]


def vjp(function: Function, arguments: Sequence[Node], cotangents: Sequence[Node]) -> list[Node]:
    leaves = list(map(_leaf, arguments))
    results = function(leaves)
    steps = _steps_between(leaves, results)
    varied = {*leaves, *steps}
    parts: dict[Node, list[Node]] = defaultdict(list)
    for result, cotangent in zip(results, cotangents, strict=True):
        parts[result].append(cotangent)
    for node in reversed(steps):
        assert node.derivation is not None
        operands = node.derivation.operands
        wanted = [position for position, x in enumerate(operands) if x in varied]
        passed = node.derivation.backward(node, _added_up(parts.pop(node)), wanted)
        for position, part in zip(wanted, passed, strict=True):
            parts[operands[position]].append(part)
    return [_added_up(parts[leaf] or [zeros(leaf.shape)]) for leaf in leaves]


def _added_up(parts: Sequence[Node]) -> Node:
    if len(parts) == 2 or RUN.get().adds_paths_in_turn:
        return reduce(add, parts)
    return sum_of(parts)


def _leaf(x: Node) -> Node:
    """A copy, so that an outer derivative tells this use of x from any other."""
    leaf = Node(x.value, [x])
    leaf.error = x.error
    with_slopes(leaf, [x], lambda result, g: g).is_varied = True
    return leaf


def _steps_between(leaves: Sequence[Node], results: Sequence[Node]) -> list[Node]:
    """In the order in which they were made."""
    last_leaf, seen, waiting = leaves[-1].serial, set[Node](), list(results)
    while waiting:
        node = waiting.pop()
        if node not in seen and node.serial > last_leaf and node.derivation is not None:
            seen.add(node)
            waiting += node.derivation.operands
    varied, steps = set(leaves), []
    for node in sorted(seen, key=lambda node: node.serial):
        assert node.derivation is not None
        if not varied.isdisjoint(node.derivation.operands):
            varied.add(node)
            steps.append(node)
    return steps
