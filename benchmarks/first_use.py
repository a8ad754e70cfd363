"""First use: the wall time and memory of three commands that start with an empty cache.

Give `--peer before=PATH`, the folder of another checkout, to time that in turns with this one.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.timing import ROUNDS, Peers

ROOT = Path(__file__).resolve().parents[1]
COMMANDS = {
    "the demo": ["pushgp", "evolve", "sextic", "--runs", "5", "--until-solved"],
    "a string table": ["pushgp", "evolve", str(ROOT / "examples/badges.csv"), "--seed", "1"],
    "a CGP run": ["cgp", "evolve", "11-multiplexer", "--seed", "1"],
}


def cold(checkout, words):
    """Run a command with an empty cache. Give its wall time and its largest process's memory."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as output:
        variables = {"PYTHONPATH": str(Path(checkout).resolve()), "NUMBA_CACHE_DIR": scratch}
        start = time.perf_counter()
        process = psutil.Popen(
            [sys.executable, "-m", *words],
            cwd=scratch,
            env=os.environ | variables,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):  # A process may end while it is being looked at.
                family = [process, *process.children(recursive=True)]
                peak = max(peak, *(member.memory_info().rss for member in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2)
        seconds = time.perf_counter() - start
        if process.returncode:
            output.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{output.read()}")
        return seconds, peak


def run(peers: Peers):
    for title, words in COMMANDS.items():
        ours = []
        ratios = []
        for _ in range(ROUNDS):
            ours.append(cold(ROOT, words))
            if "before" in peers:
                ratios.append(cold(peers["before"], words)[0] / ours[-1][0])
        seconds = statistics.median(each for each, _ in ours)
        memory = max(peak for _, peak in ours) / 1e6
        beside = f"{statistics.median(ratios):.1f}x before" if ratios else "(not at hand: before)"
        print(f"{f'First use, {title}':40} {seconds:6.1f} s {memory:5.0f} MB  {beside}", flush=True)
