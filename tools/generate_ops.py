"""Writes docs/ops.md and docs/ops/ from the ops' signatures, docstrings and constraints."""

import inspect
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from typing import get_args

from opconform.reference import evaluation
from opconform.reference.accuracy.leeway import WithLeeway
from opconform.reference.accuracy.solves import SmallResidual
from opconform.reference.accuracy.ulps import WithinUlps
from opconform.reference.dtypes import COMPLEX, FLOATS, INTEGERS, XLA_NAMES
from opconform.reference.inputs.by_element import ByElement
from opconform.reference.op import ATTRIBUTE_NAMES, ATTRIBUTE_TYPE, INPUT_COUNT, OPS
from opconform.reference.rules import shape_text, shapes
from opconform.reference.rules.constraints import INVERTIBLE
from opconform.reference.rules.layouts import BITCAST_CONSTRAINTS, reshape_is_bitcast
from opconform.reference.rules.named_sizes import ONE_SIZE

NOTICE = "<!-- Do not edit: `python tools/generate_ops.py` writes this page from the code. -->"
ABOUT_ELEMENTS = """\
The inputs of the ops in this table broadcast (`sizes-broadcast`), and have one element type
(`element-types-match`) among those listed (`op-takes-type`).
[families.md](../families.md) explains the budgets."""
INTRODUCTION = f"""\
# Ops

{NOTICE}

Each op has a NumPy reference and a shape rule made of named constraints. A call that breaks one
raises `InvalidCall`, a `ValueError` with the name in `.constraint`.

## The {len(OPS)} ops

`opconform list` shows the apis of each.

<index>

## `evaluate` and `infer`

```pycon
>>> import numpy as np
>>> from opconform.reference import InvalidCall, evaluate, infer
>>> evaluate("matrix_set_diag", [[1, 2], [3, 4]], [8, 9]).tolist()
[[8, 2], [3, 9]]
>>> print(infer("tridiagonal_solve", "f32[7,3,5]", "f32[?,5,2]"))
f32[7,5,2]
>>> print(infer("matmul", "f32[b,m,k]", "f32[k,4]"))
f32[b,m,4]
>>> print(infer("svd", "c64[?,5,3]"))
(c64[?,5,3], f32[?,3], c64[?,3,3])
>>> try:
...     infer("matmul", "f32[?,3]", "f32[4,5]")
... except InvalidCall as refusal:
...     print(refusal)
contracted-sizes-match: axes summed together must be equally long (got sizes=[3,4])
```

`evaluate(op, *arrays, **attributes)` returns a new array, or a tuple of them for an op with several
results. Moved elements keep their bits. Sums of products, tridiagonal solves and most functions of
single elements are computed in a wider type and rounded once, and the rest in float64. Integers
wrap around, and a sum of booleans is their "or".

`infer(op, *shapes, **attributes)` runs the shape rule alone, so sizes may be huge. It refuses a
call only when no choice of the unknown sizes and ranks makes it valid, and claims only what all
valid choices share. For linear algebra it claims all of that, and another op's rule may leave more
unknown. A result has a layout only where the rule is about layouts and the input had one. Several
results print as a tuple.

A shape is [text](#shape-text), an array of any framework, a tuple of sizes for float32, or an
answer of `infer`, where several results count as that many inputs. An answer has `dtype`, `rank`
and `dims`, and the last two are None for an unknown rank. Several results are in its `shapes`.

One name has one size throughout a call. A result keeps the name, unless the call fixes it to a
number. A size that is worked out from a name, as `n + 1` is, shows as `?`. The rule is tried with
one name at a time set to small sizes and to sizes made from the call's own numbers. So what `infer`
says of names is tested, and not proved, and it may miss a contradiction that needs two names.

## Dense ops

The ops marked *dense* take floating and complex types only. They are computed in float64 or
complex128, mostly through `numpy.linalg`, and then rounded to the result's type. Nothing wider is
used, so a float64 result has the rounding errors of a float64 kernel, which grow with the
conditioning of the input.

Where an answer is not unique, `evaluate` gives one of the right ones. The sign or phase of a
singular vector, an eigenvector or a column of Q is free, and so are the basis of a repeated
eigenspace and the choice among tied pivots.

Some constraints are on values, such as `matrix-is-invertible` and `entries-are-finite`. `evaluate`
checks them and `infer` cannot. A table lists those that the harness tests, and `evaluate` refuses
a matrix with NaN or infinity wherever it factors, inverts or multiplies one. A matrix is refused
as singular only when elimination meets a pivot that is exactly zero.

An op with a `hermitian` flag needs `matrix-is-square` only when the flag is set.

## Shape text

The text is XLA's, with names added. Spaces are ignored, and case matters only in a name.

| Text | Meaning |
|---|---|
| `f32[]` | A scalar |
| `f32[3,?]` | Rank 2, with one unknown size |
| `f32[b,n,n]` | Sizes with names, of which the last two are equal |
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
    ONE_SIZE,
)


def constraint_table(constraints):
    if not constraints:
        return "It has no constraints of its own."
    rows = [f"| `{c.name}` | {escaped(c.statement)} |" for c in constraints]
    return "\n".join(["| Constraint | Statement |", "|---|---|", *rows])


def escaped(text):
    return text.replace("*", r"\*").replace("|", r"\|")


def notes(op):
    names = ", ".join(f"`{name}`" for name in op.result_names)
    dense = "*Dense.*" if op.values.has_recipes else ""
    return f"{dense} Its results are {names}.".lstrip() if len(op.result_names) > 1 else dense


def usage(function):
    parameters = inspect.signature(function).parameters.values()
    bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    return f"{function.__name__}{bare}"


def section(function, constraints, notes=""):
    parameters = inspect.signature(function).parameters.values()
    prose, prompt, example = inspect.getdoc(function).partition(">>>")
    attributes = [
        f"`{p.name}` is {get_args(p.annotation)[-1]}"
        for p in parameters
        if p.kind is p.KEYWORD_ONLY
    ]
    parts = [
        f"## {function.__name__}",
        f"`{usage(function)}`",
        escaped(prose.strip()),
        notes,
        "; ".join(attributes) + "." if attributes else "",
        f"```pycon\n{prompt}{example}\n```",
        constraint_table(constraints),
    ]
    return "\n\n".join(filter(None, parts))


def element_table(ops):
    kinds = {"floats": FLOATS, "complex": COMPLEX, "integers": INTEGERS, "bool": ("bool",)}
    rows = ["| Op | Result | Types | Budget in ULP |", "|---|---|---|---|"]
    for op in ops:
        types = ", ".join(name for name, own in kinds.items() if {*own} & {*op.element_types})
        text = escaped(" ".join(inspect.getdoc(op.function).partition(">>>")[0].split()))
        rows.append(f"| `{usage(op.function)}` | {text} | {types} | {budget(op)} |")
    return "\n".join(rows)


def budget(op):
    rule = op.accuracy.rule if isinstance(op.accuracy, WithLeeway) else op.accuracy
    if not isinstance(rule, WithinUlps) or not rule.ulps:
        return "exact"
    return f"{rule.ulps:g}" + ("" if rule.scale is None else ", of a larger scale")


def title(ops):
    return sys.modules[ops[0].function.__module__].__doc__.partition("\n")[0]


def family_page(name, ops):
    parts = [f"# Ops: {name.replace('_', ' ')}", NOTICE, f"{title(ops)} [All ops](../ops.md)."]
    if of_elements := [op for op in ops if isinstance(op.values, ByElement)]:
        parts += [ABOUT_ELEMENTS, element_table(of_elements)]
    for op in (op for op in ops if op not in of_elements):
        on_values = (INVERTIBLE,) if isinstance(op.accuracy, SmallResidual) else ()
        parts.append(section(op.function, op.constraints + on_values, notes(op)))
    if name == "rearrangements":
        parts.append(section(reshape_is_bitcast, BITCAST_CONSTRAINTS))
    return "\n\n".join(parts) + "\n"


def render():
    """Each page, by its path under docs/."""
    families = defaultdict(list)
    for op in sorted(OPS.values(), key=lambda op: op.family):
        families[op.family].append(op)
    rows = ["| Family | Ops |", "|---|---|"]
    for name, ops in families.items():
        names = ", ".join(f"`{op.name}`" for op in ops)
        rows.append(f"| [{name.replace('_', ' ')}](ops/{name}.md) | {names} |")
    start = INTRODUCTION.replace("<index>", "\n".join(rows))
    pages = {f"ops/{name}.md": family_page(name, ops) for name, ops in families.items()}
    return {"ops.md": f"{start}\n{constraint_table(COMMON_CONSTRAINTS)}\n", **pages}


if __name__ == "__main__":
    docs = Path(__file__).parents[1] / "docs"
    shutil.rmtree(docs / "ops", ignore_errors=True)
    (docs / "ops").mkdir()
    for path, text in render().items():
        (docs / path).write_text(text)
