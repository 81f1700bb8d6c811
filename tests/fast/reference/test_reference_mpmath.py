"""The dense references against mpmath, with none of their code and nothing from numpy.linalg.

A twin takes one matrix and the reference's results for it, as object arrays of mpmath's numbers.
It yields pairs of an error and the size that roundoff is scaled by in that error.
"""

import inspect
import itertools
import math
import random

import mpmath
import numpy as np
import pytest
from index_loop_twins import stretched, tabulate
from reference_samples import DENSE, evaluate_all

from opconform.reference import evaluate
from opconform.reference.inputs import recipes
from opconform.reference.inputs.sampling import Draw
from opconform.reference.op import OPS

mp = mpmath.mp.clone()
mp.prec = 128
ROUNDOFF = mp.ldexp(1, -53)
# Roundoffs for each row or column, in Frobenius's norm. The harness allows 60, on each entry.
MULTIPLE = 12
TWINS = {}


def twin(function):
    TWINS[function.__name__] = function
    return function


def exactly(x):
    return x if x.dtype.kind == "i" else tabulate(x.shape, lambda *i: mp.convert(x[i].item()))


def to_mp(a):
    return mp.matrix(a.tolist())


def from_mp(a):
    return np.array(a.tolist(), object)


def size(x):
    return mp.norm(list(np.asarray(x, object).flat))


def hermitian_transpose(a):
    return tabulate(a.shape[::-1], lambda i, j: mp.conj(a[j, i]))


def identity(rows, cols=None):
    return np.eye(rows, cols, dtype=int).astype(object)


def kept(a, keeps):
    return tabulate(a.shape, lambda i, j: a[i, j] if keeps(i, j) else mp.zero)


def triangle(a, lower):
    return kept(a, lambda i, j: i >= j if lower else i <= j)


def from_triangle(a, upper):
    strict = kept(a, lambda i, j: i < j if upper else i > j)
    return strict + hermitian_transpose(strict) + np.diag([x.real for x in a.diagonal()])


def inverse(a):
    return from_mp(mp.inverse(to_mp(a)))


def singular_values(a):
    return sorted(mp.svd(to_mp(a), compute_uv=False), reverse=True)


def eigenvalues(a):
    return sorted(mp.eigh(to_mp(a), eigvals_only=True))


def equals(x, right):
    return size(x - right), 0


def reconstructs(product, a):
    return size(product - a), size(a)


def is_orthonormal(q):
    return size(hermitian_transpose(q) @ q - identity(q.shape[1])), 1


def solves(a, b, x):
    inverted = inverse(a)
    right = inverted @ b
    yield size(x - right), size(a) * size(inverted) * size(right)
    yield size(a @ x - b), size(a) * size(right)


@twin
def solve(a, b, x, *, adjoint):
    return solves(hermitian_transpose(a) if adjoint else a, b, x)


@twin
def hermitian_solve(a, b, x, *, upper, symmetric, definite):
    if not symmetric:
        return solves(from_triangle(a, upper), b, x)
    first = min if upper else max
    return solves(tabulate(a.shape, lambda i, j: a[first(i, j), i + j - first(i, j)]), b, x)


@twin
def eigvals(a, w):
    """The sums of their powers, which no order changes, fix them all."""
    power = identity(len(a))
    for k in range(1, len(a) + 1):
        power = power @ a
        yield abs(sum(x**k for x in w) - sum(power.diagonal())), k * size(a) ** k


@twin
def eig(a, w, v):
    yield from eigvals(a, w)
    yield size(a @ v - v * w), size(a)
    yield max(abs(size(column) - 1) for column in v.T), 1


@twin
def householder_product(a, tau, q):
    product = identity(len(a))
    for k, scale in enumerate(tau):
        v = np.array([[0 if i < k else 1 if i == k else a[i, k]] for i in range(len(a))], object)
        product = product @ (identity(len(a)) - v @ hermitian_transpose(v) * scale)
    yield size(q - product[:, : a.shape[1]]), 1


@twin
def triangular_solve(a, b, x, *, lower, adjoint, unit_diagonal):
    a = triangle(a, lower)
    if unit_diagonal:
        a = kept(a, lambda i, j: i != j) + identity(len(a))
    return solve(a, b, x, adjoint=adjoint)


