"""The scripts that run a TensorFlow call in each mode."""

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
from ..declarations import NO_DERIVATIVE
from ..devices import is_gpu, split_device
from ..script import EntryPoint, defined_run
from .bindings import BINDINGS, GAPS

_NEEDS_STATIC_SIZES = re.compile(
    "not implemented with dynamic shapes|not been implemented for input with unknown"
    "|from a dynamic tensor is not yet supported"
)
_TRACING = Inference("anything", _NEEDS_STATIC_SIZES)
_NO_XLA_KERNEL = re.compile(
    r"No registered '\w+' OpKernel for '?XLA_\w+|Invalid type for triangular solve"
)
# A graph holds helpers, such as StringFormat, that have no kernel on a GPU.
_UNPLACEABLE = re.compile("Could not satisfy explicit device specification")

_PRIMITIVES = {
    "jvp": """\
def jvp(function, arguments, tangents):
    with tf.autodiff.ForwardAccumulator(arguments, tangents) as accumulator:
        results = function(*arguments)
    return [tf.convert_to_tensor(tangent) for tangent in accumulator.jvp(results, "zero")]""",
    "vjp": """\
def vjp(function, arguments, cotangents):
    with tf.GradientTape() as tape:
        tape.watch(arguments)
        results = function(*arguments)
    found = tape.gradient(results, arguments, cotangents, "zero")
    return [tf.convert_to_tensor(gradient) for gradient in found]""",
}

# A second call with other sizes is then traced without them.
_OPTIONS = "autograph=False, reduce_retracing=True"
_GRAPH = Stage("the graph", f"tf.function({{}}, {_OPTIONS})")
_XLA = Stage("XLA", f"tf.function({{}}, {_OPTIONS}, jit_compile=True)")


def _compiler(declines: re.Pattern[str], stages: tuple[Stage, ...], packs: bool) -> Mode:
    return Mode(True, declines, _TRACING, packs=packs, stages=stages, reuses_code=True)


def _specs(site: CallSite) -> list[str]:
    told = site.staging.told or site.shapes
    return [
        f"tf.TensorSpec({None if sizes is None else list(sizes)}, tf.{dtype})"
        for sizes, dtype in zip(told, site.dtypes, strict=True)
    ]


def _placed(function: str, site: CallSite) -> EntryPoint:
    if site.device == "cpu" or site.mode not in ("graph", "vmap"):
        return _in_mode(function, site)
    # An outer scope does not reach a graph's nodes, which could then run on the CPU unseen.
    return _in_mode("placed", site).after(
        f'def placed(*arguments):\n    with tf.device("{_device(site.device)}"):\n'
        f"        return {function}(*arguments)"
    )


def _in_mode(function: str, site: CallSite) -> EntryPoint:
    names = site.parameters
    if site.mode == "vmap":
        mapped = zip(names, site.mapped, strict=True)
        lanes = [name for name, axis in mapped if axis is not None]
        arguments = ", ".join(f"lane[{lanes.index(n)}]" if n in lanes else n for n in names)
        each = f"lambda lane: {function}({arguments})"
        return defined_run(names, returns=f"tf.vectorized_map({each}, [{', '.join(lanes)}])")
    if site.mode == "eager":
        return EntryPoint(function)
    options = "autograph=False, jit_compile=True" if site.mode == "xla" else "autograph=False"
    if not site.staging.told:
        return EntryPoint(f"tf.function({function}, {options})")
    specs = _specs(site)
    if site.staging.wrt:
        # Only a first reverse derivative is traced with unknown sizes, and this is its cotangent.
        unknown = [None] * len(site.result_shape or ())
        specs.append(f"tf.TensorSpec({unknown}, tf.{site.result_dtype})")
    return EntryPoint(
        f"tf.function({function}, specs, {options})", [f"specs = [{', '.join(specs)}]"]
    )


def _device(device: str) -> str:
    return "{}:{}".format(*split_device(device.upper()))


