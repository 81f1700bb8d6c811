"""Writes docs/ops.md from the ops' signatures, docstrings and constraints."""

import inspect
from pathlib import Path
from typing import get_args

from opconform.reference import evaluation, shape_text, shapes
from opconform.reference.dtypes import XLA_NAMES
from opconform.reference.kinds import Solves
from opconform.reference.layouts import BITCAST_CONSTRAINTS, reshape_is_bitcast
from opconform.reference.op import ATTRIBUTE_NAMES, ATTRIBUTE_TYPE, INPUT_COUNT, OPS
from opconform.reference.ops.tridiagonal import INVERTIBLE

INTRODUCTION = f"""\
# Ops

<!-- Do not edit: `python docs/generate_ops.py` writes this page from the code. -->

Each op has a NumPy reference and a shape rule made of named constraints. A call that breaks one
raises `InvalidCall`, a `ValueError` with the name in `.constraint`.

## `evaluate` and `infer`

```pycon
>>> from opconform.reference import InvalidCall, evaluate, infer
>>> evaluate("matrix_set_diag", [[1, 2], [3, 4]], [8, 9]).tolist()
[[8, 2], [3, 9]]
>>> print(infer("tridiagonal_solve", "f32[7,3,5]", "f32[?,5,2]"))
f32[7,5,2]
>>> try:
...     infer("matmul", "f32[?,3]", "f32[4,5]")
... except InvalidCall as refusal:
...     print(refusal)
contracted-sizes-match: axes summed together must be equally long (got sizes=[3,4])
```

`evaluate(op, *arrays, **attributes)` returns a new array. Moved elements keep their bits.
Arithmetic is computed in a wider type and rounded once, integers wrap around, and a sum of
booleans is their "or".

`infer(op, *shapes, **attributes)` runs the shape rule alone, so sizes may be huge. It refuses a
call only when no choice of the unknown sizes and ranks makes it valid, and claims only what all
valid choices share. A result has a layout only where the rule is about layouts and the input had
one.

## Shape text

The text is XLA's. Spaces and upper case are accepted.

| Text | Meaning |
|---|---|
| `f32[]` | A scalar |
| `f32[3,?]` | Rank 2, with one unknown size |
| `f32[*]` | An unknown rank, of at most {shapes.MAX_RANK} |
| `f32[3,2]{{0,1}}` | A dense layout, minor to major: axis 0 varies fastest in memory |
| `f32[3,2]sparse{{10}}` | A sparse layout with room for 10 elements |

The element types are {", ".join(f"`{name}`" for name in XLA_NAMES.values())}.
An attribute that is an element type also takes NumPy's name for it.

## Constraints on every call
"""

COMMON_CONSTRAINTS = (
    *(INPUT_COUNT, ATTRIBUTE_NAMES, ATTRIBUTE_TYPE, evaluation.KNOWN_TYPE, shapes.RANK_LIMIT),
    *(shape_text.WELL_FORMED, shape_text.SHORT_TEXT, shapes.IS_PERMUTATION),
)


def constraint_table(constraints):
    if not constraints:
        return "It has no constraints of its own."
    rows = [f"| `{c.name}` | {escaped(c.statement)} |" for c in constraints]
    return "\n".join(["| Constraint | Statement |", "|---|---|", *rows])


def escaped(text):
    return text.replace("*", r"\*").replace("|", r"\|")


def section(function, constraints):
    parameters = inspect.signature(function).parameters.values()
    bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    prose, prompt, example = inspect.getdoc(function).partition(">>>")
    attributes = [
        f"`{p.name}` is {get_args(p.annotation)[-1]}"
        for p in parameters
        if p.kind is p.KEYWORD_ONLY
    ]
    parts = [
        f"## {function.__name__}",
        f"`{function.__name__}{bare}`",
        escaped(prose.strip()),
        "; ".join(attributes) + "." if attributes else "",
        f"```pycon\n{prompt}{example}\n```",
        constraint_table(constraints),
    ]
    return "\n\n".join(filter(None, parts))


def render():
    parts = [INTRODUCTION.rstrip(), constraint_table(COMMON_CONSTRAINTS)]
    for _, op in sorted(OPS.items()):
        on_values = (INVERTIBLE,) if isinstance(op.kind, Solves) else ()
        parts.append(section(op.function, op.constraints + on_values))
    parts.append(section(reshape_is_bitcast, BITCAST_CONSTRAINTS))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("ops.md").write_text(render())
