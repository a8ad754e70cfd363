"""Runs a target in a child process, so that crashes and hangs in compiled code are seen too."""

import importlib
import multiprocessing
import random
import tempfile
import time
import traceback
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from grammar import PushError

MEGABYTES = 2000  # compiling every instruction with bounds checks takes most of it
SECONDS_EACH = 10
TARGETS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("*.py")
    if not path.stem.startswith(("_", "test_")) and path.stem not in ("driver", "mutation")
)


@dataclass
class Report:
    tried: int = 0
    refused: int = 0
    seconds: float = 0
    megabytes: float = 0
    faults: list = field(default_factory=list)  # (what happened, a file that holds the input)

    def __str__(self):
        return "".join(f"FAULT on {path}\n{what}\n" for what, path in self.faults) + (
            f"{self.tried:,} inputs ({self.refused:,} refused cleanly), {len(self.faults)} kinds "
            f"of fault, {self.seconds:.0f} s of CPU, peak memory {self.megabytes:.0f} MB"
        )


def fuzz(module, seconds, seed=0, megabytes=MEGABYTES, seconds_each=SECONDS_EACH):
    """Try inputs for `seconds` of CPU. A crash, a hang or too much memory ends the run early."""
    context = multiprocessing.get_context("spawn")
    report, faults = Report(), context.SimpleQueue()
    tried, refused = context.RawValue("q"), context.RawValue("q")
    with tempfile.NamedTemporaryFile() as current:
        arguments = (module, seconds, seed, current.name, tried, refused, faults)
        child = context.Process(target=_try_inputs, args=arguments)
        child.start()
        try:
            ending = _watch(child, tried, faults, report, megabytes, seconds_each)
        finally:
            child.kill()
            child.join()
        if ending:
            report.faults.append((ending, _saved(current.read())))
    report.tried, report.refused = tried.value, refused.value
    return report


def _watch(child, tried, faults, report, megabytes, seconds_each):
    """Fill in the report until the child ends or has to; then say what went wrong, if anything."""
    process, watched, since = psutil.Process(child.pid), 0, (0, 0)
    while True:
        alive = child.is_alive()
        while not faults.empty():
            report.faults.append(faults.get())
        if not alive:
            return child.exitcode and f"crash: exit status {child.exitcode}"
        report.seconds = sum(process.cpu_times()[:2])
        report.megabytes = max(report.megabytes, process.memory_info().rss / 2**20)
        if report.megabytes > megabytes:
            return f"memory: over {megabytes} MB"
        if tried.value != watched:
            watched, since = tried.value, (report.seconds, time.monotonic())
        # The clock catches a wait that uses no CPU; it allows for a busy machine.
        spent = max(report.seconds - since[0], (time.monotonic() - since[1]) / 10)
        if watched and spent > seconds_each:
            return f"hang: over {seconds_each} s"
        child.join(0.02)


def _try_inputs(module, seconds, seed, current_path, tried, refused, faults):
    target, rng, seen = importlib.import_module(module), random.Random(seed), set()
    end = time.process_time() + seconds
    with open(current_path, "r+b", buffering=0) as current:
        while time.process_time() < end:
            data = target.generate(rng)
            current.seek(0)
            current.truncate(current.write(data))
            tried.value += 1
            try:
                target.check(data)
            except PushError:
                refused.value += 1
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                if (kind := (type(error), place.filename, place.lineno)) not in seen:
                    seen.add(kind)
                    faults.put((traceback.format_exc(limit=-4)[-2000:], _saved(data)))


def _saved(data):
    with tempfile.NamedTemporaryFile(prefix="fuzz-fault-", delete=False) as file:
        file.write(data)
    return Path(file.name)
