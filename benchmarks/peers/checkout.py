"""This times work through public names alone, so it can time any version of this project.

As a script, it reads a JSON list of batches and prints the rate of each. A batch is programs to
run on cases, or whole runs to make. It times the version that `PYTHONPATH` names.
"""

import json
import sys
import time
from functools import partial

import cgp
import push
import pushgp

PATIENCE = 0.15  # A batch is repeated for this many seconds, and at least twice.


def least_seconds(work):
    def seconds():
        start = time.process_time()
        work()
        return time.process_time() - start

    seconds()  # The first call compiles.
    times = []
    while len(times) < 2 or sum(times) < PATIENCE:
        times.append(seconds())
    return min(times)


def rate(batch):
    """Return the most executions a second of a batch's programs on its cases, on one thread."""
    programs = [push.parse(text, batch["dialect"]) for text in batch["programs"]]
    given = programs, batch["cases"], batch["output"]
    seconds = least_seconds(lambda: push.run_cases(*given, workers=1, **batch["options"]))
    return len(programs) * len(batch["cases"]) / seconds


def evolving_rate(batch):
    """Return the individuals a second of a run for each of a batch's seeds, on one thread."""
    package, problem = {"pushgp": pushgp, "cgp": cgp}[batch["package"]], batch["problem"]
    problem = problem if isinstance(problem, str) else package.Problem(**problem)
    settings = batch["settings"] | {"workers": 1}
    runs = [partial(package.evolve, problem, seed=seed, **settings) for seed in batch["seeds"]]
    return sum(evolve().individuals for evolve in runs) / sum(map(least_seconds, runs))


if __name__ == "__main__":
    for each in json.load(sys.stdin):
        print(evolving_rate(each) if "seeds" in each else rate(each))
