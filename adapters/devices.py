"""The names of devices, on both sides of the wire: "cpu", "gpu", and "gpu:1" for the second."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Sequence


def device_name(kind: str, index: int) -> str:
    return f"{kind}:{index}" if index else kind


def split_device(device: str) -> tuple[str, int]:
    kind, _, index = device.partition(":")
    return kind, int(index or 0)


def is_gpu(device: str) -> bool:
    return device.startswith("gpu")


def require_device(device: str, present: Sequence[str], for_gpu: str) -> None:
    if device not in present:
        advice = f"; a GPU needs its driver and {for_gpu}" if is_gpu(device) else ""
        raise LookupError(f"there is no device {device}, only {', '.join(present)}{advice}")


def driver_version() -> str:
    query = ["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"]
    answer = shutil.which(query[0]) and subprocess.run(query, capture_output=True, text=True)
    return answer.stdout.partition("\n")[0] if answer and not answer.returncode else "unknown"
