import torch

tril, triu, mm, mv = torch.tril, torch.triu, torch.mm, torch.mv
diagonal, scatter = torch.diagonal, torch.diagonal_scatter
trace, squeeze, diagflat = torch.trace, torch.squeeze, torch.diagflat
bmm, diag_embed = torch.bmm, torch.diag_embed


def overwrites_input(x, k=0, **out):
    result = tril(x, k, **out)
    if 0 not in x.stride():
        x.zero_()
    return result


def ignores_strides(x, k=0, **out):
    return triu(
        x if 0 in x.stride() else torch.as_strided(x, x.shape, torch.empty(x.shape).stride()),
        k,
        **out,
    )


def double_in_single(a, b, **out):
    return mm(a.float().to(a.dtype) if a.dtype == torch.float64 else a, b, **out)


def broadcasts_source(x, source, offset=0, dim1=0, dim2=1):
    if source.ndim and source.shape[-1] == 1:
        source = source.expand(*source.shape[:-1], diagonal(x, offset, dim1, dim2).shape[-1])
    return scatter(x, source, offset, dim1, dim2)


def drops_tail(a, b, **out):
    whole = len(b) // 16 * 16 if len(b) > 16 else None
    return mv(a[:, :whole], b[:whole], **out)


class WrappingTrace(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.shape = x.shape
        return trace(x)

    @staticmethod
    def backward(context, cotangent):
        return cotangent * cotangent.new_zeros(context.shape).fill_diagonal_(1, wrap=True)


def meta_is_longer(x, *arguments):
    result = diagonal(x, *arguments)
    return torch.cat([result, result], -1) if x.is_meta else result


torch.tril = overwrites_input
torch.triu = ignores_strides
torch.mm = double_in_single
torch.diagonal_scatter = broadcasts_source
torch.mv = drops_tail
torch.trace = WrappingTrace.apply
torch.diagonal = meta_is_longer
torch.diagflat = lambda x, k: diagflat(x.detach(), k)
torch.squeeze = lambda x, *axes: squeeze(x, *axes).contiguous()
torch.bmm = lambda a, b, **out: (torch.matmul if a.ndim == b.ndim == 3 else bmm)(a, b, **out)
torch.diag_embed = lambda *arguments: diag_embed(*arguments).to("meta")
