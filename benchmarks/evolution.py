"""Workload B, a whole PushGP run on floats, and the size-fair paper's runs."""

import statistics

import numpy as np

import pushgp
from benchmarks.timing import Peers, best_seconds, compare, compare_checkouts

_X = np.linspace(-1, 1, 20)
_CASES = {"inputs": _X.tolist(), "outputs": (_X**6 - 2 * _X**4 + _X**2).tolist(), "penalty": 1e6}
SEXTIC = pushgp.Problem(**_CASES)
WORKLOAD_B = {
    "dialect": "push3",
    "atoms": "FLOAT.+ FLOAT.- FLOAT.* FLOAT./ FLOAT.DUP FLOAT.SWAP IN1 1.0",
    "operators": {"naive-crossover": 85, "naive-mutation": 5, "reproduction": 10},
    "population": 1000,
    "generations": 9,
    "initial_size": 50,
    "mutation_size": 20,
    "step_limit": 200,
    "push_inputs": False,
    "push_code": False,
    "stop_when_solved": False,
}


def measure(title, problem, settings, seeds, peers, names, repeats):
    def evolve(seed):
        return pushgp.evolve(problem, seed=seed, workers=1, **settings)

    results = [evolve(seed) for seed in seeds]
    size = statistics.mean(step.mean_size for result in results for step in result.history)
    individuals = sum(result.individuals for result in results)

    def rate():
        return individuals / sum(best_seconds(lambda s=s: evolve(s), repeats) for s in seeds)

    compare(f"{title} (mean size {size:.0f})", rate, peers, names)


def run(peers: Peers):
    measure("B: individuals", SEXTIC, WORKLOAD_B, range(1, 21), peers, ["push3-b", "pyshgp b"], 2)
    runs = {
        "package": "pushgp",
        "problem": _CASES,
        "settings": WORKLOAD_B,
        "seeds": [*range(1, 21)],
    }
    compare_checkouts({"B: individuals": runs}, peers)
    for problem in ("sextic", "even-5-parity", "6-multiplexer"):
        for style in ("fair", "naive"):
            settings = {"crossover": style, "mutation": style}
            measure(f"Individuals, {problem}, {style}", problem, settings, range(2), peers, [], 1)
