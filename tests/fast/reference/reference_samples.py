"""Seeded calls of each op, and arrays to go with them."""

import math
import random
from functools import cache

import ml_dtypes  # noqa: F401  (the tests name bfloat16 by its string)
import numpy as np

from opconform.reference import dtypes, evaluate
from opconform.reference.inputs import recipes
from opconform.reference.inputs.elements import Systems
from opconform.reference.inputs.sampling import Draw
from opconform.reference.inputs.value_classes import small_integers
from opconform.reference.op import OPS

DENSE = [name for name, op in OPS.items() if op.values.has_recipes]
_OF_LINEAR_ALGEBRA = """
    bands cholesky contractions determinants diagonals eigenvalues einsum fills least_squares lu
    matrix_functions norms orthogonal rearrangements reflectors small_products squeezes systems
    triangles tridiagonal
"""
LINEAR_ALGEBRA = [name for name, op in OPS.items() if op.family in _OF_LINEAR_ALGEBRA.split()]
# One op for each pair of a shape rule and a sampler.
DISTINCT_RULES = list({(op.shape, op.sample): name for name, op in OPS.items()}.values())


@cache
def sampled_calls(name, dtype, count, largest=0, most_elements=150):
    """`largest` is the limit on large sizes, so by default every size is small."""
    if name not in LINEAR_ALGEBRA and dtype not in OPS[name].element_types:
        dtype = OPS[name].plain_type
    rng = random.Random(f"{name} {dtype}")
    calls = []
    while len(calls) < count:
        call = OPS[name].draw(Draw(lambda _, options: rng.randrange(options), largest), dtype)
        shapes = (*call.inputs, *OPS[name].results(call))
        if all(math.prod(shape.sizes) <= most_elements for shape in shapes):
            calls.append(call)
    return tuple(calls)


def calls_of_every_type(name, count):
    count = count if name in LINEAR_ALGEBRA else 2
    return [call for dtype in OPS[name].element_types for call in sampled_calls(name, dtype, count)]


def whole_numbers(rng, sizes, dtype="int64"):
    """Small, so that sums of their products are exact in float32."""
    if dtype == "bool":
        return np.asarray(rng.random(sizes) < 0.5)
    values = rng.integers(0 if dtype.startswith("u") else -9, 10, sizes)
    if dtype in dtypes.COMPLEX:
        values = values + 1j * rng.integers(-9, 10, sizes)
    return np.asarray(values).astype(dtype)


def any_bits(rng, sizes, dtype):
    """Integers over their whole range. One float in four has all but its last bits set: a NaN."""
    if dtype == "bool":
        return whole_numbers(rng, sizes, dtype)
    octets = rng.integers(0, 256, (math.prod(sizes), dtypes.width(dtype)), np.uint8)
    if dtype in dtypes.INEXACT:
        nan = rng.random(len(octets)) < 0.25
        octets[nan, 1:] = 0xFF
        octets[nan, 0] |= 0x81
    return octets.view(dtype).reshape(sizes)


def valid_inputs(rng, name, call):
    values = OPS[name].values
    if values.has_recipes:
        makers = values.recipes(call, False)[recipes.ORDINARY]
        sets = [(call.recipe or recipes.ORDINARY, makers[rng.integers(len(makers))])]
        return [x[0, ...] for x in values.from_recipes(rng, call, sets)]
    if name not in LINEAR_ALGEBRA:
        return [x[0, ...] for x in values.plain(rng, OPS[name], call, [small_integers])]
    inputs = [whole_numbers(rng, shape.sizes, shape.dtype) for shape in call.inputs]
    return values.build(call.recipe, inputs) if isinstance(values, Systems) else inputs


def evaluate_all(name, *inputs, **attrs):
    """A tuple, even of one result."""
    found = evaluate(name, *inputs, **attrs)
    assert isinstance(found, tuple) == (len(OPS[name].result_names) > 1)
    return found if isinstance(found, tuple) else (found,)
