"""The scripts that run a PyTorch call in each mode."""

import re
from dataclasses import replace

from ..backend import EAGER, Backend, Inference, Mode, Sharing, Stage, spelled_vocabulary
from ..binding import Binding, CallSite, Form
from ..declarations import NO_DERIVATIVE
from ..devices import is_gpu
from ..script import EntryPoint, defined_run
from . import views
from .bindings import BINDINGS, GAPS
from .triton_interpreter import LACKS, WRONG_BFLOAT16

_COMPILERS = {"aot": "aot_eager", "inductor": "inductor"}
# Where users' code would fall back to eager. An exception raised while tracing is a refusal.
_GRAPH_BREAK = re.compile(r"^Unsupported: (?!Observed exception)")
_RAISED_IN_TRACING = re.compile(r"^Unsupported: Observed exception")
_NO_META = re.compile(r"there was no fake impl or Meta kernel|^UnsupportedOperatorException")
_NO_BATCHING = re.compile("Batching rule not implemented for|do not support batching operators")

_FUNCTIONAL = {
    "jvp": """\
def jvp(function, arguments, tangents):
    return torch.func.jvp(function, tuple(arguments), tuple(tangents))[1]""",
    "vjp": """\
def vjp(function, arguments, cotangents):
    return list(torch.func.vjp(function, *arguments)[1](cotangents))""",
}

_DUAL_JVP = """\
def jvp(function, arguments, tangents):
    with forward_ad.dual_level():
        results = function(*map(forward_ad.make_dual, arguments, tangents))
        duals = map(forward_ad.unpack_dual, results)
        return [torch.zeros_like(x) if tangent is None else tangent for x, tangent in duals]"""

_AUTOGRAD_VJP = """\
def vjp(function, arguments, cotangents):
    leaves = [x.requires_grad_() for x in arguments]
    pairs = [pair for pair in zip(function(*leaves), cotangents) if pair[0].requires_grad]
    found = [None] * len(leaves)
    if pairs:
        results, weights = zip(*pairs)
        found = torch.autograd.grad(results, leaves, weights, allow_unused=True{options})
    return [torch.zeros_like(x) if g is None else g for x, g in zip(leaves, found)]"""

_SHARES_MEMORY = """\
def shares_memory(result, buffers):
    own = result.untyped_storage().data_ptr()
    found = [x.untyped_storage().data_ptr() == own for x in buffers]
    return torch.tensor(found, device=result.device)"""


def _stage(name: str, compiler: str, options: str = "") -> Stage:
    return Stage(name, f'torch.compile({{}}, backend="{compiler}", fullgraph=True{options})')


_UP_TO_AOT = (EAGER, _stage("Dynamo", "eager"), _stage("AOTAutograd", "aot_eager"))
_UP_TO_INDUCTOR = (
    *_UP_TO_AOT,
    _stage("Inductor's decompositions", "aot_eager_decomp_partition"),
    # Each op of the rewritten graph then runs as in eager mode, so no C++ is compiled.
    _stage("Inductor's graph passes", "inductor", ", options=dict(fallback_by_default=True)"),
    _stage("Inductor", "inductor"),
)


_AOT = Mode(
    compiled=True,
    declines=_GRAPH_BREAK,
    inference=Inference("all", _NO_META, "with fake tensors"),
    falls_back=_RAISED_IN_TRACING,
    stages=_UP_TO_AOT,
    reuses_code=True,
)
_INDUCTOR = replace(
    _AOT, packs=True, stages=_UP_TO_INDUCTOR, preimports=(f"{__package__}.inductor_start",)
)


def _autograd(kind: str) -> dict[str, str]:
    options = ", create_graph=True" if kind == "reverse-over-reverse" else ""
    return {"jvp": _DUAL_JVP, "vjp": _AUTOGRAD_VJP.format(options=options)}


def _device(device: str) -> str:
    return device.replace("gpu", "cuda")


def _compiled(site: CallSite, function: str = "call") -> str:
    # Without fullgraph, whatever cannot be traced would run eagerly without a word.
    options = f'backend="{_COMPILERS[site.mode]}", fullgraph=True'
    return f"torch.compile({function}, {options}, dynamic={bool(site.staging.told)})"


