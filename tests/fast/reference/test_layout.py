"""The ops that join, repeat, reorder, pad, slice and fill, against twins that go by indices."""

from fractions import Fraction
from itertools import count, takewhile

import numpy as np
import pytest
from reference_samples import sampled_calls

from opconform.reference import InvalidCall, dtypes, evaluate
from opconform.reference.calls import Call
from opconform.reference.inputs.sampling import Draw
from opconform.reference.inputs.value_classes import general
from opconform.reference.op import OPS


def put(index, axis, value):
    edited = list(index)
    edited[axis] = value
    return tuple(edited)


def dropped(index, axis):
    return tuple(n for own, n in enumerate(index) if own != axis % len(index))


def inserted(index, axis, value):
    axis %= len(index) + 1
    return (*index[:axis], value, *index[axis:])


def stretched(i, x):
    return x[tuple(n % size for n, size in zip(i[len(i) - x.ndim :], x.shape, strict=True))]


def concat(i, *xs, axis):
    xs, axis = ([x.ravel() for x in xs], 0) if axis is None else (xs, axis)
    x, n = [(x, n) for x in xs for n in range(x.shape[axis])][i[axis]]
    return x[put(i, axis, n)]


def split(i, x, *, sizes, axis, piece):
    owners = [own for own, size in enumerate(sizes) for _ in range(size)]
    return x[put(i, axis, owners.index(piece % len(sizes)) + i[axis])]


def array_split(i, x, *, sections, axis, piece):
    sizes = [len(range(first, x.shape[axis], sections)) for first in range(sections)]
    return split(i, x, sizes=sizes, axis=axis, piece=piece)


def repeat(i, x, *, repeats, axis):
    x, axis = (x.ravel(), 0) if axis is None else (x, axis)
    places = [n for n in range(x.shape[axis]) for _ in range(repeats[n % len(repeats)])]
    return x[put(i, axis, places[i[axis]])]


def flip(i, x, *, axes):
    for axis in range(x.ndim) if axes is None else axes:
        i = put(i, axis, -1 - i[axis])
    return x[i]


def roll(i, x, *, shifts, axes):
    if axes is None:
        return x.flat[(int(np.arange(x.size).reshape(x.shape)[i]) - shifts[0]) % x.size]
    for shift, axis in zip(shifts, axes, strict=True):
        i = put(i, axis, (i[axis] - shift) % x.shape[axis])
    return x[i]


def rot90(i, x, *, k, axes):
    for _ in range(k % 4):
        i = put(put(i, axes[0], i[axes[1]]), axes[1], -1 - i[axes[0]])
    return x[i]


