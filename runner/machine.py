"""What a report says of the machine, since some defects depend on the processor or on flags."""

import os
import platform
import re
from pathlib import Path

import numpy as np

from ..reports.record import Machine

_STEERING = re.compile("(XLA|JAX|TF|TORCH[A-Z]*|PYTORCH|ATEN|ONEDNN|DNNL|MKL|OMP|OPENBLAS|CUDA)_")
# Reports get published.
_PRIVATE = re.compile("TOKEN|KEY|SECRET|PASS|CREDENTIAL|AUTH|^TF_VAR_|^TF_CONFIG$")


def describe_machine() -> Machine:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    simd = np.show_config("dicts")["SIMD Extensions"]
    return Machine(
        processor=model[1] if model else platform.machine(),
        features=[*simd.get("baseline", ()), *simd.get("found", ())],
        system=f"{platform.system()} {platform.machine()}",
        python=platform.python_version(),
        numpy=np.__version__,
        flags={
            name: value
            for name, value in sorted(os.environ.items())
            if _STEERING.match(name) and not _PRIVATE.search(name)
        },
    )