@twin
def banded_triangular_solve(bands, b, x, *, lower, adjoint):
    def entry(i, j):
        band = i - j + (0 if lower else len(bands) - 1)
        return bands[band, i] if 0 <= band < len(bands) else mp.zero

    return solve(tabulate((len(b), len(b)), entry), b, x, adjoint=adjoint)


@twin
def inv(a, x):
    right = inverse(a)
    yield size(x - right), size(a) * size(right) ** 2


@twin
def matrix_power(a, x, *, n):
    base = inverse(a) if n < 0 else a
    values, right = singular_values(base), identity(len(a))
    for _ in range(abs(n)):
        right = right @ base
    yield size(x - right), abs(n) * values[0] ** abs(n) * (values[0] / values[-1] if n < 0 else 1)


@twin
def matrix_exp(a, x):
    growth = mp.exp(eigenvalues((a + hermitian_transpose(a)) / 2)[-1])
    yield size(x - from_mp(mp.expm(to_mp(a)))), growth * max(size(a), 1)


@twin
def cholesky(a, factor, *, upper):
    # These three conditions leave one factor.
    left = hermitian_transpose(factor) if upper else factor
    assert all(x.imag == 0 and x.real > 0 for x in left.diagonal())
    yield equals(left, triangle(left, True))
    yield reconstructs(left @ hermitian_transpose(left), from_triangle(a, upper))


def from_factor(factor, upper):
    part = triangle(factor, not upper)
    return hermitian_transpose(part) @ part if upper else part @ hermitian_transpose(part)


@twin
def cholesky_solve(factor, b, x, *, upper):
    return solves(from_factor(factor, upper), b, x)


@twin
def cholesky_inverse(factor, x, *, upper):
    return inv(from_factor(factor, upper), x)


def leibniz(a):
    def term(order):
        inversions = sum(p > q for p, q in itertools.combinations(order, 2))
        return (-1) ** inversions * mp.fprod(a[i, j] for i, j in enumerate(order))

    return mp.fsum(map(term, itertools.permutations(range(len(a)))))


def determinant_scale(a):
    values = singular_values(a)
    moved = [x + ROUNDOFF * values[0] for x in values]
    # NumPy sums the logarithms of the pivots, and so rounds an exponent.
    summing = mp.fprod(moved) * max((abs(mp.log(x)) for x in moved if x), default=0)
    return (mp.fprod(moved) - mp.fprod(values)) / ROUNDOFF + summing


@twin
def det(a, x):
    right = leibniz(a)
    if abs(right) > np.finfo(float).max:
        assert not mp.isfinite(x)
    else:
        yield abs(x - right), determinant_scale(a) + np.finfo(float).smallest_normal


@twin
def slogdet(a, sign, logarithm):
    assert (sign == 0) == (logarithm == -mp.inf)
    yield abs(abs(sign) - (sign != 0)), 1
    yield abs(sign * mp.exp(logarithm) - leibniz(a)), determinant_scale(a)


@twin
def logdet(a, x):
    return slogdet(a, 1, x)


def unpacked(packed, pivots, permutation):
    rows, cols = packed.shape
    order, inner = list(pivots if permutation else range(rows)), min(rows, cols)
    for i, j in enumerate(() if permutation else pivots):
        order[i], order[j] = order[j], order[i]
    left = kept(packed, lambda i, j: i > j)[:, :inner] + identity(rows, inner)
    return identity(rows)[:, order], left, triangle(packed, False)[:inner]


@twin
def lu(a, p, left, right):
    assert set(map(tuple, p)) == set(map(tuple, identity(len(a))))
    yield equals(triangle(left, False), identity(*left.shape))
    yield equals(right, triangle(right, False))
    yield max(abs(x) for x in left.flat) - 1, 1
    yield reconstructs(p @ left @ right, a)


@twin
def lu_factor(a, packed, pivots, *, permutation):
    return lu(a, *unpacked(packed, pivots, permutation))


@twin
def lu_unpack(packed, pivots, *factors):
    return map(equals, factors, unpacked(packed, pivots, False))


