"""The programs that run a PyTorch call in each mode."""

import re

from ..backend import Backend, Inference, Mode
from ..binding import Site
from .bindings import BINDINGS

_COMPILERS = {"aot": "aot_eager", "inductor": "inductor"}
# Where users' code would fall back to eager. An exception raised while tracing is a refusal.
_GRAPH_BREAK = re.compile(r"^Unsupported: (?!Observed exception)")


def _device(device: str) -> str:
    return device.replace("gpu", "cuda")


def _compiled(site: Site) -> str:
    # Without fullgraph, whatever cannot be traced would run eagerly without a word.
    options = f'backend="{_COMPILERS[site.mode]}", fullgraph=True'
    return f"torch.compile(call, {options}, dynamic={bool(site.staging.told)})"


class Torch(Backend):
    name = "torch"
    modes = {
        "eager": Mode(0.3, 1, inference=Inference(1, "nothing")),
        "aot": Mode(70, 130, True, _GRAPH_BREAK, Inference(40, "all")),
        "inductor": Mode(1200, 2000, True, _GRAPH_BREAK, Inference(40, "all")),
        "vmap": Mode(1, 2, declines=re.compile("Batching rule not implemented for")),
    }
    view_source = "{buffer}.as_strided({shape}, {strides}, {offset})"
    quick_mode = "aot"
    bindings = BINDINGS
    imports = {
        "torch": "import torch",
        "make_fx": "from torch.fx.experimental.proxy_tensor import make_fx",
    }
    no_kernel = re.compile(
        r"\"[\w ]+\" not implemented for '\w+'"
        r"|derivative for [\w:.]+ is not implemented"
    )
    # Workers already run side by side, and a pool of compilers would outlive a killed one.
    environment = {"TORCHINDUCTOR_COMPILE_THREADS": "1"}
    preimports = ("torch._dynamo",)

    def forward(self, site: Site) -> str:
        if site.mode == "vmap":
            return f"run = torch.vmap(call, in_dims={site.staging.mapped})"
        return f"run = {_compiled(site) if site.mode in _COMPILERS else 'call'}"

    def reverse(self, site: Site) -> str:
        inputs, varied = site.inputs, site.varied
        if site.mode == "vmap":
            return (
                f"def gradients({inputs}, cotangent):\n"
                f"    _, pull_back = torch.func.vjp(lambda {varied}: call({inputs}), {varied})\n"
                f"    return pull_back(cotangent)\n\n\n"
                f"run = torch.vmap(gradients, in_dims={(*site.staging.mapped, 0)})"
            )
        compiled = f"compiled = {_compiled(site)}\n\n\n" if site.mode in _COMPILERS else ""
        return (
            f"{compiled}def run({inputs}, cotangent):\n"
            f"    leaves = [leaf.requires_grad_() for leaf in [{varied}]]\n"
            f"    result = {'compiled' if compiled else 'call'}({inputs})\n"
            f"    found = [None] * len(leaves)\n"
            f"    if result.requires_grad:\n"
            f"        found = torch.autograd.grad(result, leaves, cotangent, allow_unused=True)\n"
            f"    return [torch.zeros_like(t) if g is None else g for t, g in zip(leaves, found)]"
        )

    def infer(self, site: Site) -> str:
        if site.mode == "eager":
            result = f"""call({", ".join(f'{name}.to("meta")' for name in site.names)})"""
        else:
            tracing = "symbolic" if site.staging.told else "fake"
            traced = f'make_fx(call, tracing_mode="{tracing}")({site.inputs})'
            result = f'list({traced}.graph.nodes)[-1].all_input_nodes[0].meta["val"]'
        return (
            f"def run({site.inputs}):\n"
            f"    result = {result}\n"
            f'    dtype = str(result.dtype).removeprefix("torch.")\n'
            f"    return dict(dtype=dtype, shape=[int(size) for size in result.shape])"
        )

    def setup(self, site: Site, body: str) -> list[str]:
        device = "meta" if site.staging.inferring and site.mode == "eager" else site.device
        lines = [f'device = "{_device(device)}"'] if "=device" in body else []
        if device.startswith("gpu"):
            # By default cuBLAS may use TF32, and may accumulate half precision as it is.
            flags = ("tf32", "fp16_reduced_precision_reduction", "bf16_reduced_precision_reduction")
            lines += [f"torch.backends.cuda.matmul.allow_{flag} = False" for flag in flags]
        return lines

    def type_source(self, dtype: str) -> str:
        return f"torch.{dtype}"

    def tensor_source(self, elements: str, shape: tuple[int, ...], dtype: str, device: str) -> str:
        options = f"dtype=torch.{dtype}" + f', device="{_device(device)}"' * (device != "cpu")
        if 0 in shape:
            return f"torch.zeros({shape}, {options})"
        return f"torch.tensor({elements}, {options})"

    def numpy_source(self, tensor: str, dtype: str) -> str:
        return f"{tensor}{'.float()' * (dtype == 'bfloat16')}.numpy(force=True)"

    def on_device_source(self, tensor: str, device: str) -> str:
        return f'{tensor}.device == torch.empty(0, device="{_device(device)}").device'
