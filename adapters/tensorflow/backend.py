"""The programs that run a TensorFlow call in each mode."""

import re
from collections.abc import Sequence

from ..backend import Backend, MappedAxes, Mode, array_source
from ..devices import split_device
from .bindings import BINDINGS


def _run(function: str, mode: str, names: Sequence[str], mapped: MappedAxes) -> str:
    if mode == "vmap":
        inputs = ", ".join(names)
        lanes = [name for name, axis in zip(names, mapped, strict=True) if axis is not None]
        arguments = ", ".join(f"lane[{lanes.index(n)}]" if n in lanes else n for n in names)
        return (
            f"def run({inputs}):\n"
            f"    return tf.vectorized_map(lambda lane: {function}({arguments}), "
            f"[{', '.join(lanes)}])"
        )
    if mode == "eager":
        return f"run = {function}"
    return f"run = tf.function({function}, autograph=False{', jit_compile=True' * (mode == 'xla')})"


def _device(device: str) -> str:
    return "{}:{}".format(*split_device(device.upper()))


class TensorFlow(Backend):
    name = "tensorflow"
    title = "TensorFlow"
    modes = {
        "eager": Mode(4, 8),
        "graph": Mode(20, 35, compiled=True),
        "xla": Mode(60, 90, compiled=True, partial=True),
        "vmap": Mode(90, 150),
    }
    quick_mode = "xla"
    mappable_axes = (0,)
    bindings = BINDINGS
    imports = {
        "tf": "import tensorflow as tf",
        "xla": "from tensorflow.compiler.tf2xla.python import xla",
        "xla_data_pb2": "from tensorflow.compiler.xla import xla_data_pb2",
    }
    type_prefix = "tf."
    no_kernel = re.compile(
        r"Could not find device for node"
        r"|No OpKernel was registered to support Op"
        r"|No registered '\w+' OpKernel for"
        r"|Value for attr '\w+' of \w+ is not in the list of allowed values"
        r"|has DataType \w+ not in list of allowed values"
        r"|Could not satisfy (explicit )?device specification"
        r"|gradient registry has no entry for|No gradient defined for operation"
    )
    environment = {"TF_CPP_MIN_LOG_LEVEL": "2", "TF_FORCE_GPU_ALLOW_GROWTH": "true"}

    def forward(self, mode: str, names: Sequence[str], mapped: MappedAxes) -> str:
        return _run("call", mode, names, mapped)

    def reverse(
        self, mode: str, names: Sequence[str], mapped: MappedAxes, wrt: Sequence[str]
    ) -> str:
        inputs, varied = ", ".join(names), ", ".join(wrt)
        return (
            f"def gradients({inputs}, cotangent):\n"
            f"    with tf.GradientTape() as tape:\n"
            f"        tape.watch([{varied}])\n"
            f"        result = call({inputs})\n"
            f'    found = tape.gradient(result, [{varied}], cotangent, "zero")\n'
            f"    return [tf.convert_to_tensor(gradient) for gradient in found]\n\n\n"
            f"{_run('gradients', mode, [*names, 'cotangent'], (*mapped, 0))}"
        )

    def setup(self, device: str, body: str) -> list[str]:
        if not device.startswith("gpu"):
            return []
        return [
            "tf.config.set_soft_device_placement(False)",
            "tf.config.experimental.enable_tensor_float_32_execution(False)",
        ]

    def placement(self, device: str) -> str:
        return f'tf.device("{_device(device)}")'

    def tensor_source(self, elements: str, shape: tuple[int, ...], dtype: str, device: str) -> str:
        spelled = "tf.bfloat16.as_numpy_dtype" if dtype == "bfloat16" else f'"{dtype}"'
        constant = f"tf.constant({array_source(elements, shape, spelled)})"
        return constant if device == "cpu" else f"tf.identity({constant})"

    def numpy_source(self, tensor: str, dtype: str) -> str:
        return f"np.asarray({tensor})" + '.astype("float32")' * (dtype == "bfloat16")

    def on_device_source(self, tensor: str, device: str) -> str:
        return f'{tensor}.device.endswith("{_device(device)}")'
