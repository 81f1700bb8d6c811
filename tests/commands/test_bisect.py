"""The ranges that `bisect` takes. tests/releases runs it on real releases."""

import os
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

CASE = """{"format": 1, "op": "tril", "api": "jax.numpy.tril", "form": "plain",
"property": "values", "symptom": "wrong-values",
"target": {"framework": "jax", "mode": "eager", "device": "cpu"},
"call": {"inputs": [{"dtype": "float32", "shape": [1, 1], "values": [[1]]}], "attrs": {"k": 0}}}"""


@pytest.fixture
def bisect(opconform, tmp_path):
    """With an index in a folder, whose files are all missing."""
    names = ["jax-0.9.0.tar.gz", "jax-0.10.0-py3-none-any.whl", "jax-0.11.0rc1.tar.gz", "jax.egg"]
    (tmp_path / "simple/jax").mkdir(parents=True)
    page = "".join(f'<a href="{name}">{name}</a>' for name in names)
    page += '<a href="jax-0.9.1.tar.gz" data-yanked="">jax-0.9.1.tar.gz</a>'
    (tmp_path / "simple/jax/index.html").write_text(page)
    (tmp_path / "case.json").write_text(CASE)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def run(*words, port=server.server_port, **indexes):
        host = f"http://me:secret@127.0.0.1:{port}"
        env = {name: text for name, text in os.environ.items() if not name.startswith("UV_")}
        for name, text in (indexes or {"UV_DEFAULT_INDEX": "HOST/simple"}).items():
            env[name] = text.replace("HOST", host)
        env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
        return opconform("bisect case.json --versions", *words, folder=tmp_path, env=env)

    yield run
    server.shutdown()
    server.server_close()


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.mark.parametrize("versions", [">=0.9", "0.9..0.10", "0.9..", "0.10.0,0.9.0,"])
def test_a_dry_run_says_what_it_would_download(bisect, tmp_path, versions):
    run = bisect(versions, "--dry-run")
    assert run.status == 0, run.stderr
    assert "2 releases of jax: 0.9.0, 0.10.0\nWill download up to 2" in run.stdout
    assert not (tmp_path / "cache/opconform/releases").exists()


@pytest.mark.parametrize(
    "indexes",
    [
        {"UV_DEFAULT_INDEX": "own=HOST/simple"},
        {"UV_INDEX_URL": "HOST/simple"},
        {"UV_INDEX": "HOST/empty own=HOST/simple", "UV_DEFAULT_INDEX": "HOST/empty"},
    ],
)
def test_the_index_is_the_one_that_uv_would_use(bisect, indexes):
    run = bisect(">=0.9", "--dry-run", **indexes)
    assert "2 releases of jax: 0.9.0, 0.10.0\n" in run.stdout, run.stderr


def test_a_dry_run_refuses_a_release_that_does_not_exist(bisect):
    run = bisect("0.9.0,0.9.1,0.9.2", "--dry-run")
    assert (run.status, run.stderr.endswith("has no jax 0.9.2\n")) == (2, True), run.stderr


def test_releases_that_do_not_install_are_neither_good_nor_bad(bisect):
    run = bisect(">=0.9")
    assert (run.status, "Skipped: 0.9.0, 0.10.0" in run.stdout) == (3, True), run.stderr
    assert "secret" not in run.stdout + run.stderr


@pytest.mark.parametrize(("versions", "cause"), [("latest", "no range"), (">0.9", "1 release")])
def test_a_useless_range_is_refused(bisect, versions, cause):
    run = bisect(versions)
    assert (run.status, cause in run.stderr) == (2, True)


def test_an_index_that_does_not_answer_exits_3(bisect):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        run = bisect(">=0.9", port=unused.getsockname()[1])
    assert (run.status, "cannot list" in run.stderr, "secret" in run.stderr) == (3, True, False)
