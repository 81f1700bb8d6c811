"""Runs NNSmith and `hunt --programs` on Inductor for the same time, with one core each.

NNSmith needs its `pt2` backend, and should have cached its probes of element types.
Which reports are real defects is for a reader to say, so each one is listed.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path


def start_nnsmith(command: Path, seconds: int, seed: int, out: Path) -> subprocess.Popen[bytes]:
    options = {
        "model.type": "torch",
        "backend.type": "pt2",
        "fuzz.time": seconds,
        "fuzz.seed": seed,
        "fuzz.root": "nnsmith",
    }
    one_core = {"OMP_NUM_THREADS": "1", "TORCHINDUCTOR_COMPILE_THREADS": "1"}
    with open(out / "nnsmith.log", "w") as log:
        return subprocess.Popen(
            [command, *(f"{name}={value}" for name, value in options.items())],
            cwd=out,
            env=os.environ | one_core,
            stdout=log,
            stderr=log,
        )


def start_hunt(seconds: int, seed: int, out: Path) -> subprocess.Popen[bytes]:
    options = f"--programs --target torch:inductor --time {seconds}s --seed {seed} --jobs 1"
    with open(out / "opconform.log", "w") as log:
        words = ["-m", "opconform", "hunt", *options.split(), "--baseline", "none"]
        return subprocess.Popen([sys.executable, *words], cwd=out, stdout=log, stderr=log)


def show(name: str, status: int, programs: int, seconds: int, reports: list[str]) -> None:
    print(f"{name}: exit {status}, {programs} programs, {programs / seconds:.2f} a second")
    for report in reports:
        print(f"  {report}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nnsmith", type=Path, help="the path of an installed nnsmith.fuzz")
    parser.add_argument("out", type=Path, help="a new folder, for the reports of both")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    given.out.mkdir()
    theirs = start_nnsmith(given.nnsmith.absolute(), given.seconds, given.seed, given.out)
    ours = start_hunt(given.seconds, given.seed, given.out)
    their_status, our_status = theirs.wait(), ours.wait()

    # It logs this line for each program, and no total if a crash ends it.
    programs = (given.out / "nnsmith.log").read_text().count("Timing: ")
    folders = sorted(map(str, (given.out / "nnsmith").glob("bug-*")))
    show("NNSmith", their_status, programs, given.seconds, folders)

    report = json.loads((given.out / "opconform-out/report.json").read_text())
    programs = sum(result["structures"] for result in report["results"])
    keys = [f"{finding['defect']}  {finding['key']}" for finding in report["findings"]]
    show("opconform", our_status, programs, given.seconds, keys)
    screened = sum(result["screened"] for result in report["results"])
    print(f"  and {screened} more programs through Inductor's graph passes alone")


if __name__ == "__main__":
    main()
