"""The scripts that run a JAX call in each mode."""

import re

from ..backend import (
    EAGER,
    Backend,
    Inference,
    Mode,
    Stage,
    array_source,
    spelled_vocabulary,
    without_bfloat16,
)
from ..binding import CallSite
from ..devices import is_gpu, split_device
from ..script import EntryPoint, defined_run
from ..staging import MappedAxes
from .bindings import BINDINGS, GAPS

# JAX documents that it cannot decide everything about a symbolic size, nor export every kernel.
_INCONCLUSIVE = re.compile(
    r"InconclusiveDimensionOperation|not supported with shape polymorphism"
    r"|Shape polymorphism for FFT with non-constant fft_length"
    r"|Cannot serialize code with custom calls"
)

_PRIMITIVES = {
    "jvp": """\
def jvp(function, arguments, tangents):
    return jax.jvp(function, arguments, tangents)[1]""",
    "vjp": """\
def vjp(function, arguments, cotangents):
    _, pull_back = jax.vjp(function, *arguments)
    # JAX multiplies by J^T; the two conjugates make it J^H.
    return [gradient.conj() for gradient in pull_back([c.conj() for c in cotangents])]""",
}


def _type(dtype: str) -> str:
    return "jnp.bool_" if dtype == "bool" else f"jnp.{dtype}"


def _symbols(site: CallSite) -> dict[str, int]:
    """A symbol never unifies with a number or another symbol, so each hidden length has one."""
    hidden = {
        size
        for sizes, told in zip(site.shapes, site.staging.told, strict=False)
        for size, known in zip(sizes, told or (), strict=True)
        if known is None
    }
    return {f"n{size}": size for size in sorted(hidden)}


def _specs(site: CallSite) -> str:
    symbols = _symbols(site)
    names = ", ".join(symbols)
    specs = []
    for shape, dtype in zip(site.shapes, site.dtypes, strict=True):
        sizes = ", ".join(f"n{size}" if f"n{size}" in symbols else str(size) for size in shape)
        specs.append(f"jax.ShapeDtypeStruct([{sizes}], {_type(dtype)})")
    declared = f'[{names}] = jax.export.symbolic_shape("{names}")\n' if symbols else ""
    return f"{declared}specs = [{', '.join(specs)}]"


def _exported(site: CallSite) -> list[str]:
    # By default it exports for a GPU if there is one, whatever the placement.
    platform = split_device(site.device)[0].replace("gpu", "cuda")
    export = f'jax.export.export(jax.jit(call), platforms=["{platform}"])(*specs)'
    return [_specs(site), f"@functools.cache\ndef exported():\n    return {export}"]


def _in_mode(function: str, mode: str, mapped: MappedAxes) -> EntryPoint:
    if mode == "vmap":
        return EntryPoint(f"jax.vmap({function}, in_axes={mapped})")
    return EntryPoint(f"jax.jit({function})" if mode == "jit" else function)


def _device(device: str) -> str:
    return 'jax.devices("{}")[{}]'.format(*split_device(device))


