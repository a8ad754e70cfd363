"""Workers fill the cache for a run, and nothing that happens to them harms it."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from ..processes import command, environment, python

# It has no guard, so a worker that ran it again would add a line to the file.
SCRIPT = """
import sys, push
from push.dialects.atoms import Atoms
from push.dialects.preparing import prepare
from push.language.opcodes import INTEGER
from push.native import parallel

open("starts", "a").write("started\\n")
parallel.count_workers = lambda _: 2
{change}
prepare(Atoms(("INTEGER.DUP", "INTEGER.POP", "INTEGER.SWAP"), "push3"))
push.native.kernel(lambda: 0)()
parallel._team.wait()
before = push.native.cache.compiling.count
for word in ("dup", "pop", "swap"):
    push.dialects.preparing._compile_word("push3", "integer." + word, INTEGER)
print(push.native.cache.compiling.count > before)
"""


def run_script(folder, change="", cache="cache"):
    (folder / "script.py").write_text(SCRIPT.format(change=change))
    variables = {"NUMBA_CACHE_DIR": str(folder / cache), "TMPDIR": str(folder)}
    done = command(sys.executable, "script.py", cwd=folder, **variables)
    assert done.returncode == 0, done.stderr
    assert (folder / "starts").read_text() == "started\n"
    assert not list(folder.glob("push-compile-*"))
    return {"True": "compiled here", "False": "loaded"}[done.stdout.strip()]


def test_a_worker_compiles_what_is_expected(tmp_path):
    assert run_script(tmp_path) == "loaded"


@pytest.mark.parametrize(
    "change", ["parallel._WORKER = 'raise SystemExit(1)'", "sys.executable = '/nowhere/python'"]
)
def test_without_a_worker_this_process_compiles(tmp_path, change):
    assert run_script(tmp_path, change) == "compiled here"


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert run_script(tmp_path, cache="file/cache") == "compiled here"
    done = command("push", "compile", NUMBA_CACHE_DIR=str(tmp_path / "file/cache"))
    assert done.returncode == 2
    assert "set NUMBA_CACHE_DIR" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_leaves_no_worker_and_no_traceback(tmp_path):
    process = psutil.Popen(
        [sys.executable, "-m", "push", "compile", "--workers", "2"],
        env=environment(NUMBA_CACHE_DIR=str(tmp_path), TMPDIR=str(tmp_path)),
        stderr=subprocess.PIPE,
        text=True,
    )
    while not (workers := process.children()) or not list(tmp_path.glob("push-compile-*/*")):
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert not any(worker.is_running() for worker in workers)
    assert not list(tmp_path.glob("push-compile-*"))


EXPECTED = """
import cgp, pushgp
from push.native import compiler, parallel

parallel._may_start_workers = False
tiny = {"population": 20, "generations": 2, "seed": 1, "stop_when_solved": False}
pushgp.evolve("sextic", atoms="+ * in1", **tiny)
cgp.evolve("6-multiplexer", **tiny)
loaded = {*compiler._addresses, *compiler._entry_points}
jobs = [job for source in parallel._expected for job in source()]
for job in jobs:
    job.function(*job.arguments)
print(len(jobs), len({*compiler._addresses, *compiler._entry_points} - loaded))
"""


def test_a_run_expects_exactly_the_kernels_that_it_then_uses():
    done = python(EXPECTED)
    assert done.returncode == 0, done.stderr
    expected, unused = map(int, done.stdout.split())
    assert expected >= 10
    assert unused == 0


def test_a_job_that_no_longer_works_stops_no_other(tmp_path):
    assert (
        run_script(tmp_path, "parallel.expect(lambda: [parallel.Job(lambda: 1 / 0)])") == "loaded"
    )
