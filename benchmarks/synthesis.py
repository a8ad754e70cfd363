"""Running evolved PSB2 populations, beside another checkout and Clojush on the same programs."""

import json
import random
import statistics

import pushgp
from benchmarks.peers import checkout
from benchmarks.timing import Peers, compare, compare_checkouts
from push.language.literals import literal_text

# The interpreter's constants were chosen on the first set alone, so the second is the fair one.
PROBLEMS = {
    "used for tuning": ("fuel-cost", "substitution-cipher", "basement", "gcd", "twitter"),
    "held out": ("fizz-buzz", "middle-character", "camel-case", "find-pair", "luhn"),
}
BESIDE_CLOJUSH = "fizz-buzz", "fuel-cost", "substitution-cipher"
GENERATIONS = 20, 200
SETTINGS = {"seed": 1, "population": 200, "simplification_steps": 0, "stop_when_solved": False}
CASES = 50
LIMITS = "step_limit", "point_limit", "depth_limit", "length_limit", "number_limit"


def populations(name):
    """Evolve a problem, and yield a title and a batch for each of the chosen generations."""
    usual = pushgp.Run(name, **SETTINGS).settings.atoms
    atoms = [atom for atom in usual if not atom.startswith("tag")]  # Release 0.1.1 has no tags.
    evolution = pushgp.Run(name, generations=max(GENERATIONS), atoms=atoms, **SETTINGS)
    problem = evolution.problem
    for generation in evolution:
        if generation.number in GENERATIONS:
            batch = {
                "dialect": "clojush",
                "programs": [str(program) for program in evolution.programs()],
                "cases": random.Random(1).sample(problem.inputs.tolist(), CASES),
                "output": problem.output_types[0],
                "options": {limit: getattr(evolution.options, limit) for limit in LIMITS},
            }
            yield f"{name}, generation {generation.number}", batch


def compare_with_clojush(title, batch, peers):
    given = {
        "programs": batch["programs"],
        "inputs": [[literal_text(value) for value in row] for row in batch["cases"]],
        "step_limit": batch["options"]["step_limit"],
        "point_limit": batch["options"]["point_limit"],
    }
    compare(title, lambda: checkout.rate(batch), peers, ["clojush"], json.dumps(given))


def run(peers: Peers):
    for kind, names in PROBLEMS.items():
        batches = {title: batch for name in names for title, batch in populations(name)}
        if ratios := compare_checkouts(batches, peers):
            mean = statistics.geometric_mean(ratios.values())
            print(f"{f'The geometric mean of the problems {kind}':74}  {mean:.2f}x before")
        for name in names:
            if name in BESIDE_CLOJUSH and "clojush" in peers:
                title = f"{name}, generation {max(GENERATIONS)}"
                compare_with_clojush(title, batches[title], peers)
