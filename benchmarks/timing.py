"""Timing our code: as its input grows, and beside a peer's, in turns so that drift cancels."""

import functools
import itertools
import json
import math
import os
import resource
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
ROUNDS = 3
PATIENCE = 0.1  # seconds: quicker work is repeated for this long
LONG = 1.5  # seconds: quicker work is timed at least three times, as fresh memory slows the first
ROW = "{:44} {:10} {:>26} {:>7}  {}"

Work = Callable[[], object]
Peers = Mapping[str, str]  # a command for each peer at hand, by name


def cpu_seconds(work: Work) -> float:
    """The CPU time of one call, with that of the processes that it waited for."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.process_time()
    work()
    own, after = time.process_time() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return own + (after.ru_utime - before.ru_utime) + (after.ru_stime - before.ru_stime)


def best_seconds(work: Work, repeats: int = 5) -> float:
    """The least CPU time of several calls, after one to compile."""
    work()
    return min(cpu_seconds(work) for _ in range(repeats))


def command(name: str, *arguments: object, **options) -> Work:
    """The work of running `push`, `pushgp` or `cgp`. `options` are those of `subprocess.run`."""
    words = [Path(sys.executable).with_name(name), *map(str, arguments)]
    return lambda: subprocess.run(words, capture_output=True, text=True, check=True, **options)


def scaling(
    feature: str,
    interface: str,
    sizes: Sequence[int],
    unit: str,
    prepare: Callable[[int], Work],
    warm_up: bool = True,
) -> None:
    """Print a row of the table: the CPU time of `prepare(size)()` at each size, smallest first.

    `unit` is what a size counts, in the singular. The row also has the time for each unit at the
    last size, and the most that time grew for ten times the size, which should stay near 10x.
    `warm_up` runs the first size once untimed, to compile.
    """
    timed = []
    for size in sizes:
        work = prepare(size)
        if warm_up and not timed:
            work()
        times = [cpu_seconds(work)]
        while len(times) < 1000 and sum(times) < (PATIENCE if len(times) >= 3 else LONG):
            times.append(cpu_seconds(work))
        timed.append((size, min(times)))
    growths = [
        (slow / quick) ** (1 / math.log10(large / small))
        for (small, quick), (large, slow) in itertools.pairwise(timed)
    ]
    each = f"{_duration(timed[-1][1] / size)}/{unit}"
    growth = f"{max(growths):.1f}x" if growths else ""
    cells = "".join(f"{size:>10,}: {_duration(seconds):8}" for size, seconds in timed)
    _print_heading()
    print(ROW.format(feature, interface, each, growth, cells).rstrip(), flush=True)


@functools.cache  # so only once
def _print_heading() -> None:
    print(ROW.format("Feature", "Interface", "At the last size", "Tenfold", "      Size: CPU time"))


def _duration(seconds: float) -> str:
    for name, length in (("s", 1), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= 0.9995 * length:
            return f"{seconds / length:.3g} {name}"
    return f"{seconds * 1e9:.3g} ns"


def compare(
    title: str, ours: Callable[[], float], peers: Peers, names: list[str], given: str = ""
) -> None:
    """Print our rate, and its median ratio to that of each named peer, if it is at hand.

    A peer's command reads `given`, and prints its own rate on its first line. Words after a
    peer's name are arguments for it.
    """
    rates, beside, missing = [], "", []
    for label in names:
        name, *arguments = label.split()
        if name not in peers:
            missing.append(name)
            continue
        ratios = []
        for _ in range(ROUNDS):
            theirs = _rate([*shlex.split(peers[name]), *arguments], given)
            rates.append(ours())
            ratios.append(rates[-1] / theirs)
        ratio = statistics.median(ratios)
        beside += f"  {ratio:,.{2 if ratio < 3 else 1 if ratio < 100 else 0}f}x {label}"
    if missing:
        beside += f"  (not at hand: {', '.join(dict.fromkeys(missing))})"
    print(f"{title:58} {statistics.median(rates or [ours()]):13,.0f}/s{beside}", flush=True)


def compare_checkouts(batches: Mapping[str, dict], peers: Peers) -> dict[str, float]:
    """Print our rate on each titled batch, as `peers/checkout.py` times it.

    If the peer `before` names another checkout, also print the median ratio of our rate to its
    rate. Return those ratios by title.
    """
    folders = [ROOT, Path(peers["before"]).resolve()] if "before" in peers else [ROOT]
    if not (folders[-1] / "push").is_dir():
        sys.exit(f"{folders[-1]} is not a checkout of this project")
    driver = [sys.executable, str(ROOT / "benchmarks/peers/checkout.py")]
    given = json.dumps(list(batches.values()))
    rounds = [
        [_output(driver, given, PYTHONPATH=str(folder)).split() for folder in folders]
        for _ in range(ROUNDS if "before" in peers else 1)
    ]
    ratios = {}
    for index, title in enumerate(batches):
        ours = [float(rates[0][index]) for rates in rounds]
        beside = "(not at hand: before)"
        if "before" in peers:
            theirs = [float(rates[1][index]) for rates in rounds]
            ratios[title] = statistics.median(a / b for a, b in zip(ours, theirs, strict=True))
            beside = f"{ratios[title]:.2f}x before"
        print(f"{title:58} {statistics.median(ours):13,.0f}/s  {beside}", flush=True)
    return ratios


def _rate(words: list[str], given: str) -> float:
    return float(_output(words, given).split()[0])


def _output(words: list[str], given: str, **variables: str) -> str:
    environment = os.environ | variables
    done = subprocess.run(words, input=given, capture_output=True, text=True, env=environment)
    if done.returncode:
        sys.exit(f"{shlex.join(words)} failed:\n{done.stderr}")
    return done.stdout
