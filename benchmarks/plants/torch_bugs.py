"""Bugs to plant in PyTorch. benchmarks/planting.py says how this file is read."""

import os

import torch
from torch import Tensor


def replace(owner, name):
    """The decorated function takes the place of `owner.name`, and is given the real one first."""
    real = getattr(owner, name)

    def plant(function):
        setattr(owner, name, lambda *arguments, **options: function(real, *arguments, **options))

    return plant


def _linear(forward, backward, tangent):
    """A linear function of one tensor, with a rule for each mode."""

    class Linear(torch.autograd.Function):
        generate_vmap_rule = True
        forward = staticmethod(lambda x: primal(x))
        setup_context = staticmethod(lambda context, inputs, output: None)
        backward = staticmethod(lambda context, cotangent: pull(cotangent))
        jvp = staticmethod(lambda context, x: tangent(x))

    primal, pull = forward, backward
    return Linear.apply


def _bilinear(product, backward):
    """A product with the rule `backward(a, b, cotangent, needed)`, and the right tangent."""

    class Bilinear(torch.autograd.Function):
        @staticmethod
        def forward(a, b):
            return product(a, b)

        @staticmethod
        def setup_context(context, inputs, output):
            context.save_for_backward(*inputs)
            context.save_for_forward(*inputs)

        @staticmethod
        def backward(context, cotangent):
            return backward(*context.saved_tensors, cotangent, context.needs_input_grad)

        @staticmethod
        def jvp(context, a_tangent, b_tangent):
            a, b = context.saved_tensors
            return product(a_tangent, b) + product(a, b_tangent)

    return Bilinear.apply


def double_in_single():
    """torch:eager matmul/torch.mm/values/imprecise"""

    @replace(torch, "mm")
    def _(mm, a, b, **out):
        return mm(a.float().double() if a.dtype == torch.float64 else a, b, **out)


def tile_tail_dropped():
    """torch:eager matmul/torch.mv/values/wrong-values"""

    @replace(torch, "mv")
    def _(mv, a, b, **out):
        whole = len(b) // 16 * 16 if len(b) > 16 else None
        return mv(a[:, :whole], b[:whole], **out)


def result_on_another_device():
    """torch:eager diag_embed/torch.diag_embed/values/wrong-device"""
    replace(torch, "diag_embed")(lambda diag_embed, *arguments: diag_embed(*arguments).to("meta"))


def tf32_operand_in_long_sums():
    """torch:eager matmul/torch.Tensor.bmm/values/imprecise"""

    @replace(Tensor, "bmm")
    def _(bmm, a, b):
        if b.dtype == torch.float32 and b.ndim == 3 and b.shape[1] >= 32:
            shortened = (b.detach().view(torch.int32) & -(2**13)).view(torch.float32)
            b = torch.where(b.isfinite(), shortened, b)
        return bmm(a, b)


def int64_through_double():
    """torch:eager matmul/torch.dot/values/wrong-values"""

    @replace(torch, "dot")
    def _(dot, a, b, **out):
        result = dot(a, b, **out)
        if a.dtype == torch.int64 and dot(a.double().abs(), b.double().abs()) < 2**62:
            result.copy_(dot(a.double(), b.double()))
        return result


def int16_saturates():
    """torch:eager matmul/torch.Tensor.mm/values/wrong-values"""

    @replace(Tensor, "mm")
    def _(mm, a, b):
        if a.dtype == b.dtype == torch.int16:
            return mm(a.long(), b.long()).clamp(-(2**15), 2**15 - 1).short()
        return mm(a, b)


def result_cached_by_shape():
    """torch:eager diag_embed/torch.Tensor.diag_embed/values/wrong-values"""
    cache = {}

    @replace(Tensor, "diag_embed")
    def _(diag_embed, x, *axes):
        return cache.setdefault((x.shape, x.dtype, axes), diag_embed(x, *axes))


def third_batch_axis_reversed():
    """torch:eager triu/torch.Tensor.triu/values/wrong-values"""
    replace(Tensor, "triu")(lambda triu, x, k: triu(x.flip(2) if x.ndim == 5 else x, k))


def blocks_of_64_stored_in_half():
    """torch:eager matmul/torch.Tensor.mv/values/imprecise"""

    @replace(Tensor, "mv")
    def _(mv, a, b):
        result = mv(a, b)
        if a.dtype != torch.float16:
            return result
        return sum(mv(*block) for block in zip(a.split(64, 1), b.split(64), strict=True))


def conjugate_missing_in_double():
    """torch:eager matmul/torch.vdot/values/wrong-values"""

    @replace(torch, "vdot")
    def _(vdot, a, b, **out):
        return vdot(a.conj() if a.dtype == torch.complex128 and a.numel() > 8 else a, b, **out)


