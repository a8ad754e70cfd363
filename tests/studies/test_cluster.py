"""A real Dask scheduler and two worker processes, on loopback."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack

import pytest

import pushgp
from push import PushError
from pushgp.studies.running import pools, tasks
from tests.studies.common import SMALL, count_lines, fingerprint, started, wait_until
from tests.studies.test_folders import CASES, prune

pytest.importorskip("distributed")

LOOPBACK = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0".split()


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    from distributed import Client

    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "1")
    file = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def dask(*arguments):
            arguments = "dask", *arguments, *LOOPBACK, "--scheduler-file", file
            return stack.enter_context(started(*arguments, cwd=tmp_path, output=subprocess.DEVNULL))

        scheduler = dask("scheduler", "--port", 0)
        workers = [dask("worker", "--nthreads", 1, "--no-nanny") for _ in range(2)]
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"), scheduler)
        address = json.loads(file.read_text())["address"]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=300)
        yield address, scheduler, workers


def test_a_cluster_gives_the_local_result_as_its_processes_die(cluster, tmp_path, monkeypatch):
    address, scheduler, workers = cluster
    operators = {"operators": {prune: 1, "fair-crossover": 3}}
    own = pushgp.Study([CASES], settings=SMALL | operators, runs=4, seed=1)
    local = fingerprint(own.run())
    monkeypatch.setattr(tasks, "TASK_SECONDS", 0)  # runs move between workers as they go
    assert fingerprint(own.run(cluster=tmp_path / "scheduler.json")) == local

    def study(out, runs):
        flags = f"--population 300 --generations 20 --seed 1 --runs {runs} --problem sextic".split()
        return started("pushgp", "study", "size-fair", *flags, "--cluster", address, "--out", out)

    monkeypatch.undo()
    with study(tmp_path / "out", 8) as client:
        wait_until(lambda: count_lines(tmp_path / "out/runs.jsonl") >= 10, client)
        workers[0].kill()
        assert count_lines(tmp_path / "out/runs.jsonl") < 60
        assert client.wait(300) == 0, client.communicate()
    from pushgp.studies.size_fair import STUDY

    expected = STUDY.changed(["sextic"], 8, population=300, generations=20, seed=1).run()
    assert fingerprint(pushgp.Outcome.read(tmp_path / "out")) == fingerprint(expected)

    with study(tmp_path / "lost", 1000) as client:
        wait_until(lambda: count_lines(tmp_path / "lost/runs.jsonl") >= 3, client)
        scheduler.kill()
        errors = client.communicate(timeout=300)[1]
    assert client.returncode == 2 and "Traceback" not in errors, errors
    assert f"error: lost the Dask scheduler at {address}" in errors
    assert len(pushgp.Outcome.read(tmp_path / "lost").records) >= 3


def test_without_a_scheduler_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(pools, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(PushError, match="cannot reach a Dask scheduler"):
            pushgp.Study("sextic").run(tmp_path / "out", cluster=address)
    with pytest.raises(PushError, match=r"no Dask scheduler wrote its address to .*none.json"):
        pushgp.Study("sextic").run(tmp_path / "out", cluster=tmp_path / "none.json")
    assert not (tmp_path / "out").exists()


def end_the_worker(program):
    os._exit(1)


def test_workers_that_die_are_named(cluster):
    address, _, _ = cluster
    with pytest.raises(PushError, match=r"2 worker\(s\) of the cluster .* died") as raised:
        pushgp.Study(end_the_worker, settings=SMALL, runs=1).run(cluster=address)
    assert "installed" not in str(raised.value)
