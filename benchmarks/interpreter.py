"""Workload A: a thousand Push3 programs of about 50 points, two thirds of them with loops."""

import random
import tracemalloc

import numpy as np

import push
from benchmarks.timing import SHARED, Peers, best_seconds, compare, compare_checkouts

OPTIONS = {"push_inputs": False, "push_code": False, "step_limit": 200, "number_limit": 10**12}
_PLAIN = [f"INTEGER.{name}" for name in "+ - * / % < > = DUP SWAP POP ROT".split()]
_PLAIN += [f"BOOLEAN.{name}" for name in ("AND", "OR", "NOT")]
_BLOCKS = {"EXEC.IF": 2, "EXEC.SWAP": 2, "EXEC.DUP": 1, "EXEC.POP": 1}
_BLOCKS |= {"EXEC.DO*TIMES": 1, "EXEC.DO*RANGE": 1}


def fresh_program(rng, points=50):
    """A program like the workload's, that nothing was tuned to."""
    pieces, left = [], points - 1
    while left > 0:
        draw, left = rng.random(), left - 1
        if draw < 0.12:
            name = rng.choice(list(_BLOCKS))
            sizes = [rng.randint(2, max(2, min(9, left // 2))) for _ in range(_BLOCKS[name])]
            pieces += [name, *(fresh_program(rng, size) for size in sizes)]
            left -= sum(sizes)
        else:
            constant = str(rng.randint(-10, 10))
            pieces.append("IN1" if draw < 0.32 else constant if draw < 0.5 else rng.choice(_PLAIN))
    return f"( {' '.join(pieces)} )"


def rate(programs, cases, repeats=10):
    seconds = best_seconds(lambda: push.run_cases(programs, cases, workers=1, **OPTIONS), repeats)
    return len(programs) * len(cases) / seconds


def inputs(count):
    """-50..49, over and over."""
    return (np.arange(count) % 100 - min(count, 100) // 2)[:, None]


def batch(texts, count):
    """Describe the programs on that many cases, for `compare_checkouts`."""
    return {
        "dialect": "push3",
        "programs": texts,
        "cases": inputs(count).tolist(),
        "output": "integer",
        "options": OPTIONS,
    }


def run(peers: Peers):
    rng = random.Random()
    sources = {"fresh programs": [fresh_program(rng) for _ in range(1000)]}
    if (SHARED / "baseline/workload.push").exists():
        lines = (SHARED / "baseline/workload.push").read_text().splitlines()
        sources = {"the reference programs": lines} | sources
    for title, texts in sources.items():
        programs = [push.parse(text, "push3") for text in texts]
        compare(
            f"A: executions, {title}, 100 cases",
            lambda programs=programs: rate(programs, inputs(100)),
            peers,
            ["push3-a", "scalar", "pyshgp a"],
            "\n".join(texts) + "\n",
        )
        # The peer `push3-a 1` runs each program on one case too. Plain `push3-a` runs it on 100.
        compare(
            f"A: executions, {title}, 1 case",
            lambda programs=programs: rate(programs, inputs(1), 30),
            peers,
            ["push3-a 1", "push3-a"],
            "\n".join(texts) + "\n",
        )
    if "before" in peers:
        batches = {
            f"A: executions, {title}, {label}": batch(texts, count)
            for title, texts in sources.items()
            for count, label in ((100, "100 cases"), (1, "1 case"))
        }
        compare_checkouts(batches, peers)
    for count in (1, 10, 1000, 100_000):
        some, cases = programs[: 10**7 // count], inputs(count)
        tracemalloc.start()
        push.run_cases(some, cases, workers=1, **OPTIONS)
        each = tracemalloc.get_traced_memory()[1] / (len(some) * count)
        tracemalloc.stop()
        title = f"A: fresh programs, {count:,} case{'s' * (count > 1)} ({each:.0f} bytes an answer)"
        compare(title, lambda some=some, cases=cases: rate(some, cases, 3), peers, [])