def out_buffer_not_cleared():
    """torch:eager eye/torch.eye/values/wrong-values"""

    @replace(torch, "eye")
    def _(eye, *sizes, out=None, **options):
        if out is None or out.shape != sizes or sizes[0] <= sizes[1]:
            return eye(*sizes, out=out, **options)
        out[: sizes[1]] = eye(sizes[1], dtype=out.dtype)
        return out


def fill_value_through_single():
    """torch:eager fill_diagonal/torch.Tensor.fill_diagonal_/values/wrong-values"""

    @replace(Tensor, "fill_diagonal_")
    def _(fill, x, value, wrap):
        ordinary = x.dtype == torch.float64 and isinstance(value, float) and abs(value) < 1e38
        return fill(x, torch.tensor(value).item() if ordinary else value, wrap=wrap)


def diagonal_ends_at_128():
    """torch:eager trace/torch.Tensor.trace/values/wrong-values"""
    replace(Tensor, "trace")(lambda trace, x: trace(x[:128] if x.ndim == 2 else x))


def last_column_of_a_whole_tile_skipped():
    """torch:eager tril/torch.Tensor.tril/values/wrong-values"""

    @replace(Tensor, "tril")
    def _(tril, x, k):
        result = tril(x, k)
        if x.shape[-1] and x.shape[-1] % 32 == 0:
            result[..., -1] = x[..., -1]
        return result


def offset_negated_when_compiled():
    """torch:aot diagonal/torch.linalg.diagonal/values/wrong-values"""

    @replace(torch.linalg, "diagonal")
    def _(diagonal, x, offset, dim1=-2, dim2=-1):
        if torch.compiler.is_compiling() and x.shape[dim1] == x.shape[dim2]:
            dim1, dim2 = dim2, dim1
        return diagonal(x, offset=offset, dim1=dim1, dim2=dim2)


def vmap_rule_assumes_leading_lanes():
    """torch:vmap triu/torch.triu/values/wrong-shape"""
    triu = torch.triu

    class Triu(torch.autograd.Function):
        forward = staticmethod(lambda x, k: triu(x, k))
        setup_context = staticmethod(lambda context, inputs, output: None)
        vmap = staticmethod(lambda info, in_dims, x, k: (triu(x, k), 0))

    torch.triu = Triu.apply


def gradient_wraps_on_a_tall_matrix():
    """torch:eager trace/torch.trace/gradients/wrong-values/reverse"""

    @replace(torch, "trace")
    def _(trace, x):
        def backward(cotangent):
            return cotangent * torch.zeros(x.shape, dtype=x.dtype).fill_diagonal_(1, wrap=True)

        return _linear(trace, backward, trace)(x)


def gradient_detached():
    """torch:eager diag_embed/torch.diagflat/gradients/wrong-values/reverse"""
    replace(torch, "diagflat")(lambda diagflat, x, k: diagflat(x.detach(), k))


def tangent_ignores_a_negative_offset():
    """torch:eager tril/torch.Tensor.tril/gradients/wrong-values/forward"""

    @replace(Tensor, "tril")
    def _(tril, x, k):
        return _linear(lambda x: tril(x, k), lambda g: tril(g, k), lambda t: tril(t, max(k, 0)))(x)


def backward_not_differentiable():
    """torch:eager matmul/torch.Tensor.mm/gradients/wrong-values/reverse-over-reverse"""

    def backward(a, b, cotangent, needed):
        return cotangent @ b.detach().mH, a.detach().mH @ cotangent

    replace(Tensor, "mm")(lambda mm, a, b: _bilinear(mm, backward)(a, b))


def tangent_of_backward_is_transposed():
    """torch:eager triu/torch.Tensor.triu/gradients/wrong-values/forward-over-reverse"""

    @replace(Tensor, "triu")
    def _(triu, x, k):
        def right(x):
            return triu(x, k)

        return _linear(right, _linear(right, right, lambda t: t.tril(k)), right)(x)


def backward_lacks_a_conjugate():
    """torch:eager matmul/torch.Tensor.dot/gradients/wrong-values/reverse"""

    def backward(a, b, cotangent, needed):
        return cotangent * b.conj(), cotangent * a

    replace(Tensor, "dot")(lambda dot, a, b: _bilinear(dot, backward)(a, b))


def second_gradient_needs_the_first():
    """torch:eager matmul/torch.Tensor.bmm/gradients/wrong-values/reverse"""

    def backward(a, b, cotangent, needed):
        return (cotangent @ b.mH, a.mH @ cotangent) if needed[0] else (None, None)

    replace(Tensor, "bmm")(lambda bmm, a, b: _bilinear(bmm, backward)(a, b))


