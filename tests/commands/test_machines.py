"""One run on several machines: shards and `merge`, and a real Dask cluster on 127.0.0.1."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from conftest import BRIEF
from projects import wait_for

CHECK = (
    "check --target torch:eager --api torch.tril --api torch.triu --api torch.kron"
    " --property values --property memory --jobs 1"
)
KEY = "kron/torch.kron/memory/rejects-valid"


def essence(report):
    return {**report, "seconds": 0, "command": []}


@pytest.fixture(scope="module")
def whole(brief):
    run = brief(CHECK)
    assert (run.status, run.keys) == (1, {KEY})
    return run


def test_merged_shards_equal_the_whole(brief, whole):
    shards = [brief(f"{CHECK} --shard {index}/2") for index in (1, 2)]
    assert sorted(shard.status for shard in shards) == [0, 1]
    paths = [shard.folder / "opconform-out/report.json" for shard in shards]

    merged = brief("merge", *paths[::-1])
    assert merged.status == 1
    assert essence(merged.report) == essence(whole.report)
    for kind in "case", "repro":
        assert merged.path(KEY, kind).read_bytes() == whole.path(KEY, kind).read_bytes()

    other = json.loads(paths[1].read_text())
    other["shard"]["plan"] = "of another seed"
    (paths[1].parent / "other.json").write_text(json.dumps(other))
    for given, status, cause in [
        (paths[:1], 3, "shard 2/2 is missing"),
        ([*paths, paths[0]], 2, "both shard 1"),
        ([paths[0], paths[1].parent / "other.json"], 2, "different runs"),
        ([whole.folder / "opconform-out/report.json"], 2, "not the report of a run with --shard"),
    ]:
        run = brief("merge", *given)
        assert (run.status, cause in run.stderr) == (status, True), run.stderr


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "1/999"])
def test_an_impossible_shard_is_refused(brief, shard):
    run = brief(f"{CHECK} --shard {shard}")
    assert (run.status, "shard" in run.stderr) == (2, True)


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and its two workers."""
    dask, file = str(Path(sys.executable).with_name("dask")), tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*words):
            process = subprocess.Popen(
                [dask, *words, *common, "--scheduler-file", file],
                cwd=tmp_path,
                env=os.environ | {"MKL_NUM_THREADS": "3"},
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        while not (file.exists() and file.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers


def test_a_cluster_that_loses_a_worker_gives_the_same_report(project, whole, cluster, tmp_path):
    address, workers = cluster
    words = [sys.executable, "-c", BRIEF, *CHECK.split(), "--scheduler", address]
    with subprocess.Popen(
        words, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stderr.readline() == "Running on 2 threads of 2 Dask workers.\n"
        assert "starting workers" in process.stderr.readline()
        assert "calls compared" in process.stderr.readline()
        workers[0].kill()
        assert process.poll() is None
        stderr = process.communicate(timeout=200)[1]
    assert process.returncode == 1, stderr
    report = json.loads((tmp_path / "opconform-out/report.json").read_text())
    assert report["machine"]["flags"]["MKL_NUM_THREADS"] == "3"
    assert essence(report | {"machine": whole.report["machine"]}) == essence(whole.report)

    # On NumPy, since importing a framework may take a busy machine all of this time.
    hunt = project.run(f"hunt --time 5s --scheduler {address}")
    assert hunt.status == 0, hunt.stderr
    assert hunt.report["results"][0]["compared"] > 0


def test_a_cluster_tells_of_a_finding_before_its_unit_ends(cluster, project):
    project.write("state.append(0)\ntime.sleep(600 * (len(state) > 200))\nreturn x + 1")
    with project.started(f"check --scheduler {cluster[0]}") as process:
        wait_for(process, lambda: list(project.out.glob("cases/*-unconfirmed.json")))
        process.terminate()
        assert process.wait(60) == 130
    assert [finding["runs"] for finding in project.report["findings"]] == [0]


def test_a_cluster_finds_a_program_of_several_calls(cluster, brief):
    apis = "--api torch.Tensor.unfold --api torch.Tensor.neg_ --property memory"
    run = brief(f"check --programs --target torch:aot {apis} --scheduler {cluster[0]}")
    assert "program/negative_+unfold/memory/stray-write" in run.keys, run.stdout + run.stderr


def test_an_unreachable_scheduler_exits_3(opconform):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        run = opconform(f"hunt --time 1h --op tril --scheduler 127.0.0.1:{unused.getsockname()[1]}")
    assert (run.status, "cannot reach" in run.stderr) == (3, True)
    assert "Traceback" not in run.stderr
