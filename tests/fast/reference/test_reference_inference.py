"""Inference on partial shapes, against brute force over the ways to fill them in."""

import math
import random
from functools import cache
from itertools import product

import pytest
from reference_samples import DISTINCT_RULES, LINEAR_ALGEBRA, sampled_calls

from opconform.properties.search.invalid_calls import invalid_neighbours
from opconform.reference import InvalidCall, infer
from opconform.reference.op import OPS
from opconform.reference.rules.inference import infer_result
from opconform.reference.rules.shapes import Several, Shape, Unranked

WITH_INPUTS = [name for name in DISTINCT_RULES if OPS[name].takes_inputs]
# The other rules may say less than can be known, as of a window's result, but never more.
EXACT = [name for name in WITH_INPUTS if name in LINEAR_ALGEBRA]
ANY = "f32[*]"


def answer(op, inputs, attrs):
    try:
        return infer_result(op, inputs, attrs)
    except InvalidCall:
        return None


def shared_by(results):
    """The most that can be said of all the valid results, or None when there are none."""
    results = set(results) - {None}
    if not results:
        return None
    if any(isinstance(x, Several) for x in results):
        return Several(tuple(map(shared_by, zip(*(x.shapes for x in results), strict=True))))
    (dtype,) = {x.dtype for x in results}
    if any(isinstance(x, Unranked) for x in results) or len({x.rank for x in results}) > 1:
        return Unranked(dtype)
    columns = zip(*(x.dims for x in results), strict=True)
    return Shape(dtype, tuple(sizes[0] if len(set(sizes)) == 1 else None for sizes in columns))


def size_fillings(inputs, sizes):
    def fillings(x):
        return [x.with_dims(*d) for d in product(*(sizes if n is None else [n] for n in x.dims))]

    return product(*map(fillings, inputs))


def rank_fillings(inputs, ranks):
    def fillings(x):
        return [x] if isinstance(x, Shape) else [Shape(x.dtype, (None,) * r) for r in ranks]

    return product(*map(fillings, inputs))


def hiding_sizes(rng, inputs, count):
    places = [(i, axis) for i, x in enumerate(inputs) for axis in range(x.rank)]
    hidden = rng.sample(places, min(count, len(places)))
    return [
        x.with_dims(*(None if (i, axis) in hidden else n for axis, n in enumerate(x.dims)))
        for i, x in enumerate(inputs)
    ]


def hiding_ranks(rng, inputs, count):
    hidden = rng.sample(range(len(inputs)), min(count, len(inputs)))
    return [Unranked(x.dtype) if i in hidden else x for i, x in enumerate(inputs)]


@cache
def small_calls(name):
    """Valid and invalid calls whose integers are all so small that sizes to 10 decide them."""
    rng, calls = random.Random(name), []
    for valid in sampled_calls(name, "float32", 40)[:24]:
        edits = invalid_neighbours(OPS[name], valid)
        for call in valid, *(edit.call for edit in rng.sample(edits, min(2, len(edits)))):
            values = [*call.attrs.values(), *(x.dims for x in call.inputs)]
            numbers = [n for v in values for n in (v if isinstance(v, tuple) else [v])]
            if all(abs(n) <= 5 for n in numbers if isinstance(n, int)):
                calls.append(call)
    assert len(calls) >= 15
    return calls


@pytest.mark.parametrize("name", EXACT)
@pytest.mark.thorough
def test_unknown_sizes_give_exactly_what_all_fillings_share(name):
    op, rng = OPS[name], random.Random(0)
    for call in small_calls(name):
        inputs = hiding_sizes(rng, call.inputs, rng.choice((1, 2)))
        sizes = {*range(11)}
        if name == "reshape":
            # One size may have to hold all the elements, or twice as many beside a -1.
            most = 2 * abs(math.prod(call.attrs["shape"]))
            sizes |= {n for n in range(1, most + 1) if most % n == 0}
        best = shared_by(answer(op, f, call.attrs) for f in size_fillings(inputs, sizes))
        assert answer(op, inputs, call.attrs) == best, (*map(str, inputs), call.attrs)


