"""TensorFlow inside a worker."""

from __future__ import annotations

from functools import cache
from types import ModuleType
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.eager import forwardprop

from ..declarations import NO_DERIVATIVE
from ..devices import device_name, is_gpu, require_device, split_device
from ..workers.wire import Raw, to_raw


@cache
def _name(specification: str) -> str:
    device = tf.DeviceSpec.from_string(specification)
    return device_name(device.device_type.lower(), device.device_index)


def start(device: str) -> dict[str, Any]:
    devices = [_name(logical.name) for logical in tf.config.list_logical_devices()]
    require_device(device, devices, "pip install 'tensorflow[and-cuda]'")
    return {"version": tf.__version__, "devices": devices}


def describe(device: str) -> tuple[str, str]:
    kind, index = split_device(device)
    cards = tf.config.get_visible_devices(kind.upper())
    # One card may be split into several logical devices.
    details = tf.config.experimental.get_device_details(cards[min(index, len(cards) - 1)])
    cuda = tf.sysconfig.get_build_info().get("cuda_version", "unknown")
    return details.get("device_name", "unknown"), str(cuda)


def tensor(raw: Raw, device: str) -> Any:
    data = raw.data.view(tf.bfloat16.as_numpy_dtype) if raw.dtype == "bfloat16" else raw.data
    # A constant is born on the first CPU, whatever the scope says.
    x = tf.constant(data)
    if device == "cpu":
        return x
    with tf.device(device.upper() if ":" in device else f"{device.upper()}:0"):
        return tf.identity(x)


def type_name(tensor: Any) -> str:
    return str(tensor.dtype.name)


def wait(results: Any, device: str) -> None:
    if is_gpu(device):
        tf.test.experimental.sync_devices()


def raw(tensor: Any) -> Raw:
    # np.asarray alone fails on a bfloat16 scalar.
    return to_raw(np.asarray(tensor.numpy() if tf.is_tensor(tensor) else tensor))


def device_of(tensor: Any) -> str | None:
    if not isinstance(tensor, tf.Tensor):
        return "cpu" if isinstance(tensor, (np.ndarray, np.generic)) else None
    return _name(tensor.device)


def compilations(program: ModuleType) -> int:
    return int(getattr(program, "compiled", program.run).experimental_get_tracing_count())


def is_spoilt() -> bool:
    return False


def forget() -> None:
    """TensorFlow frees nothing that it compiles, so its workers are replaced as they grow."""
    # After 32 traces of an op, forward mode hides its sizes. A case would then depend on those
    # before it, and its repro script would take another path.
    forwardprop._TRACE_COUNT.clear()


def require_derivative(call: Any, inputs: list[Any], wrt: tuple[int, ...], kind: str) -> None:
    """Raises where `call` leaves TensorFlow, which would then give zeros."""
    varied = [inputs[i] for i in wrt]
    with tf.GradientTape() as tape:
        tape.watch(varied)
        result = call(*inputs)
    if all(gradient is None for gradient in tape.gradient(result, varied)):
        raise NotImplementedError(NO_DERIVATIVE)