class Torch(Backend):
    name = "torch"
    modes = {
        "eager": Mode(
            inference=Inference("nothing", _NO_META, "on the meta device"), stages=(EAGER,)
        ),
        "aot": _AOT,
        "inductor": _INDUCTOR,
        "vmap": Mode(declines=_NO_BATCHING),
    }
    memory = "strided"
    view_source = "{buffer}.as_strided({shape}, {strides}, {offset})"
    quick_mode = "aot"
    runtime = f"{__package__}.runtime"
    bindings = BINDINGS
    vocabulary = spelled_vocabulary(
        adjoint="x.mH",
        conj="x.conj()",
        real="x.real",
        tril="x.tril()",
        triu="x.triu()",
        cast="x.to(like.dtype)",
    )
    gaps = GAPS
    imports = {
        "torch": "import torch",
        "F": "import torch.nn.functional as F",
        "forward_ad": "from torch.autograd import forward_ad",
        "make_fx": "from torch.fx.experimental.proxy_tensor import make_fx",
        "select_decomp_table": "from torch._inductor.decomposition import select_decomp_table",
    }
    no_kernel = re.compile(
        r"\"[\w <>]+\" not implemented for '\w+'"
        r"|derivative for '?[\w:. ]+'? is not implemented"
        r"|Trying to use forward AD with [\w:.]+ that does not support it"
        r"|does not support automatic differentiation for outputs with complex dtype"
        r"|You must implement the jvp function for custom autograd.Function"
        r"|autograd.Function with functorch transforms .* must override the setup_context"
    )
    no_rule = re.compile(
        r"no autograd formula was registered|There was no fake impl registered"
        r"|must implement (the jvp function|either the backward or vjp method)"
        r"|must override the setup_context|does not have vmap support"
        r"|marked with @once_differentiable|has no rule for forward derivatives"
        f"|{NO_DERIVATIVE}|{WRONG_BFLOAT16}|{LACKS}"
    )
    declines_program = re.compile(
        r"has been modified by an inplace operation|is a view and (is being|its base)"
        r"|output of a function that returns multiple views|derivative for .* is not implemented"
        r"|a leaf Variable that requires grad is being used in an in-place"
        r"|Could not (guard on|extract specialized integer from) data-dependent"
        r"|non-broadcasting semantics require u\d|as_strided\(\) is non-compositional"
        r"|functionalization encountered a tensor being mutated that has internal overlap"
    )
    vjp_source = _autograd("reverse")["vjp"]
    compiles_backward = reads_sizes = True
    shares_memory_source = _SHARES_MEMORY
    # Compiled C++ stays cached, since its key is the generated code.
    no_caches = {"TORCHINDUCTOR_FX_GRAPH_CACHE": "0", "TORCHINDUCTOR_AUTOGRAD_CACHE": "0"}
    # Workers already run side by side, and a pool of compilers would outlive a killed one.
    environment = {"TORCHINDUCTOR_COMPILE_THREADS": "1"}
    preimports = ("torch._dynamo", "torch._dynamo.backends.common")

    def forward(self, site: CallSite) -> EntryPoint:
        if site.mode == "vmap":
            return EntryPoint(f"torch.vmap(call, in_dims={site.staging.mapped})")
        return EntryPoint(_compiled(site) if site.mode in _COMPILERS else "call")

    def differentiate(self, site: CallSite) -> EntryPoint:
        kind = site.staging.derivative
        if site.mode == "vmap":
            run = f"torch.vmap(derivative, in_dims={site.mapped})"
            return EntryPoint(run, self.derivative(site, _FUNCTIONAL))
        if site.mode == "eager":
            # torch.autograd has only one level of forward mode.
            primitives = _FUNCTIONAL if kind == "forward-over-forward" else _autograd(kind)
            return EntryPoint("derivative", self.derivative(site, primitives))
        if kind == "reverse":
            derivative = self.derivative(site, _autograd(kind), "compiled")
            return EntryPoint("derivative", [f"compiled = {_compiled(site)}", *derivative])
        # A compiled function has only its backward pass, so the others are compiled whole.
        return EntryPoint(_compiled(site, "derivative"), self.derivative(site, _FUNCTIONAL))

    def sharing(self, binding: Binding, form: Form) -> Sharing:
        return views.sharing(binding, form)

    def copy_source(self, tensor: str) -> str:
        """Autograd refuses to overwrite a leaf."""
        return f"{tensor}.clone()"

    def trace(self, site: CallSite) -> EntryPoint:
        # Decompositions take no `out`, which Inductor has made functional by then.
        function = "derivative" if site.staging.wrt else "torch.func.functionalize(call)"
        tracer = f'make_fx({function}, select_decomp_table(), tracing_mode="fake")'
        run = defined_run(
            site.parameters,
            f"nodes = {tracer}({', '.join(site.parameters)}).graph.nodes",
            'steps = [str(node.target) for node in nodes if node.op == "call_function"]',
            returns="dict(steps=steps, parts=0)",
        )
        return run.after(*self.derivative(site, _FUNCTIONAL)) if site.staging.wrt else run

    def infer(self, site: CallSite) -> EntryPoint:
        if site.mode == "eager":
            result = f"""call({", ".join(f'{name}.to("meta")' for name in site.names)})"""
        else:
            tracing = "symbolic" if site.staging.told else "fake"
            traced = f'make_fx(call, tracing_mode="{tracing}")({site.inputs})'
            result = f'list({traced}.graph.nodes)[-1].all_input_nodes[0].meta["val"]'
        return defined_run(
            site.names,
            f"result = {result}",
            'dtype = str(result.dtype).removeprefix("torch.")',
            returns="dict(dtype=dtype, shape=[int(size) for size in result.shape])",
        )

    def setup(self, site: CallSite, body: str) -> list[str]:
        device = "meta" if site.staging.inferring and site.mode == "eager" else site.device
        lines = [f'device = "{_device(device)}"'] if "=device" in body else []
        if is_gpu(device):
            allow = "torch.backends.cuda.matmul.allow"
            lines.append(f"{allow}_tf32 = {site.tf32}")
            # Convolutions have a setting of their own, which is on by default.
            lines.append(f"torch.backends.cudnn.allow_tf32 = {site.tf32}")
            # By default cuBLAS may accumulate half precision as it is.
            lines += [f"{allow}_{x}_reduced_precision_reduction = False" for x in ("fp16", "bf16")]
        return lines

    def type_source(self, dtype: str) -> str:
        return f"torch.{dtype}"

    def tensor_source(self, elements: str, shape: tuple[int, ...], dtype: str, device: str) -> str:
        options = f"dtype=torch.{dtype}"
        if device != "cpu":
            options += f', device="{_device(device)}"'
        if 0 in shape:
            return f"torch.zeros({shape}, {options})"
        return f"torch.tensor({elements}, {options})"

    def numpy_source(self, tensor: str, dtype: str) -> str:
        widened = f"{tensor}.float()" if dtype == "bfloat16" else tensor
        return f"{widened}.numpy(force=True)"

    def on_device_source(self, tensor: str, device: str) -> str:
        return f'{tensor}.device == torch.empty(0, device="{_device(device)}").device'