@twin
def lu_solve(packed, pivots, b, x, *, adjoint, permutation):
    p, left, right = unpacked(packed, pivots, permutation)
    return solve(p @ left @ right, b, x, adjoint=adjoint)


@twin
def qr(a, q, r, *, full_matrices):
    assert q.shape[1] == (len(a) if full_matrices else min(a.shape))
    yield equals(r, triangle(r, False))
    yield is_orthonormal(q)
    yield reconstructs(q @ r, a)


@twin
def svdvals(a, s, *, hermitian):
    assert list(s) == sorted(map(abs, s), reverse=True)
    yield size(s - singular_values(a)), size(a)


@twin
def svd(a, u, s, vh, *, full_matrices, hermitian):
    assert (u.shape[1], len(vh)) == (a.shape if full_matrices else (len(s), len(s)))
    yield from svdvals(a, s, hermitian=hermitian)
    yield is_orthonormal(u)
    yield is_orthonormal(vh.T)
    yield reconstructs(u[:, : len(s)] * s @ vh[: len(s)], a)


@twin
def eigvalsh(a, w, *, upper):
    a = from_triangle(a, upper)
    assert list(w) == sorted(w)
    yield size(w - eigenvalues(a)), size(a)


@twin
def eigh(a, w, v, *, upper):
    yield from eigvalsh(a, w, upper=upper)
    yield is_orthonormal(v)
    yield reconstructs(v * w @ hermitian_transpose(v), from_triangle(a, upper))


def rank_range(a, values, rtol, atol):
    """Rounding may take a value that is near the cutoff to either side of it."""
    if rtol is None:
        rtol = 0 if atol else 2 * ROUNDOFF * max(a.shape)
    cutoff, doubt = max(atol or 0, rtol * values[0]), MULTIPLE * max(a.shape) * ROUNDOFF * values[0]
    return [sum(x > cutoff + shift for x in values) for shift in (doubt, -doubt)]


@twin
def matrix_rank(a, rank, *, rtol, atol, hermitian):
    least, most = rank_range(a, singular_values(a), rtol, atol)
    yield max(least - rank, rank - most), 0


def pseudoinverse(a, rtol, atol):
    """With the scale of its error, or None where the rank is in doubt."""
    u, values, vh = map(from_mp, mp.svd(to_mp(a)))
    values = values[:, 0]
    rank, most = rank_range(a, values, rtol, atol)
    if rank != most:
        return None
    right = hermitian_transpose(u[:, :rank] / values[:rank] @ vh[:rank])
    gap = values[rank - 1] - [*values, 0][rank]
    return right, values[0] / gap / values[rank - 1] if rank else 0


@twin
def pinv(a, x, *, rtol, atol, hermitian):
    if found := pseudoinverse(a, rtol, atol):
        yield size(x - found[0]), found[1]


@twin
def lstsq(a, b, x, *, rtol):
    if found := pseudoinverse(a, rtol, None):
        yield size(x - found[0] @ b), found[1] * size(b)


def norm_of(entries, order):
    sizes = [abs(x) for x in entries]
    if order == 0:
        return sum(x != 0 for x in sizes)
    if any(map(mp.isnan, sizes)):
        return mp.nan
    if math.isinf(order):
        return max(sizes) if order > 0 else min(sizes)
    if order < 0 and 0 in sizes:
        return mp.zero
    total = mp.fsum(x**order for x in sizes)
    return total ** (mp.one / order) if total or order > 0 else mp.inf


@twin
def vector_norm(x, norms, *, ord, axes, keepdims):
    axes = range(x.ndim) if axes is None else [axis % x.ndim for axis in axes]
    groups = {}
    for index in np.ndindex(x.shape):
        others = tuple(at for axis, at in enumerate(index) if axis not in axes)
        groups.setdefault(others, []).append(x[index])
    for got, entries in zip(np.asarray(norms, object).flat, groups.values(), strict=True):
        right = norm_of(entries, ord)
        if mp.isfinite(right):
            yield abs(got - right), right
        else:
            assert str(got) == str(right)


