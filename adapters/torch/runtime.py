"""PyTorch inside a worker."""

from __future__ import annotations

import gc
import sys
from functools import cache
from types import ModuleType
from typing import Any

import torch
from torch.autograd import forward_ad

from ..declarations import NO_DERIVATIVE
from ..devices import device_name, is_gpu, require_device, split_device
from ..workers.wire import Raw


def start(device: str) -> dict[str, Any]:
    devices = ["cpu", *(device_name("gpu", index) for index in range(torch.cuda.device_count()))]
    require_device(device, devices, "a CUDA build of PyTorch, from pytorch.org")
    lacks = [name for name in ("uint16", "uint32", "uint64") if not hasattr(torch, name)]
    return {"version": str(torch.__version__), "devices": devices, "lacks": lacks}


def describe(device: str) -> tuple[str, str]:
    return torch.cuda.get_device_name(split_device(device)[1]), str(torch.version.cuda)


def tensor(raw: Raw, device: str) -> Any:
    # A clone, so that the storage is PyTorch's own and can be resized like any other.
    x = torch.from_numpy(raw.data).clone(memory_format=torch.contiguous_format)
    x = x.view(torch.bfloat16) if raw.dtype == "bfloat16" else x
    return x if device == "cpu" else x.to(device.replace("gpu", "cuda"))


def type_name(tensor: Any) -> str:
    return _type_name(tensor.dtype)


@cache
def _type_name(dtype: Any) -> str:
    return str(dtype).removeprefix("torch.")


def wait(results: Any, device: str) -> None:
    if is_gpu(device):
        torch.cuda.synchronize(device.replace("gpu", "cuda"))


def raw(tensor: Any) -> Raw:
    # A derivative that is known to be zero may have no storage, which a clone gives it.
    x, dtype = tensor.clone() if tensor._is_zerotensor() else tensor, type_name(tensor)
    return Raw(dtype, (x.view(torch.int16) if dtype == "bfloat16" else x).numpy(force=True))


def device_of(tensor: Any) -> str | None:
    if not isinstance(tensor, torch.Tensor) or tensor.layout != torch.strided:
        return None
    return _name(tensor.device)


@cache
def _name(device: Any) -> str:
    return device_name(device.type.replace("cuda", "gpu"), device.index or 0)


def _traced() -> list[Any]:
    """Weak references to the code that Dynamo has traced since its last reset."""
    converter = sys.modules.get("torch._dynamo.convert_frame")
    return [] if converter is None else list(converter.input_codes.seen)


def compilations(program: ModuleType) -> int:
    own = [getattr(vars(program).get(name), "__code__", None) for name in ("call", "derivative")]
    return sum(code() is mine for code in _traced() for mine in own if mine)


def forget() -> None:
    if guards := sys.modules.get("torch._dynamo.guards"):
        # It only times the guards for a log, but first flushes the processor's caches.
        vars(guards)["profile_guard_manager"] = lambda *arguments: 0.0
    if _traced():
        sys.modules["torch._dynamo"].reset()


def is_spoilt() -> bool:
    """A compile that raises may leave a dual level open, or autograd switched off for good."""
    if not _traced():
        return False
    forget()
    # The dispatcher's guards put back a stale state only when they are freed.
    gc.collect()
    try:
        with forward_ad.dual_level():
            return not _has_tangent(-_dual(torch.ones(1)))
    except RuntimeError:
        return True


def require_derivative(call: Any, inputs: list[Any], wrt: tuple[int, ...], kind: str) -> None:
    """Raises where `call` has no rule for this kind of derivative, and PyTorch would give zeros."""
    if "forward" in kind:
        with forward_ad.dual_level(), _ForwardRules():
            result = call(*(_dual(x) if i in wrt else x for i, x in enumerate(inputs)))
            if not _has_tangent(result):
                raise NotImplementedError(NO_DERIVATIVE)
    if "reverse" not in kind:
        return
    leaves = [inputs[i].requires_grad_() for i in wrt]
    found = call(*inputs)
    results = [
        x for x in (found if isinstance(found, (list, tuple)) else [found]) if x.requires_grad
    ]
    if not results:
        raise NotImplementedError(NO_DERIVATIVE)
    if kind != "reverse":
        cotangents = [torch.ones_like(x, requires_grad=True) for x in results]
        found = torch.autograd.grad(
            results, leaves, cotangents, create_graph=True, allow_unused=True
        )
        totals = [x.abs().sum() for x in found if x is not None]
        # A backward pass that autograd cannot follow, as one in Triton, forgets its cotangent.
        if not totals or not all(_depends_on(total, cotangents) for total in totals):
            raise NotImplementedError(NO_DERIVATIVE)
        if kind == "reverse-over-reverse":
            # Unlike `grad`, this also visits the node that @once_differentiable leaves behind.
            torch.stack(totals).sum().backward()


def _depends_on(total: Any, leaves: list[Any]) -> bool:
    if not total.requires_grad:
        return False
    found = torch.autograd.grad(total, leaves, retain_graph=True, allow_unused=True)
    return any(x is not None for x in found)


def _dual(x: Any) -> Any:
    return forward_ad.make_dual(x, torch.ones_like(x))


def _has_tangent(values: Any) -> bool:
    if isinstance(values, (list, tuple)):
        return any(map(_has_tangent, values))
    return torch.is_tensor(values) and forward_ad.unpack_dual(values).tangent is not None


class _ForwardRules(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """Raises at an op from outside ATen that takes a tangent and gives none."""

    def __torch_function__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = op(*args, **(kwargs or {}))
        is_op = isinstance(op, (torch._ops.OpOverload, torch._ops.OpOverloadPacket))
        if is_op and not str(op).startswith("aten."):
            takes_tangent = _has_tangent([*args, *(kwargs or {}).values()])
            if takes_tangent and not _has_tangent(result):
                raise NotImplementedError(f"{op} has no rule for forward derivatives")
        return result