@pytest.mark.parametrize("name", ["matrix_diag_part", "matrix_set_diag", "matrix_diag"])
def test_every_small_band_gives_exactly_what_all_fillings_share(name):
    op, small = OPS[name], (None, 0, 1, 2, 3)
    for k in [(lower, upper) for lower in range(-2, 3) for upper in range(lower, 3)]:
        band = () if k[0] == k[1] else (k[1] - k[0] + 1,)
        calls = {
            "matrix_diag_part": [([(m, n)], {}) for m, n in product(small, small)],
            "matrix_set_diag": [([(m, n), (*band, d)], {}) for m, n, d in product(*[small] * 3)],
            "matrix_diag": [
                ([(*band, d)], {"num_rows": m, "num_cols": n})
                for d, m, n in product(small, range(-1, 4), range(-1, 4))
            ],
        }
        for dims, given in calls[name]:
            inputs = [Shape("float32", sizes) for sizes in dims]
            attrs = op.complete_attributes({"k": k, **given})
            best = shared_by(answer(op, f, attrs) for f in size_fillings(inputs, range(7)))
            assert answer(op, inputs, attrs) == best, (dims, attrs)


@pytest.mark.parametrize("name", EXACT)
def test_unknown_ranks_give_exactly_what_all_ranks_share(name):
    op, rng = OPS[name], random.Random(1)
    for call in small_calls(name):
        inputs = hiding_ranks(rng, hiding_sizes(rng, call.inputs, 1), rng.choice((1, 1, 1, 2)))
        best = shared_by(answer(op, f, call.attrs) for f in rank_fillings(inputs, range(13)))
        assert answer(op, inputs, call.attrs) == best, (*map(str, inputs), call.attrs)


@pytest.mark.parametrize("name", WITH_INPUTS)
def test_hiding_any_amount_of_a_valid_call_gives_a_true_answer(name):
    op, rng = OPS[name], random.Random(2)
    for call in sampled_calls(name, "float32", 40) * (3 if name in EXACT else 1):
        inputs = hiding_sizes(rng, call.inputs, rng.randrange(12))
        inputs = hiding_ranks(rng, inputs, rng.randrange(len(inputs) + 1))
        claim = infer_result(op, inputs, call.attrs)
        known = op.shape(*call.inputs, **call.attrs)
        assert shared_by([claim, known]) == claim, (*map(str, inputs), call.attrs)


@pytest.mark.parametrize(
    ("name", "shapes", "attrs", "expected"),
    [
        ("tridiagonal_solve", ["f32[7,3,5]", "f32[?,5,2]"], {}, "f32[7,5,2]"),
        ("tridiagonal_matmul", [ANY, "f32[7,1,5]", ANY, ANY], {}, "f32[7,5,?]"),
        ("tridiagonal_matmul", [ANY] * 4, {}, ANY),
        ("matrix_set_diag", [ANY, "f32[4,2]"], {}, "f32[4,?,?]"),
        ("matrix_set_diag", ["f32[?,?,3]", "f32[1,2]"], {}, "f32[1,2,3]"),
        ("matrix_diag", ["f32[?]"], {"k": 1}, "f32[?,?]"),
        ("matrix_diag_part", ["f32[1,?]"], {"k": 2}, "f32[1]"),
        ("strip_degenerate_dimensions", ["f32[3,?]"], {}, ANY),
        ("einsum", [ANY, "f32[3,4]"], {"equation": "ij,jk"}, "f32[?,4]"),
        ("einsum", [ANY, "f32[3]"], {"equation": "...i,i->i"}, "f32[3]"),
        ("squeeze", [ANY], {"axes": [31]}, ANY),
        ("squeeze", [ANY], {"axes": list(range(-16, 16))}, ANY),
        ("dot_general", ["bf16[*]", ANY], {}, ANY),
        ("dot_general", ["s8[2]", "s8[3]"], {"preferred_element_type": "s32"}, "s32[2,3]"),
        ("eye", [], {"num_rows": 10**30}, f"f32[{10**30},{10**30}]"),
        ("svd", ["c64[?,5,3]"], {}, "(c64[?,5,3], f32[?,3], c64[?,3,3])"),
        ("qr", ["f32[4,?]"], {"full_matrices": True}, "(f32[4,4], f32[4,?])"),
        ("eigh", ["c128[*]"], {}, "(f64[*], c128[*])"),
        ("solve", ["f32[7,?,?]", "f32[4]"], {}, "f32[7,4]"),
        ("lu_unpack", ["f32[?,5]", "s32[3]"], {}, "(f32[3,3], f32[3,3], f32[3,5])"),
        ("lu_solve", [ANY, "s32[7,4]", "f32[?,2]"], {}, "f32[7,4,2]"),
        ("reshape", ["f32[?,0]"], {"shape": [-1, 3]}, "f32[0,3]"),
    ],
)
def test_answers(name, shapes, attrs, expected):
    assert str(infer(name, *shapes, **attrs)) == expected


