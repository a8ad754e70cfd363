"""Running and scoring evolved PSB2 populations, beside Clojush running the same programs."""

import json

import numpy as np

import pushgp
from benchmarks.timing import Peers, best_seconds, compare
from push.language.literals import literal_text
from push.plumbing.workers import Workers
from pushgp.core.population import Population
from pushgp.core.sampling import random_sample
from pushgp.evaluation import Evaluator

PROBLEMS = "fizz-buzz", "fuel-cost", "substitution-cipher"
SEED, GENERATIONS = 1, 100


def measure(name, peers):
    evolution = pushgp.Run(name, seed=SEED, generations=GENERATIONS, simplification_steps=0)
    last = list(evolution)[-1]
    problem, options = evolution.problem, evolution.options
    programs = evolution.programs()
    rows = random_sample(SEED, problem.rows, evolution.settings.downsample_size)
    evaluator = Evaluator(problem, evolution.dialect, options)
    nodes, roots, *_ = Population.of([program.nodes for program in programs])

    def evaluate():
        evaluator.score(nodes, roots, evaluator.cases(rows), SEED, Workers(1), by_case=True)

    given = {
        "programs": [str(program) for program in programs],
        "inputs": [[literal_text(value) for value in row] for row in problem.inputs[rows].tolist()],
        "step_limit": options.step_limit,
        "point_limit": options.point_limit,
    }
    size = np.mean([program.size for program in programs])
    compare(
        f"{name}, generation {last.number} (mean size {size:.0f})",
        lambda: len(programs) * len(rows) / best_seconds(evaluate, 2),
        peers,
        ["clojush"],
        json.dumps(given),
    )


def run(peers: Peers):
    for name in PROBLEMS:
        measure(name, peers)
