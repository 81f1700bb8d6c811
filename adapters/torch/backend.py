"""The programs that run a PyTorch call in each mode."""

import re
from collections.abc import Sequence

from ..backend import Backend, MappedAxes, Mode
from .bindings import BINDINGS

# Without fullgraph, whatever cannot be traced would run eagerly without a word.
_COMPILE = 'torch.compile(call, backend="{}", fullgraph=True, dynamic=False)'
_COMPILERS = {"aot": _COMPILE.format("aot_eager"), "inductor": _COMPILE.format("inductor")}


def _device(device: str) -> str:
    return device.replace("gpu", "cuda")


class Torch(Backend):
    name = "torch"
    title = "PyTorch"
    modes = {
        "eager": Mode(0.3, 1),
        "aot": Mode(70, 130, compiled=True),
        "inductor": Mode(1200, 2000, compiled=True),
        "vmap": Mode(1, 2),
    }
    quick_mode = "aot"
    bindings = BINDINGS
    imports = {"torch": "import torch"}
    type_prefix = "torch."
    no_kernel = re.compile(
        r"\"[\w ]+\" not implemented for '\w+'"
        r"|Batching rule not implemented for"
        r"|derivative for [\w:.]+ is not implemented"
    )
    omits_zero_gradients = True
    # Workers already run side by side, and a pool of compilers would outlive a killed one.
    environment = {"TORCHINDUCTOR_COMPILE_THREADS": "1"}
    preimports = ("torch._dynamo",)

    def forward(self, mode: str, names: Sequence[str], mapped: MappedAxes) -> str:
        if mode == "vmap":
            return f"run = torch.vmap(call, in_dims={mapped})"
        return f"run = {_COMPILERS.get(mode, 'call')}"

    def reverse(
        self, mode: str, names: Sequence[str], mapped: MappedAxes, wrt: Sequence[str]
    ) -> str:
        inputs, varied = ", ".join(names), ", ".join(wrt)
        if mode == "vmap":
            return (
                f"def gradients({inputs}, cotangent):\n"
                f"    _, pull_back = torch.func.vjp(lambda {varied}: call({inputs}), {varied})\n"
                f"    return pull_back(cotangent)\n\n\n"
                f"run = torch.vmap(gradients, in_dims={(*mapped, 0)})"
            )
        compiled = f"compiled = {_COMPILERS[mode]}\n\n\n" if mode in _COMPILERS else ""
        return (
            f"{compiled}def run({inputs}, cotangent):\n"
            f"    leaves = [{', '.join(f'{name}.requires_grad_()' for name in wrt)}]\n"
            f"    result = {'compiled' if compiled else 'call'}({inputs})\n"
            f"    if not result.requires_grad:\n"
            f"        return [None] * len(leaves)\n"
            f"    return torch.autograd.grad(result, leaves, cotangent, allow_unused=True)"
        )

    def setup(self, device: str, body: str) -> list[str]:
        lines = [f'device = "{_device(device)}"'] if "=device" in body else []
        if device.startswith("gpu"):
            # By default cuBLAS may use TF32, and may accumulate half precision as it is.
            flags = ("tf32", "fp16_reduced_precision_reduction", "bf16_reduced_precision_reduction")
            lines += [f"torch.backends.cuda.matmul.allow_{flag} = False" for flag in flags]
        return lines

    def tensor_source(self, elements: str, shape: tuple[int, ...], dtype: str, device: str) -> str:
        options = f"dtype=torch.{dtype}" + f', device="{_device(device)}"' * (device != "cpu")
        if 0 in shape:
            return f"torch.zeros({shape}, {options})"
        return f"torch.tensor({elements}, {options})"

    def numpy_source(self, tensor: str, dtype: str) -> str:
        return f"{tensor}{'.float()' * (dtype == 'bfloat16')}.numpy(force=True)"

    def on_device_source(self, tensor: str, device: str) -> str:
        return f'{tensor}.device == torch.empty(0, device="{_device(device)}").device'