@twin
def matrix_norm(a, norm, *, ord, keepdims):
    if ord == "fro":
        right = scale = size(a)
    elif ord in ("nuc", 2, -2):
        values = singular_values(a)
        right, scale = {"nuc": sum(values), 2: values[0], -2: values[-1]}[ord], size(a)
    else:
        sums = [norm_of(line, 1) for line in (a.T if abs(ord) == 1 else a)]
        right = scale = max(sums) if ord > 0 else min(sums)
    yield size(norm - right), scale


def small_calls(op, dtype):
    """One for each setting of the attributes that the sampler reaches, and at least eight."""
    chance, calls, seen = random.Random(f"{op.name} {dtype}"), [], set()
    for _ in range(250):
        call = op.draw(Draw(lambda _, count: chance.randrange(count), 0), dtype)
        sizes, setting = call.inputs[0].sizes, str({**call.attrs, "axes": 0, "keepdims": 0})
        fits = all(0 < math.prod(x.sizes) <= 50 for x in call.inputs)
        if (
            fits
            and 2 <= max(sizes[-2:], default=0) <= 4
            and (setting not in seen or len(calls) < 8)
        ):
            calls.append(call)
            seen.add(setting)
    return calls


def one_problem(op, inputs, results, rng):
    """The inputs and the results at one place in the batch."""
    if op.name == "vector_norm":
        return *inputs, *results
    ranks = [1 if x.dtype.kind == "i" else min(x.ndim, 2) for x in inputs]
    if op.name == "householder_product":
        ranks = [2, 1]
    batches = [x.shape[: x.ndim - rank] for x, rank in zip(inputs, ranks, strict=True)]
    place = tuple(rng.integers(n) for n in np.broadcast_shapes(*batches))
    chosen = [x[stretched(place, batch)] for x, batch in zip(inputs, batches, strict=True)]
    return *chosen, *(x[*place, ...] for x in results)


def test_every_dense_op_has_a_twin_that_takes_its_attributes():
    assert set(TWINS) == set(DENSE)
    for name, function in TWINS.items():
        assert inspect.getfullargspec(function).kwonlyargs == [*OPS[name].attributes], name


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize("name", DENSE)
@pytest.mark.thorough
def test_the_reference_errs_by_a_few_roundoffs_times_the_conditioning(name, dtype):
    op, rng, checked = OPS[name], np.random.default_rng(0), 0
    calls = small_calls(op, dtype)
    menus = [op.values.recipes(call, False) for call in calls]
    # Each call gets a plain full matrix, and each maker of each recipe gets some call.
    trials = [(c, recipes.ORDINARY, 2) for c in calls]
    for recipe in dict.fromkeys(recipe for menu in menus for recipe in menu):
        offering = [i for i, menu in enumerate(menus) if recipe in menu]
        for turn in range(len(menus[offering[0]][recipe])):
            trials.append((calls[offering[len(trials) % len(offering)]], recipe, turn))
    for call, recipe, turn in trials:
        maker = op.values.recipes(call, False)[recipe][turn]
        inputs = [x[0, ...] for x in op.values.from_recipes(rng, call, [(recipe, maker)])]
        results = evaluate_all(name, *inputs, **call.attrs)
        arrays = [exactly(x)[()] for x in one_problem(op, inputs, results, rng)]
        allowed = MULTIPLE * max(call.inputs[0].sizes[-2:]) * ROUNDOFF
        pairs = list(TWINS[name](*arrays, **call.attrs))
        for error, scale in pairs:
            assert error <= allowed * scale, (call.identity, recipe, turn)
        checked += bool(pairs)
    assert checked > 0.8 * len(trials)


@pytest.mark.parametrize(("dtype", "epsilon"), [("float32", 2.0**-23), ("complex128", 2.0**-52)])
def test_the_default_cutoff_is_an_epsilon_for_each_row_or_column(dtype, epsilon):
    # The twins leave this in doubt, but the singular values of a diagonal matrix are exact.
    a = (np.eye(3, 4) * [[8], [8 * 4.5 * epsilon], [8 * 3.5 * epsilon]]).astype(dtype)
    assert evaluate("matrix_rank", a) == 2
    right = [1 / 8, 1 / (8 * 4.5 * epsilon), 0]
    assert evaluate("pinv", a).diagonal() == pytest.approx(right)
    assert evaluate("lstsq", a, np.ones(3, dtype)) == pytest.approx([*right, 0])