class Jax(Backend):
    name = "jax"
    modes = {
        "eager": Mode(inference=Inference("nothing"), stages=(EAGER,)),
        "jit": Mode(
            compiled=True,
            inference=Inference("lengths", _INCONCLUSIVE),
            packs=True,
            stages=(EAGER, Stage("XLA", "jax.jit({})")),
        ),
        "vmap": Mode(declines=re.compile(r"Batching rule for '\w+' not implemented")),
    }
    quick_mode = "jit"
    runtime = f"{__package__}.runtime"
    bindings = BINDINGS
    vocabulary = spelled_vocabulary(
        adjoint="x.swapaxes(-1, -2).conj()",
        conj="x.conj()",
        real="x.real",
        tril="jnp.tril(x)",
        triu="jnp.triu(x)",
        cast="x.astype(like.dtype)",
    )
    gaps = GAPS
    imports = {
        "jax": "import jax\nimport jax.numpy as jnp",
        "jax.scipy.linalg": "import jax.scipy.linalg",
        "jax.scipy.special": "import jax.scipy.special",
        "jax.scipy.signal": "import jax.scipy.signal",
        "jax.export": "import jax.export",
        "jax.experimental.layout": "import jax.experimental.layout",
        "jax.experimental.sparse": "import jax.experimental.sparse",
        "jaxlib": "import jaxlib",
        "np": "import numpy as np",
        "ctypes": "import ctypes",
        "functools": "import functools",
        "re": "import re",
    }
    no_kernel = re.compile(
        r"does not accept dtype \w+"
        r"|Unsupported (dtype|data type)|dtype=\w+ is not supported"
        r"|Only f32/f64 are supported|Invalid type for triangular solve"
        r"|(Differentiation|Transpose) rule .*for '\w+' not implemented"
        r"|scatter_mul gradients are only implemented if|Derivatives of non-symmetric eigenvectors"
        r"|JVP not implemented for full matrices|Unimplemented case of QR decomposition derivative"
        r"|can't apply forward-mode autodiff \(jvp\) to a custom_vjp function"
    )
    no_rule = re.compile(
        r"Linearization failed to produce known values|shape polymorphism for Pallas"
        r"|can't apply forward-mode autodiff \(jvp\) to a custom_vjp function"
        r"|Pallas cannot differentiate|callbacks do not support JVP"
        r"|FFI call to .* cannot be differentiated"
        r"|Reverse-mode differentiation does not work for lax.while_loop"
        r"|vmap is only supported for the \w+ primitive when vmap_method"
    )
    vjp_source = _PRIMITIVES["vjp"]
    has_weak_types = True
    environment = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    without_gpus = {"JAX_PLATFORMS": "cpu"}

    def forward(self, site: CallSite) -> EntryPoint:
        if site.staging.told:
            run = f"jax.jit(lambda {site.inputs}: exported().call({site.inputs}))"
            return EntryPoint(run, _exported(site))
        return _in_mode("call", site.mode, site.staging.mapped)

    def differentiate(self, site: CallSite) -> EntryPoint:
        before, call = (_exported(site), "exported().call") if site.staging.told else ([], "call")
        derivative = self.derivative(site, _PRIMITIVES, call)
        return _in_mode("derivative", site.mode, site.mapped).after(*before, *derivative)

    def trace(self, site: CallSite) -> EntryPoint:
        function, definitions = self.differentiate(site) if site.staging.wrt else self.forward(site)
        run = defined_run(
            site.parameters,
            f"traced = jax.make_jaxpr({function})({', '.join(site.parameters)})",
            'steps = re.findall(r" = (\\w+)", str(traced))',
            returns="dict(steps=steps, parts=len(traced.eqns))",
        )
        return run.after(*definitions)

    def infer(self, site: CallSite) -> EntryPoint:
        shape = "list(result.shape)"
        if symbols := _symbols(site):
            names = "".join(f"{name}={size}, " for name, size in symbols.items())
            names += "mod=int.__mod__, floordiv=int.__floordiv__"
            # JAX prints a power with ^.
            shape = f'[eval(str(size).replace("^", "**"), dict({names})) for size in result.shape]'
        claim = f"dict(dtype=result.dtype.name, shape={shape})"
        run = defined_run(site.names, "result = jax.eval_shape(call, *specs)", returns=claim)
        return run.after(_specs(site))

    def setup(self, site: CallSite, body: str) -> list[str]:
        lines = [f'jax.config.update("jax_enable_x64", {site.has_64_bits})']
        if is_gpu(site.device):
            precision = "tensorfloat32" if site.tf32 else "highest"
            lines.append(f'jax.config.update("jax_default_matmul_precision", "{precision}")')
        return lines

    def type_source(self, dtype: str) -> str:
        return _type(dtype)

    def placement(self, device: str) -> str:
        return f"jax.default_device({_device(device)})"

    def tensor_source(self, elements: str, shape: tuple[int, ...], dtype: str, device: str) -> str:
        spelled = "jnp.bfloat16" if dtype == "bfloat16" else f'"{dtype}"'
        return f"jnp.asarray({array_source(elements, shape, spelled)})"

    def numpy_source(self, tensor: str, dtype: str) -> str:
        return without_bfloat16(f"np.asarray({tensor})", dtype)

    def on_device_source(self, tensor: str, device: str) -> str:
        return f"{tensor}.devices() == {{{_device(device)}}}"
