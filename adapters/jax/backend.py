"""The programs that run a JAX call in each mode."""

import re
from collections.abc import Sequence

from ..backend import Backend, MappedAxes, Mode, array_source
from ..devices import split_device
from .bindings import BINDINGS


def _run(function: str, mode: str, mapped: MappedAxes) -> str:
    if mode == "vmap":
        return f"run = jax.vmap({function}, in_axes={mapped})"
    return f"run = jax.jit({function})" if mode == "jit" else f"run = {function}"


def _device(device: str) -> str:
    return 'jax.devices("{}")[{}]'.format(*split_device(device))


class Jax(Backend):
    name = "jax"
    title = "JAX"
    modes = {
        "eager": Mode(80, 250),
        "jit": Mode(50, 70, compiled=True),
        "vmap": Mode(100, 300),
    }
    quick_mode = "jit"
    bindings = BINDINGS
    imports = {"jax": "import jax\nimport jax.numpy as jnp"}
    type_prefix = "jnp."
    no_kernel = re.compile(
        r"does not accept dtype \w+"
        r"|Unsupported dtype"
        r"|(Differentiation|Batching|Transpose) rule .*for '\w+' not implemented"
    )
    environment = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}

    def forward(self, mode: str, names: Sequence[str], mapped: MappedAxes) -> str:
        return _run("call", mode, mapped)

    def reverse(
        self, mode: str, names: Sequence[str], mapped: MappedAxes, wrt: Sequence[str]
    ) -> str:
        inputs, varied = ", ".join(names), ", ".join(wrt)
        return (
            f"def gradients({inputs}, cotangent):\n"
            f"    _, pull_back = jax.vjp(lambda {varied}: call({inputs}), {varied})\n"
            f"    # JAX multiplies by J^T; the two conjugates make it J^H.\n"
            f"    return [gradient.conj() for gradient in pull_back(cotangent.conj())]\n\n\n"
            f"{_run('gradients', mode, (*mapped, 0))}"
        )

    def setup(self, device: str, body: str) -> list[str]:
        lines = ['jax.config.update("jax_enable_x64", True)']
        if device.startswith("gpu"):
            lines.append('jax.config.update("jax_default_matmul_precision", "highest")')
        return lines

    def placement(self, device: str) -> str:
        return f"jax.default_device({_device(device)})"

    def tensor_source(self, elements: str, shape: tuple[int, ...], dtype: str, device: str) -> str:
        spelled = "jnp.bfloat16" if dtype == "bfloat16" else f'"{dtype}"'
        return f"jnp.asarray({array_source(elements, shape, spelled)})"

    def numpy_source(self, tensor: str, dtype: str) -> str:
        return f"np.asarray({tensor})" + '.astype("float32")' * (dtype == "bfloat16")

    def on_device_source(self, tensor: str, device: str) -> str:
        return f"{tensor}.devices() == {{{_device(device)}}}"