@pytest.mark.parametrize(
    ("name", "shapes", "attrs", "constraint", "facts"),
    [
        ("matmul", ["f32[2,3]", "f32[4,?]"], {}, "contracted-sizes-match", "[3,4]"),
        ("matmul", [ANY, "s32[*]"], {}, "element-types-match", "s32"),
        ("matrix_set_diag", [ANY, "f32[]"], {}, "diagonal-is-vector", "f32[]"),
        ("matrix_set_diag", ["f32[2,3]", "f32[3]"], {}, "diagonal-length-matches", "length=3"),
        ("matrix_diag_part", ["f32[?,4]"], {"k": 9}, "offset-is-inside", "cols=4"),
        ("tridiagonal_solve", ["f32[4,5]", ANY], {}, "three-diagonals", "f32[4,5]"),
        (
            "tridiagonal_matmul",
            ["f32[2,1,5]", ANY, ANY, "f32[3,5,2]"],
            {},
            "batch-dims-match",
            "[[2],[?],[?],[3]]",
        ),
        (
            "tensordot",
            [ANY, "f32[3]"],
            {"a_axes": [0, -1], "b_axes": [0, 4]},
            "axis-in-range",
            "axes=[0,4], rank=1",
        ),
        ("einsum", [ANY], {"equation": "i,j"}, "one-term-per-input", "inputs=1"),
        ("squeeze", [ANY], {"axes": [10**5000]}, "axis-in-range", "bits"),
        ("eye", [], {"num_rows": 1, "batch_shape": [1] * 31}, "rank-within-limit", "rank=33"),
        ("trace", [], {}, "input-count", "count=0"),
        ("trace", [ANY], {"k": 1}, "attribute-names", "'k'"),
    ],
)
def test_a_refusal_names_the_constraint_and_the_sizes(name, shapes, attrs, constraint, facts):
    with pytest.raises(InvalidCall, match=f"^{constraint}: ") as refusal:
        infer(name, *shapes, **attrs)
    assert facts in str(refusal.value)


def test_many_unknown_ranks_are_not_tried_in_every_combination():
    """That would never end."""
    assert str(infer("einsum", *[ANY] * 200, equation=",".join(["...i"] * 200) + "->i")) == "f32[?]"
    with pytest.raises(InvalidCall, match="element-types-match"):
        infer("tridiagonal_matmul", ANY, ANY, ANY, "s8[" + ",".join("?" * 32) + "]")
    assert str(infer("lu_solve", ANY, "s32[*]", ANY)) == ANY
    with pytest.raises(InvalidCall, match="element-types-match"):
        infer("lu_solve", ANY, "s32[*]", "f64[" + ",".join("?" * 32) + "]")


def test_a_linear_algebra_op_with_more_than_two_inputs_says_which_ranks_to_try():
    for name in EXACT:
        most = max(len(call.inputs) for call in sampled_calls(name, "float32", 40))
        # No attribute of lu_solve is an axis, so its three inputs have few combinations.
        assert most <= 2 + (name == "lu_solve") or OPS[name].rank_trials, name


def test_a_typo_may_suggest_the_rule_that_is_no_op():
    assert "reshape_is_bitcast" not in OPS
    with pytest.raises(ValueError, match="did you mean 'reshape_is_bitcast'"):
        infer("reshape_bitcast")
