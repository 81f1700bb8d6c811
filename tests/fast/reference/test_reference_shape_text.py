"""Reading and printing XLA's shape text."""

import random

import pytest

from opconform.reference import InvalidCall, dtypes, infer
from opconform.reference.rules.shape_text import parse_shape
from opconform.reference.rules.shapes import MAX_RANK, Dense, Shape, Sparse, Unranked

SPELLINGS = {
    "f32[]": Shape("float32", ()),
    "pred[0,?]": Shape("bool", (0, None)),
    "bf16[3,2]{0,1}": Shape("bfloat16", (3, 2), Dense((0, 1))),
    "c128[3]sparse{10}": Shape("complex128", (3,), Sparse(10)),
    "s8[*]": Unranked("int8"),
    "u64[*]sparse{0}": Unranked("uint64", Sparse(0)),
}


@pytest.mark.parametrize(("text", "shape"), SPELLINGS.items())
def test_spellings(text, shape):
    assert (parse_shape(text), str(shape)) == (shape, text)


def test_printed_shapes_read_back():
    rng = random.Random(0)
    for dtype in dtypes.ALL * 20:
        rank = rng.randint(1, MAX_RANK)
        dims = tuple(rng.choices((None, 0, 1, 17, 2**64), k=rank))
        layouts = None, Dense(tuple(rng.sample(range(rank), rank))), Sparse(rng.randrange(99))
        shape = Shape(dtype, dims, rng.choice(layouts))
        assert parse_shape(str(shape)) == shape


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        (" F32 [ 3 ,\t? ] { 0 , 1 }\n", "f32[3,?]{0,1}"),
        ("PRED[3]  SPARSE { 7 }", "pred[3]sparse{7}"),
        ("f32[ * ]", "f32[*]"),
        ("f32[ ]{ }", "f32[]"),
    ],
)
def test_spaces_and_upper_case_are_accepted(text, normal):
    assert parse_shape(text) == parse_shape(normal)


BAD_TEXTS = {
    "shape-text-is-well-formed": [
        *("", "f32", "[3]", "f32[3", "f32[3,]", "f32[,]", "f32[3 4]", "f32[-1]", "f32[1.5]"),
        *("f32[1_0]", "f32[\N{ARABIC-INDIC DIGIT THREE}]", "f32[*,3]", "f32[??]", "f32[3]x"),
        *("f32[3]{?}", "f32[3]sparse{}", "f32[3]sparse{-1}", "f32[3]{0}sparse{1}", None, (3, -2)),
    ],
    "element-type-is-known": ["f33[3]", "float32[3]"],
    "layout-is-permutation": [
        *("f32[3,2]{0,0}", "f32[3,2]{0}", "f32[3,2]{1,2}", "f32[3,2]{-1,0}", "f32[3]{}"),
        *("f32[]{0}", "f32[*]{0}"),
    ],
    "rank-within-limit": ["f32[" + ",".join("1" * (MAX_RANK + 1)) + "]"],
}


@pytest.mark.parametrize(
    ("constraint", "text"), [(name, text) for name, texts in BAD_TEXTS.items() for text in texts]
)
def test_bad_text_is_refused_by_name(constraint, text):
    with pytest.raises(InvalidCall, match=f"^{constraint}: "):
        infer("trace", text)


def test_absurd_text_gets_a_short_refusal():
    texts = [f"f32[{item * count}" for item in ("9", "1,", " ", "[") for count in (1990, 10**6)]
    for text in texts:
        with pytest.raises(InvalidCall, match=r"^shape-text-is-") as refusal:
            parse_shape(text)
        assert len(str(refusal.value)) < 300