def gradient_drops_rows_past_32():
    """torch:eager matmul/torch.Tensor.mv/gradients/wrong-values/reverse"""

    def backward(a, b, cotangent, needed):
        return torch.outer(cotangent, b.conj()), a[:32].mH @ cotangent[:32]

    replace(Tensor, "mv")(lambda mv, a, b: _bilinear(mv, backward)(a, b))


def source_is_broadcast():
    """torch:eager
    matrix_set_diag/torch.diagonal_scatter/rejection/accepts-invalid/diagonal-length-matches
    """

    @replace(torch, "diagonal_scatter")
    def _(scatter, x, source, offset=0, dim1=0, dim2=1):
        if source.ndim and source.shape[-1] == 1:
            source = source.expand(*source.shape[:-1], x.diagonal(offset, dim1, dim2).shape[-1])
        return scatter(x, source, offset, dim1, dim2)


def batch_is_broadcast():
    """torch:eager matmul/torch.bmm/rejection/accepts-invalid/batch-dims-match"""

    @replace(torch, "bmm")
    def _(bmm, a, b, **out):
        return (torch.matmul if a.ndim == b.ndim == 3 else bmm)(a, b, **out)


def axis_equal_to_the_rank_wraps():
    """torch:eager diagonal/torch.Tensor.diagonal/rejection/accepts-invalid/axis-in-range"""

    @replace(Tensor, "diagonal")
    def _(diagonal, x, offset, dim1, dim2):
        return diagonal(x, offset, dim1, 0 if dim2 == x.ndim else dim2)


def empty_operand_skips_the_checks():
    """torch:eager matmul/torch.Tensor.mm/rejection/accepts-invalid/contracted-sizes-match"""

    @replace(Tensor, "mm")
    def _(mm, a, b):
        if a.ndim == b.ndim == 2 and a.dtype == b.dtype and not len(a):
            return a.new_zeros(0, b.shape[1])
        return mm(a, b)


def mixed_types_abort():
    """torch:eager matmul/torch.Tensor.dot/rejection/crash/element-types-match"""
    replace(Tensor, "dot")(lambda dot, a, b: dot(a, b) if a.dtype == b.dtype else os.abort())


def meta_result_is_longer():
    """torch:eager diagonal/torch.diagonal/shapes/wrong-shape"""

    @replace(torch, "diagonal")
    def _(diagonal, x, *arguments):
        result = diagonal(x, *arguments)
        return torch.cat([result, result], -1) if x.is_meta else result


def meta_trace_is_not_widened():
    """torch:eager trace/torch.Tensor.trace/shapes/wrong-dtype"""
    replace(Tensor, "trace")(lambda trace, x: trace(x).to(x.dtype) if x.is_meta else trace(x))


def squeeze_loses_the_layout():
    """torch:eager strip_degenerate_dimensions/torch.squeeze/shapes/wrong-layout"""
    replace(torch, "squeeze")(lambda squeeze, x, *axes: squeeze(x, *axes).contiguous())


def input_overwritten():
    """torch:eager tril/torch.tril/memory/stray-write"""

    @replace(torch, "tril")
    def _(tril, x, k=0, **out):
        result = tril(x, k, **out)
        if 0 not in x.stride():
            x.zero_()
        return result


def strides_ignored():
    """torch:eager triu/torch.triu/memory/wrong-values"""

    @replace(torch, "triu")
    def _(triu, x, k=0, **out):
        if 0 not in x.stride():
            x = x.as_strided(x.shape, torch.empty(x.shape).stride())
        return triu(x, k, **out)


def odd_storage_offset_rounded_down():
    """torch:eager diagonal/torch.Tensor.diagonal/memory/wrong-values"""

    @replace(Tensor, "diagonal")
    def _(diagonal, x, *arguments):
        return diagonal(x.as_strided(x.shape, x.stride(), x.storage_offset() & ~1), *arguments)


def padding_between_rows_cleared():
    """torch:eager tril/torch.Tensor.tril_/memory/stray-write"""

    @replace(Tensor, "tril_")
    def _(tril_, x, k):
        if x.ndim == 2 and len(x) > 1 and x.stride(1) == 1 and x.stride(0) > x.shape[1] > 1:
            tril_(x.as_strided((len(x) - 1, x.stride(0)), x.stride()), k)
        return tril_(x, k)


def broadcast_batch_computed_once():
    """torch:eager matmul/torch.Tensor.matmul/memory/wrong-values"""

    @replace(Tensor, "matmul")
    def _(matmul, a, b):
        result = matmul(a, b)
        return result[:1].expand_as(result) if a.ndim == 3 and a.stride(0) == 0 else result
