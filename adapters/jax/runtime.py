"""JAX inside a worker."""

from __future__ import annotations

import itertools
import traceback
from functools import cache
from types import ModuleType
from typing import Any

import jax
import numpy as np

from ..devices import device_name, require_device
from ..workers.wire import Raw, dtype_name, to_raw

# JAX keeps about 1.5 MB for each shape that it compiles.
_PROGRAMS_KEPT = 150
_programs = itertools.count(1)


@cache
def _devices() -> dict[str, Any]:
    platforms = dict.fromkeys(["cpu", jax.default_backend()])
    return {
        device_name(platform, index): device
        for platform in platforms
        for index, device in enumerate(jax.devices(platform))
    }


def start(device: str) -> dict[str, Any]:
    require_device(device, list(_devices()), "pip install 'jax[cuda13]'")
    return {"version": jax.__version__, "devices": list(_devices())}


def describe(device: str) -> tuple[str, str]:
    found = _devices()[device]
    # It ends in a line such as "cuda 12090".
    return found.device_kind, found.client.platform_version.split()[-1]


def tensor(raw: Raw, device: str) -> Any:
    data = raw.data.view(jax.numpy.bfloat16) if raw.dtype == "bfloat16" else raw.data
    return jax.device_put(data, _devices()[device])


def type_name(tensor: Any) -> str:
    return dtype_name(tensor.dtype)


def wait(results: Any, device: str) -> None:
    jax.block_until_ready(results)


def raw(tensor: Any) -> Raw:
    return to_raw(np.asarray(tensor))


def device_of(tensor: Any) -> str | None:
    if not isinstance(tensor, jax.Array):
        return "cpu" if isinstance(tensor, (np.ndarray, np.generic)) else None
    own = tensor.devices()
    return ",".join(name for name, device in _devices().items() if device in own)


def compilations(program: ModuleType) -> int:
    compiled = getattr(program, "compiled", program.run)
    return 0 if jax.config.jax_disable_jit else int(compiled._cache_size())


def is_spoilt() -> bool:
    return False


def forget() -> None:
    if next(_programs) % _PROGRAMS_KEPT == 0:
        jax.clear_caches()


def require_derivative(call: Any, inputs: list[Any], wrt: tuple[int, ...], kind: str) -> None:
    """Raises where the derivative fails in Pallas, which has no one message for that."""

    def function(varied: list[Any]) -> Any:
        return call(*(varied[wrt.index(i)] if i in wrt else x for i, x in enumerate(inputs)))

    for mode in reversed(kind.split("-over-")):
        function = _differentiated(function, mode)
    filtering = jax.config.jax_traceback_filtering
    jax.config.update("jax_traceback_filtering", "off")
    try:
        jax.eval_shape(function, [inputs[i] for i in wrt])
    except Exception as error:
        names = [frame.name for frame in traceback.extract_tb(error.__traceback__)]
        if "_pallas_call_jvp_rule" in names:
            raise NotImplementedError("Pallas cannot differentiate this kernel") from error
        raise
    finally:
        jax.config.update("jax_traceback_filtering", filtering)


def _differentiated(function: Any, mode: str) -> Any:
    def derivative(varied: list[Any]) -> Any:
        if mode == "forward":
            return jax.jvp(function, (varied,), (varied,))[1]
        result, pull_back = jax.vjp(function, varied)
        return pull_back(result)

    return derivative
