"""Times `check` on one kernel at a time, and `assert_conforms` on about 10,000 elements."""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

_KERNELS = Path(__file__).absolute().parent / "kernels"
_APIS = ["layer_norm.right.merged", "cross_entropy.right.fused", "causal_attention.right.flash"]
_ASSERTING = """
import sys, time, torch, products, rows
from kernel_set import ENTRIES, USUAL
(entry,) = [x for x in ENTRIES if x.api == sys.argv[1]]
inputs = [x.bfloat16() if x.is_floating_point() else x for x in USUAL[entry.spec].inputs()]
for which in "first", "again":
    began = time.process_time()
    from opconform import assert_conforms
    assert_conforms(entry.function, entry.spec, *inputs, **USUAL[entry.spec].attributes)
    print(f"{time.process_time() - began:.1f} s {which},", end=" ")
print(f"on {sum(x.numel() for x in inputs):,} elements")
"""


def check(api: str, target: str) -> str:
    """Workers are killed and not waited for, so each process's time is sampled."""
    seconds: dict[int, float] = {}
    with tempfile.TemporaryDirectory() as out:
        words = ["-m", "opconform", "check", "--api", api, "--target", target, "--out", out]
        quiet = subprocess.DEVNULL
        run = psutil.Popen([sys.executable, *words], cwd=_KERNELS, stdout=quiet, stderr=quiet)
        while run.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                for process in run, *run.children(recursive=True):
                    seconds[process.pid] = sum(process.cpu_times()[:2])
            time.sleep(0.05)
    return f"{sum(seconds.values()):.1f} s (exit {run.returncode})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apis", nargs="*", default=_APIS)
    for api in parser.parse_args().apis:
        command = [sys.executable, "-c", _ASSERTING, api]
        asserting = subprocess.check_output(command, cwd=_KERNELS, text=True).strip()
        print(f"{api}, in processor seconds")
        print(f"  check, eager          {check(api, 'torch:eager')}")
        print(f"  check, eager and aot  {check(api, 'torch')}")
        print(f"  assert_conforms       {asserting}", flush=True)


if __name__ == "__main__":
    main()
