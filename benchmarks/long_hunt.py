"""Runs `opconform hunt` with these arguments, and gives its memory in each third of its life."""

import contextlib
import statistics
import sys
import time

import psutil


def _sizes(command: psutil.Process) -> tuple[float, float, float]:
    """In MB: all its processes, the command alone, and the largest of the others."""
    sizes = {}
    for process in command, *command.children(recursive=True):
        with contextlib.suppress(psutil.Error):
            sizes[process.pid] = process.memory_info().rss / 2**20
    return sum(sizes.values()), sizes.pop(command.pid, 0), max(sizes.values(), default=0)


def main() -> None:
    began, samples = time.monotonic(), []
    command = psutil.Popen([sys.executable, "-m", "opconform", "hunt", *sys.argv[1:]])
    while command.poll() is None:
        samples.append(_sizes(command))
        time.sleep(1)
    print(f"Exit status {command.returncode} after {time.monotonic() - began:.0f} s")
    print(f"{'Resident MB, mean / peak':26}{'all':>14}{'command':>14}{'largest other':>14}")
    for third in range(3):
        own = samples[third * len(samples) // 3 : (third + 1) * len(samples) // 3]
        cells = (f"{statistics.mean(x):.0f} / {max(x):.0f}" for x in zip(*own, strict=True))
        print(f"{f'Third {third + 1}':26}{''.join(f'{cell:>14}' for cell in cells)}")


if __name__ == "__main__":
    main()
