import json
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.processes import environment

SMALL = {"population": 150, "generations": 8}
SMALL_FLAGS = ["--population", "150", "--generations", "8"]


def timeless(summary):
    return {name: value for name, value in summary.items() if name != "seconds"}


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def fingerprint(outcome):
    """All that a study found, without the timings."""
    return [
        (
            r.number,
            r.succeeded_at,
            timeless(r.summary),
            {k: v.tolist() for k, v in r.curves.items()},
        )
        for r in outcome.records
    ]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def count_lines(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_until(condition, process=None):
    deadline = time.monotonic() + 600  # a cold cache compiles first
    while not condition():
        assert time.monotonic() < deadline
        assert process is None or process.poll() is None, process.communicate()
        time.sleep(0.002)


def pushgp_with(setup):
    """The `pushgp` command, after some Python."""
    return [sys.executable, "-c", f"{setup}\nfrom pushgp.cli.app import main\nmain()"]


# Checkpoints after every generation, so that a kill is likely to land in the middle of one.
EAGER = pushgp_with(
    "from pushgp.studies.running import observers, tasks\n"
    "observers.CHECKPOINT_SECONDS = observers._WORK_PER_SAVE = tasks.TASK_SECONDS = 0"
)


@contextmanager
def started(*arguments, cwd=None, output=subprocess.PIPE):
    with subprocess.Popen(
        list(map(str, arguments)),
        cwd=cwd,
        env=environment(),
        stdout=output,
        stderr=output,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()
