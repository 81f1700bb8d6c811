"""`infer` on sizes with names, on arrays, and on its own answers."""

import random

import numpy as np
import pytest
from reference_samples import DISTINCT_RULES, sampled_calls

from opconform.reference import InvalidCall, infer
from opconform.reference.op import OPS
from opconform.reference.rules.named_sizes import Named
from opconform.reference.rules.shapes import Unranked, each_shape


@pytest.mark.parametrize(
    ("op", "shapes", "attrs", "expected"),
    [
        ("matmul", ["f32[b,m,k]", "f32[k,n]"], {}, "f32[b,m,n]"),
        ("matmul", ["f32[k,k]", "f32[4,n]"], {}, "f32[4,n]"),
        ("matmul", ["f32[j,k]", "f32[k,j]"], {}, "f32[j,j]"),
        ("matmul", ["F32[N,3]", "f32[3,n]"], {}, "f32[N,n]"),
        ("add", ["f32[n]", "f32[n]"], {}, "f32[n]"),
        # Either may be 1, and be stretched.
        ("add", ["f32[n]", "f32[m]"], {}, "f32[?]"),
        ("add", ["f32[n,n]", "f32[3]"], {}, "f32[n,3]"),
        ("matrix_diag", ["f32[b,n]"], {}, "f32[b,n,n]"),
        ("matrix_diag", ["f32[b,n]"], {"k": 1}, "f32[b,?,?]"),
        ("svd", ["f32[m,1000]"], {}, "(f32[m,?], f32[?], f32[?,1000])"),
        ("svd", ["f32[n,n]"], {}, "(f32[n,n], f32[n], f32[n,n])"),
        ("tridiagonal_solve", ["f32[b,3,n]", "f32[n,5,b]"], {}, "f32[5,5,5]"),
        ("trace", ["f32[b,n,n]"], {}, "f32[b]"),
    ],
)
def test_a_result_keeps_a_name_unless_the_call_fixes_it(op, shapes, attrs, expected):
    assert str(infer(op, *shapes, **attrs)) == expected


def test_a_name_cannot_have_two_sizes():
    assert str(infer("tridiagonal_solve", "f32[?,3,?]", "f32[7,5,2]")) == "f32[7,5,2]"
    with pytest.raises(InvalidCall, match=r"^name-has-one-size: "):
        infer("tridiagonal_solve", "f32[n,3,n]", "f32[7,5,2]")


@pytest.mark.parametrize("name", [name for name in DISTINCT_RULES if OPS[name].takes_inputs])
def test_naming_the_sizes_of_a_valid_call_gives_a_true_answer(name):
    rng = random.Random(3)
    for call in sampled_calls(name, "float32", 40)[:3]:
        sizes = sorted({size for x in call.inputs for size in x.dims})
        names = {size: f"n{size}" for size in rng.sample(sizes, min(2, len(sizes)))}
        named = [Named(x.dtype, tuple(names.get(n, n) for n in x.dims)) for x in call.inputs]
        claims = each_shape(infer(name, *named, **call.attrs))
        right = each_shape(OPS[name].shape(*call.inputs, **call.attrs))
        for claim, shape in zip(claims, right, strict=True):
            if not isinstance(claim, Unranked):
                pairs = zip(claim.dims, shape.dims, strict=True)
                assert all(n in (None, size, f"n{size}") for n, size in pairs), (named, call.attrs)


def test_answers_arrays_and_tuples_are_inputs():
    assert str(infer("trace", infer("matrix_diag", "f32[n,3]"))) == "f32[n]"
    assert str(infer("matmul", infer("qr", "f64[m,3]"))) == "f64[m,3]"
    assert str(infer("matmul", np.ones((2, 3), np.int8), "s8[3,n]")) == "s8[2,n]"
    assert infer("matmul", ("m", 3), (3, None)).dims == ("m", None)


def test_an_unknown_rank_has_no_rank_and_no_dims():
    answer = infer("matrix_diag", "f32[*]")
    assert (answer.rank, answer.dims, str(infer("trace", answer))) == (None, None, "f32[*]")