def pixel_shuffle(i, x, *, factor):
    *batch, c, h, w = i
    return x[*batch, (c * factor + h % factor) * factor + w % factor, h // factor, w // factor]


def pixel_unshuffle(i, x, *, factor):
    *batch, c, h, w = i
    return x[*batch, c // factor**2, h * factor + c // factor % factor, w * factor + c % factor]


def channels_last(i, x, channels_first):
    return ((i[0], *i[2:], i[1]), x.transpose(0, 2, 3, 1)) if channels_first else (i, x)


def depth_to_space(i, x, *, factor, channels_first):
    (n, h, w, c), x = channels_last(i, x, channels_first)
    run = h % factor * factor + w % factor
    return x[n, h // factor, w // factor, run * x.shape[3] // factor**2 + c]


def space_to_depth(i, x, *, factor, channels_first):
    (n, h, w, c), x = channels_last(i, x, channels_first)
    run, c = divmod(c, x.shape[3])
    return x[n, h * factor + run // factor, w * factor + run % factor, c]


def pad(i, x, *, before, after, interior, value):
    gaps = interior or [0] * x.ndim
    places = [divmod(n - low, gap + 1) for n, low, gap in zip(i, before, gaps, strict=True)]
    inside = all(
        0 <= n < size and not rest for (n, rest), size in zip(places, x.shape, strict=True)
    )
    return x[tuple(n for n, _ in places)] if inside else value


def numpy_pad(mode):
    def twin(i, x, *, before, after):
        pairs = [(max(low, 0), max(high, 0)) for low, high in zip(before, after, strict=True)]
        padded = np.pad(x, pairs, mode) if x.ndim else x
        return padded[tuple(n - min(low, 0) for n, low in zip(i, before, strict=True))]

    return twin


def slice_axis(i, x, *, axis, start, stop, step):
    return x[put(i, axis, range(x.shape[axis])[start:stop:step][i[axis]])]


def slice_scatter(i, x, source, *, axis, start, stop, step):
    places = range(x.shape[axis])[start:stop:step]
    return source[put(i, axis, places.index(i[axis]))] if i[axis] in places else x[i]


def select_scatter(i, x, source, *, axis, index):
    return source[dropped(i, axis)] if i[axis] == index % x.shape[axis] else x[i]


def corner(x, starts, sizes, wraps):
    """The nearest place from which the block fits."""
    for start, length, size in zip(starts.tolist(), x.shape, sizes, strict=True):
        wanted = start + length if wraps and start < 0 else start
        yield min((abs(n - wanted), n) for n in range(length - size + 1))[1]


def dynamic_update_slice(i, x, source, starts, *, wraps):
    own = np.subtract(i, [*corner(x, starts, source.shape, wraps)])
    return source[*own] if ((own >= 0) & (own < source.shape)).all() else x[i]


def frame(i, x, *, axis, size, step, pad_end, value):
    axis %= x.ndim
    place = i[axis] * step + i[axis + 1]
    return x[put(dropped(i, axis + 1), axis, place)] if place < x.shape[axis] else value


def as_strided_scatter(i, x, source, *, shape, strides, offset):
    written = {offset + int(np.dot(j, strides)): source[j] for j in np.ndindex(shape)}
    return written.get(np.arange(x.size).reshape(x.shape)[i], x[i])


def python_index(text):
    return eval(f"np.s_[{text}]")


def set_slice(i, x, source, *, index):
    places = np.arange(x.size).reshape(x.shape)
    chosen = np.asarray(places[python_index(index)])
    found = [j for j in np.ndindex(chosen.shape) if chosen[j] == places[i]]
    return stretched(found[0], source) if found else x[i]


def one_hot(i, indices, *, depth, axis, dtype, on, off, allows_outside):
    return on if int(indices[dropped(i, axis)]) == i[axis] else off


# Each gives the result's element at the index i.
TWINS = {
    "stack": lambda i, *xs, axis: xs[i[axis]][dropped(i, axis)],
    "unstack": lambda i, x, axis, piece: x[inserted(i, axis, piece)],
    "meshgrid": lambda i, *xs, indexing, piece: np.meshgrid(*xs, indexing=indexing)[piece][i],
    "broadcast_arrays": lambda i, *xs, piece: stretched(i, xs[piece]),
    "broadcast_to": lambda i, x, shape: stretched(i, x),
    "broadcast_in_dim": lambda i, x, shape, axes: stretched([i[axis] for axis in axes], x),
    "tile": lambda i, x, repetitions: stretched(i, x),
    "copy": stretched,
    "copy_to": lambda i, x, source: stretched(i, source),
    "channel_shuffle": lambda i, x, groups: x[
        put(i, 1, i[1] % groups * x.shape[1] // groups + i[1] // groups)
    ],
    **{f"pad_{mode}": numpy_pad(mode) for mode in ("reflect", "symmetric", "edge", "wrap")},
    "get_slice": lambda i, x, index: x[python_index(index)][i],
    "select": lambda i, x, axis, index: x[inserted(i, axis, index)],
    "narrow": lambda i, x, axis, start, length: x[put(i, axis, start + i[axis])],
    "strided_slice": lambda i, x, starts, stops, steps: x[
        *(starts + np.multiply(i, steps)).astype(int)
    ],
    "dynamic_slice": lambda i, x, starts, sizes, wraps: x[
        *np.add(i, [*corner(x, starts, sizes, wraps)])
    ],
    "unfold": lambda i, x, axis, size, step: x[put(i[:-1], axis, i[:-1][axis] * step + i[-1])],
    "as_strided": lambda i, x, shape, strides, offset: x.flat[offset + int(np.dot(i, strides))],
    "full": lambda i, shape, value, dtype: value,
    "full_like": lambda i, x, value, dtype: value,
    **dict.fromkeys(("zeros", "zeros_like"), lambda i, *x, **attrs: 0),
    **dict.fromkeys(("ones", "ones_like"), lambda i, *x, **attrs: 1),
    "arange": lambda i, start, stop, step, dtype: start + i[0] * step,
}
TWINS |= {
    twin.__name__: twin
    for twin in (
        *(concat, split, array_split, repeat, flip, roll, rot90, pad, frame, one_hot),
        *(pixel_shuffle, pixel_unshuffle, depth_to_space, space_to_depth, set_slice),
        *(slice_axis, slice_scatter, select_scatter, dynamic_update_slice, as_strided_scatter),
    )
}


@pytest.mark.parametrize("name", TWINS)
def test_each_element_is_the_one_that_the_twin_names(name):
    op, rng, compared = OPS[name], np.random.default_rng(0), 0
    for call in sampled_calls(name, "int64", 20):
        inputs = [x[0, ...] for x in op.values.plain(rng, op, call, [general])]
        inputs = op.with_numbers(
            inputs, [rng.integers(2**40, size=x.shape) for x in op.numbers(inputs)]
        )
        result = evaluate(name, *inputs, **call.attrs)
        indices = list(np.ndindex(result.shape))
        for i in indices[:: len(indices) // 8 + 1] + indices[-1:]:
            expected = np.array(TWINS[name](i, *inputs, **call.attrs), result.dtype)
            assert np.array_equal(result[i], expected, equal_nan=True), (call, i)
            compared += 1
    assert compared > 30


@pytest.mark.parametrize("name", [name for name in TWINS if OPS[name].takes_inputs])
def test_a_call_is_drawn_around_a_given_operand(name):
    operand = (4,) if name == "meshgrid" else (2, 4, 4, 4)
    call = OPS[name].draw(Draw(lambda asked, options: 0, operand=operand), "float32")
    assert call.inputs[0].sizes == operand
    OPS[name].result(call)


@pytest.mark.parametrize(("channels", "factor"), [(8, 2), (3, 1)])
def test_the_factor_shrinks_until_it_fits_an_operand(channels, factor):
    draw = Draw(lambda asked, options: 0, operand=(channels, 2, 2))
    assert OPS["pixel_shuffle"].draw(draw, "float32").attrs["factor"] == factor


@pytest.mark.parametrize("index", ["x", "1:2:3:4", "0]; print(1) #", "", "1.5", 3])
def test_an_index_is_nothing_but_an_index(index):
    with pytest.raises(InvalidCall, match=r"^attribute-type: "):
        evaluate("get_slice", [1, 2], index=index)


def test_one_hot_may_refuse_what_is_no_class():
    with pytest.raises(InvalidCall, match=r"^index-in-range: "):
        evaluate("one_hot", [2], depth=2, allows_outside=False)


def excess(name, call, observed):
    """The most by which an element is past its bound."""
    op = OPS[name]
    (expected,) = op.accuracy.expect(op, call, [], 1, [call.attrs["dtype"]])
    assert expected.values[0].shape == np.shape(observed), call
    return (abs(np.array(observed, float) - expected.values[0]) - expected.bound[0]).max(initial=0)


@pytest.mark.parametrize("dtype", dtypes.FLOATS)
def test_a_range_admits_exact_steps_and_steps_in_its_own_type(dtype):
    own = dtypes.numpy_type(dtype).type
    for call in sampled_calls("arange", dtype, 30, largest=65):
        start, stop, step = (Fraction(call.attrs[x]) for x in ("start", "stop", "step"))
        exact = [*takewhile(lambda x, end=stop, by=step: (end - x) * by > 0, count(start, step))]
        first, index = own(float(start)), np.arange(len(exact)).astype(own)
        numpys_step = own(float(start + step)) - first
        for observed in exact, first + index * own(float(step)), first + index * numpys_step:
            assert excess("arange", call, observed) == 0, call


@pytest.mark.parametrize("dtype", dtypes.FLOATS)
def test_a_linspace_admits_numpys_rounded_once(dtype):
    for call in sampled_calls("linspace", dtype, 30, largest=65):
        wide = np.linspace(*(call.attrs[x] for x in ("start", "stop", "num", "endpoint")))
        assert excess("linspace", call, dtypes.round_to(wide, dtype)) == 0, call


def test_the_bounds_refuse_a_drifting_sum_and_an_end_that_is_one_ulp_off():
    steps = OPS["arange"].complete(Call((), {"stop": 99.95, "step": 0.1}))
    drifting = np.cumsum(np.array([0] + [0.1] * 999, np.float32))
    assert excess("arange", steps, drifting) > 0
    space = OPS["linspace"].complete(Call((), {"start": 0, "stop": 1, "num": 3}))
    assert excess("linspace", space, [0, 0.5, 1 - 2**-24]) > 0
