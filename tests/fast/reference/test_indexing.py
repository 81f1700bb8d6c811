"""Gathers, scatters and masks against loops over indices, and the values drawn for them."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from reference_samples import sampled_calls, valid_inputs

from opconform.reference import InvalidCall, dtypes, evaluate
from opconform.reference.calls import Call
from opconform.reference.inputs.value_classes import counting, general
from opconform.reference.op import OPS
from opconform.reference.parts import WantedDerivative
from opconform.reference.rules.shapes import Shape

REDUCE = {
    "sum": sum,
    "prod": math.prod,
    "mean": lambda terms: sum(terms) / len(terms),
    "max": max,
    "min": min,
    "last": lambda terms: terms[-1],
}


def position(index, length, attrs):
    index = int(index) + (length if index < 0 and attrs.get("from_end") else 0)
    if attrs["mode"] == "clip":
        return min(max(index, 0), length - 1)
    if attrs["mode"] == "wrap":
        return index % length
    return index if 0 <= index < length else None


def of_slices(sizes, indices, at, attrs):
    """Each of these gives the coordinates in x of what stands at `at` among the selected."""
    axis, batch = attrs["axis"] % len(sizes), attrs.get("batch_dims", 0)
    end = axis + indices.ndim - batch
    index = indices[(*at[:batch], *at[axis:end])]
    return *at[:axis], position(index, sizes[axis], attrs), *at[end:]


def of_lines(sizes, indices, at, attrs):
    axis = attrs["axis"] % len(sizes)
    index = indices[tuple(i % n for i, n in zip(at, indices.shape, strict=True))]
    own = [i % n for i, n in zip(at, sizes, strict=True)]
    return *own[:axis], position(index, sizes[axis], attrs), *own[axis + 1 :]


def of_tuples(sizes, indices, at, attrs):
    axes, batch = attrs["axes"], attrs.get("batch_dims", 0)
    are_neighbours = axes == tuple(range(axes[0], axes[-1] + 1))
    start = axes[0] if are_neighbours and not batch else 0
    end = start + indices.ndim - 1
    given = dict(zip(axes, indices[at[start:end]], strict=True))
    rest = iter((*at[: start + batch], *at[end:]))
    return tuple(
        position(given[axis], size, attrs) if axis in given else next(rest)
        for axis, size in enumerate(sizes)
    )


def of_windows(sizes, indices, at, attrs):
    own = list(at[indices.ndim - 1 :])
    for axis, index in zip(attrs["axes"], indices[at[: indices.ndim - 1]], strict=True):
        start = position(index, sizes[axis] - attrs["window"][axis] + 1, attrs)
        own[axis] = None if start is None else start + own[axis]
    return tuple(own)


def cases(name, count=25):
    rng = np.random.default_rng(0)
    for call in sampled_calls(name, "float64", count, most_elements=60):
        inputs = [x[0, ...] for x in OPS[name].values.plain(rng, OPS[name], call, [general])]
        yield call.attrs, inputs, evaluate(name, *inputs, **call.attrs)


GATHERS = {
    "take": of_slices,
    "take_along_axis": of_lines,
    "gather_nd": of_tuples,
    "gather_windows": of_windows,
}


@pytest.mark.parametrize("name", GATHERS)
def test_a_gather_reads_what_a_loop_reads(name):
    for attrs, (x, indices), got in cases(name, 50):
        source, own = (
            (x.ravel(), attrs | {"axis": 0}) if attrs.get("axis", 0) is None else (x, attrs)
        )
        origins = [GATHERS[name](source.shape, indices, at, own) for at in np.ndindex(got.shape)]
        expected = [attrs["fill_value"] if None in at else source[at] for at in origins]
        np.testing.assert_array_equal(got.ravel(), expected, str(attrs))


SCATTERS = {
    "put_along_axis": (of_lines, "last"),
    "scatter_add": (of_lines, "sum"),
    "scatter_reduce": (of_lines, None),
    "index_copy": (of_slices, "last"),
    "index_fill": (of_slices, "last"),
    "index_add": (of_slices, "sum"),
    "index_reduce": (of_slices, None),
    "scatter_nd_update": (of_tuples, "last"),
    "scatter_nd_add": (of_tuples, "sum"),
    "scatter_nd_subtract": (of_tuples, "sum"),
    "scatter_nd_multiply": (of_tuples, "prod"),
    "scatter_nd_max": (of_tuples, "max"),
    "scatter_nd_min": (of_tuples, "min"),
}


def selected_sizes(way, x, indices, attrs):
    if way is of_lines:
        return indices.shape
    subscript = [slice(None)] * x.ndim
    for axis in attrs.get("axes") or [attrs["axis"]]:
        subscript[axis] = np.zeros(indices.shape[: None if way is of_slices else -1], int)
    return x[tuple(subscript)].shape


@pytest.mark.parametrize("name", SCATTERS)
def test_a_scatter_combines_what_a_loop_collects(name):
    way, reduce = SCATTERS[name]
    for attrs, (x, indices, *given), got in cases(name):
        sizes, terms = selected_sizes(way, x, indices, attrs), defaultdict(list)
        updates = given[0] if given else attrs["value"]
        updates = updates if way is of_lines else np.broadcast_to(updates, sizes)
        for at in np.ndindex(sizes):
            factor = -1 if name == "scatter_nd_subtract" else attrs.get("alpha", 1)
            terms[way(x.shape, indices, at, attrs)].append(factor * float(updates[at]))
        expected = x.copy()
        for at, own in terms.items():
            if None not in at:
                assert len(own) == 1 or not (attrs.get("unique") or (reduce == "last" and given))
                old = [x[at]] * attrs.get("include_self", True)
                expected[at] = REDUCE[reduce or attrs["reduce"]](old + own)
        np.testing.assert_allclose(got, expected, 1e-13, 1e-13, err_msg=str(attrs))


def test_scatter_nd_adds_into_zeros():
    for attrs, (updates, indices), got in cases("scatter_nd"):
        expected = np.zeros(attrs["shape"])
        for at in np.ndindex(indices.shape[:-1]):
            if all(0 <= i < n for i, n in zip(indices[at], attrs["shape"], strict=False)):
                expected[tuple(indices[at])] += updates[at]
        np.testing.assert_allclose(got, expected, 1e-13, 1e-13)


def test_a_bag_reduces_its_rows_but_for_the_padding():
    for attrs, (table, indices, weights), got in cases("embedding_bag"):
        padding = attrs["padding_idx"]
        for bag, column in np.ndindex(got.shape):
            terms = [
                table[index, column] * (weight if attrs["is_weighted"] else 1)
                for index, weight in zip(indices[bag], weights[bag], strict=True)
                if padding not in (index, index - len(table))
            ]
            assert got[bag, column] == pytest.approx(REDUCE[attrs["reduce"]](terms or [0]))


def test_masks_select_and_place_as_numpy_does():
    for attrs, (x, mask), got in cases("masked_select"):
        axis = attrs["axis"] % x.ndim
        found = list(np.moveaxis(x[(*[slice(None)] * axis, mask)], axis, 0))
        assert len(found) == attrs["size"] or not attrs["is_exact"]
        for number, piece in enumerate(np.moveaxis(got, axis, 0)):
            assert (piece == (found[number] if number < len(found) else attrs["fill_value"])).all()
    for attrs, (x, mask, source), got in cases("masked_scatter"):
        expected, whole = (np.array(each) for each in np.broadcast_arrays(x, mask))
        spare = source.size - whole.sum()
        assert {"any": True, "enough": spare >= 0, "exact": spare == 0}[attrs["supply"]]
        np.place(expected, whole, source)
        assert np.array_equal(got, expected)
    for attrs, (x,), got in cases("nonzero"):
        found = [list(at) for at in np.ndindex(x.shape) if x[at]]
        assert len(found) == attrs["size"] or not attrs["is_exact"]
        padding = [[attrs["fill_value"]] * x.ndim] * attrs["size"]
        assert got.tolist() == (found + padding)[: attrs["size"]]


def vector_call(name, dtype, length, count, **attrs):
    inputs = Shape(dtype, (length,)), Shape("int64", (count,)), Shape(dtype, (count,))
    return OPS[name].complete(Call(inputs[: OPS[name].least_inputs], attrs))


@pytest.mark.parametrize(
    ("attrs", "wanted", "allowed"),
    [
        ({"from_end": False}, {0, 4}, range(5)),
        ({}, {-5, -1, 0, 4}, range(-5, 5)),
        ({"mode": "clip"}, {-6, 5, 2**63 - 1, -(2**63), 2**32}, range(-(2**63), 2**63)),
        ({"mode": "fill", "from_end": False}, {-1, 5, 2**32 + 1}, range(-(2**63), 2**63)),
    ],
)
def test_indices_reach_both_ends_and_go_as_far_as_the_mode_allows(attrs, wanted, allowed):
    op, call = OPS["take"], vector_call("take", "float32", 5, 40, **attrs)
    drawn = set(
        op.values.plain(np.random.default_rng(0), op, call, [counting], 60)[1].ravel().tolist()
    )
    assert wanted <= drawn
    assert all(index in allowed for index in drawn)


@pytest.mark.parametrize("name", sorted({*GATHERS, *SCATTERS, "embedding"} - {"gather_windows"}))
def test_the_flaw_puts_an_index_past_the_end(name):
    op, rng = OPS[name], np.random.default_rng(0)
    (flaw,) = op.values.flaws
    valid = next(filter(flaw.applies, sampled_calls(name, "float64", 25, most_elements=60)))
    evaluate(name, *valid_inputs(rng, name, valid), **valid.attrs)
    stacks = op.values.for_invalid_call(rng, op, replace(valid, recipe=flaw.name), [counting])
    with pytest.raises(InvalidCall, match=r"^index-in-range: "):
        evaluate(name, *(x[0, ...] for x in stacks), **valid.attrs)


@pytest.mark.parametrize("dtype", ["float32", "float16"])
@pytest.mark.parametrize("reduce", ["sum", "prod", "mean", "max"])
@np.errstate(all="ignore")
def test_a_bound_admits_a_loop_in_the_element_type_but_no_lost_update(reduce, dtype):
    op, call = OPS["index_reduce"], vector_call("index_reduce", dtype, 3, 9, reduce=reduce)
    stacks = op.values.varied(np.random.default_rng(0), op, call)
    (expected,) = op.accuracy.expect(op, call, stacks, len(stacks[0]), [dtype])
    ufunc = {"prod": np.multiply, "max": np.maximum}.get(reduce, np.add)

    def is_admitted(order):
        got, counts = stacks[0].copy(), np.ones_like(stacks[0])
        at = np.arange(len(got))[:, np.newaxis], stacks[1][:, order]
        ufunc.at(got, at, stacks[2][:, order])
        np.add.at(counts, at, reduce == "mean")
        got = dtypes.as_double(got / counts)
        same = np.isclose(got, expected.values, 0, 0, equal_nan=True)
        return (
            same | (abs(got - expected.values) <= expected.bound) | np.isinf(expected.bound)
        ).all()

    assert is_admitted(slice(None))
    assert is_admitted(slice(None, None, -1))
    assert not is_admitted(slice(-1))


def gradient(name, call, inputs, cotangent):
    op = OPS[name]
    wanted = WantedDerivative(
        "reverse", [len(inputs) - 1 if len(inputs) > 2 else 0], op.result(call)
    )
    stacks = [np.array([x], shape.dtype) for x, shape in zip(inputs, call.inputs, strict=True)]
    (found,) = op.derivatives.expect(op, call, wanted, stacks, [np.float32([cotangent])])
    return found.values[0], found.bound[0]


def test_a_tie_allows_any_share_of_the_gradient_and_a_sole_maximum_does_not():
    call = vector_call("index_reduce", "float32", 2, 4, reduce="max")
    values, bound = gradient("index_reduce", call, [[0, 0], [0, 0, 1, 1], [3, 3, 1, 2]], [1, 1])
    for right in [1, 0, 0, 1], [0.5, 0.5, 0, 1], [0, 1, 0, 1]:
        assert (abs(values - right) <= bound).all()
    assert (bound[2:] < 1e-5).all()


def test_the_padding_row_has_no_gradient():
    call = Call((Shape("float32", (2, 1)), Shape("int64", (3,))), {"padding_idx": -1})
    values, _ = gradient("embedding", call, [[[5], [6]], [0, 1, 0]], [[1], [2], [4]])
    assert values.tolist() == [[5], [0]]
