"""Times `hunt` beside a plain Hypothesis loop, on `diagonal`, on one core, start-up included.

With --scaling it times `hunt --jobs 2` on two cores beside `--jobs 1` on one. Every run has empty
disk caches. Needs Linux.
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

APIS = {
    "torch": "torch.diagonal",
    "jax": "jax.numpy.diagonal",
    "tensorflow": "tf.experimental.numpy.diagonal",
}
TARGETS = ("torch:eager", "jax:jit", "tensorflow:eager", "tensorflow:xla")


class Rates(NamedTuple):
    """For each second of the command's life."""

    compared: float
    structures: float
    harness_share: float = 0


def _run(command: Sequence[str], folder: str, cores: int) -> tuple[float, float]:
    """Gives the seconds that it took, and the processor seconds outside the workers."""
    began, spent = time.monotonic(), {}
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with open(f"{folder}/output", "w") as output, open(f"{folder}/log", "w") as log:
        process = psutil.Popen(
            command,
            cwd=folder,
            stdout=output,
            stderr=log,
            env=os.environ | {"TORCHINDUCTOR_CACHE_DIR": folder},
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                # Its children generate and judge, and theirs run the frameworks.
                for own in process, *process.children():
                    spent[own.pid] = sum(own.cpu_times()[:2])
            time.sleep(0.2)
    if process.returncode not in (0, 1):
        raise subprocess.SubprocessError(Path(folder, "log").read_text())
    return time.monotonic() - began, sum(spent.values())


def plain(target: str, prop: str, seconds: int) -> Rates:
    script = str(Path(__file__).absolute().with_name("plain_loop.py"))
    with tempfile.TemporaryDirectory() as folder:
        took, _ = _run([sys.executable, script, target, prop, str(seconds)], folder, 1)
        compared, structures = json.loads(Path(folder, "output").read_text())
    return Rates(compared / took, structures / took)


def hunt(target: str, prop: str, seconds: int, jobs: int = 1) -> Rates:
    selection = ["--target", target, "--api", APIS[target.split(":")[0]], "--property", prop]
    options = ["--time", f"{seconds}s", "--jobs", str(jobs), "--seed", "1", "--baseline", "builtin"]
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "opconform", "hunt", *selection, *options]
        took, own = _run(command, folder, jobs)
        results = json.loads(Path(folder, "opconform-out/report.json").read_text())["results"]
    compared, structures = (sum(r[name] for r in results) for name in ("compared", "structures"))
    return Rates(compared / took, structures / took, own / took / jobs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=TARGETS)
    parser.add_argument("--property", choices=["values", "gradients"], action="append")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--scaling", action="store_true")
    given = parser.parse_args()
    one, other = ("1 job", "2 jobs") if given.scaling else ("plain", "hunt")
    print(f"{'For each second':28}{'comparisons':>25}{'distinct structures':>25}")
    print(f"{'':28}{f'{one:>9}{other:>9}  ratio' * 2}  harness's share of the CPU")
    for prop in given.property or ["values", "gradients"]:
        for target in given.targets:
            base = (hunt if given.scaling else plain)(target, prop, given.seconds)
            ours = hunt(target, prop, given.seconds, 2 if given.scaling else 1)
            cells = (f"{a:9.1f}{b:9.1f}{b / a:7.2f}" for a, b in zip(base[:2], ours, strict=False))
            print(f"{target:18}{prop:10}{''.join(cells)}  {ours.harness_share:.0%}", flush=True)


if __name__ == "__main__":
    main()