class TensorFlow(Backend):
    name = "tensorflow"
    modes = {
        "eager": Mode(stages=(EAGER,)),
        "graph": _compiler(_UNPLACEABLE, (EAGER, _GRAPH), packs=False),
        "xla": _compiler(_NO_XLA_KERNEL, (EAGER, _GRAPH, _XLA), packs=True),
        "vmap": Mode(declines=_UNPLACEABLE),
    }
    quick_mode = "xla"
    mappable_axes = (0,)
    runtime = f"{__package__}.runtime"
    bindings = BINDINGS
    vocabulary = spelled_vocabulary(
        adjoint="tf.linalg.adjoint(x)",
        conj="tf.math.conj(x)",
        real="tf.math.real(x)",
        tril="tf.linalg.band_part(x, -1, 0)",
        triu="tf.linalg.band_part(x, 0, -1)",
        cast="tf.cast(x, like.dtype)",
    )
    gaps = GAPS
    imports = {
        "tf": "import tensorflow as tf",
        "np": "import numpy as np",
        "xla": "from tensorflow.compiler.tf2xla.python import xla",
        "xla_data_pb2": "from tensorflow.compiler.xla import xla_data_pb2",
    }
    no_kernel = re.compile(
        r"Could not find device for node"
        r"|No OpKernel was registered to support Op"
        r"|No registered '\w+' OpKernel for"
        r"|Value for attr '\w+' of \w+ is not in the list of allowed values"
        r"|has DataType \w+ not in list of allowed values"
        r"|Expected numeric or variant tensor, got dtype tf.bool"
        r"|must have dtype in \[|does not support matrices of type"
        r"|Gradient not defined for|Grad not implemented when|gradient is not implemented for"
        r"|Could not satisfy (explicit )?device specification"
        r"|TileOp : The input data type is not supported"
        r"|gradient registry has no entry for|No gradient defined for operation"
        r"|No WhereOp available for"
    )
    lists_types = re.compile(r"(?i)must be one\s+of\s+the\s+following\s+types:([^.]*)")
    no_rule = re.compile(NO_DERIVATIVE)
    declines_program = re.compile(
        f"{_NEEDS_STATIC_SIZES.pattern}|must be a compile-time constant|array need to be known"
        "|Cannot infer argument `num`|not implemented dynamic sized slice"
        "|doesn't (yet support dynamic split|support split for the dynamic) dimension"
    )
    vjp_source = _PRIMITIVES["vjp"]
    without_gpus = {"CUDA_VISIBLE_DEVICES": ""}
    environment = {
        "TF_CPP_MIN_LOG_LEVEL": "2",
        "TF_FORCE_GPU_ALLOW_GROWTH": "true",
        "KERAS_BACKEND": "tensorflow",
    }

    def forward(self, site: CallSite) -> EntryPoint:
        return _placed("call", site)

    def differentiate(self, site: CallSite) -> EntryPoint:
        return _placed("derivative", site).after(*self.derivative(site, _PRIMITIVES))

    def trace(self, site: CallSite) -> EntryPoint:
        function, definitions = self.differentiate(site) if site.staging.wrt else self.forward(site)
        traced = f"tf.function({function}, autograph=False).get_concrete_function"
        run = defined_run(
            site.parameters,
            f"graph = {traced}({', '.join(site.parameters)}).graph.as_graph_def()",
            "bodies = [graph.node, *(called.node_def for called in graph.library.function)]",
            returns="dict(steps=[node.op for body in bodies for node in body], parts=0)",
        )
        return run.after(*definitions)

    def infer(self, site: CallSite) -> EntryPoint:
        run = defined_run(
            site.names,
            "traced = tf.function(call, autograph=False).get_concrete_function(*specs)",
            "result = traced.structured_outputs",
            "shape = None if result.shape.rank is None else result.shape.as_list()",
            returns="dict(dtype=result.dtype.name, shape=shape)",
        )
        return run.after(f"specs = [{', '.join(_specs(site))}]")

    def setup(self, site: CallSite, body: str) -> list[str]:
        if not is_gpu(site.device):
            return []
        return [
            "tf.config.set_soft_device_placement(False)",
            f"tf.config.experimental.enable_tensor_float_32_execution({site.tf32})",
        ]

    def placement(self, device: str) -> str:
        return f'tf.device("{_device(device)}")'

    def type_source(self, dtype: str) -> str:
        return f"tf.{dtype}"

    def tensor_source(self, elements: str, shape: tuple[int, ...], dtype: str, device: str) -> str:
        spelled = "tf.bfloat16.as_numpy_dtype" if dtype == "bfloat16" else f'"{dtype}"'
        constant = f"tf.constant({array_source(elements, shape, spelled)})"
        return constant if device == "cpu" else f"tf.identity({constant})"

    def numpy_source(self, tensor: str, dtype: str) -> str:
        return without_bfloat16(f"np.asarray({tensor}.numpy())", dtype)

    def on_device_source(self, tensor: str, device: str) -> str:
        return f'{tensor}.device.endswith("{_device(device)}")'
