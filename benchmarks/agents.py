"""Agents: whole runs on the Santa Fe trail beside ECJ's ant, and each way that a simulation runs.

The peer `ecj-ant` is a command that prints ECJ's individuals a second. To make one, compile ECJ,
and write a Java class that runs its `ec/app/ant/ant.params` on one thread, with 600 moves and the
settings of `ANT`: tournaments of 7, no retries for duplicates, and no stop at a solution. Have it
run seeds 1 to 10 once to warm Java's compiler, and then use each seed's best CPU time of three.
"""

import dataclasses
import statistics
from functools import partial
from types import FunctionType

import cgp
import pushgp
from benchmarks.timing import Peers, best_seconds, compare, scaling
from benchmarks.trees import SEEDS, WORKLOAD_C
from pushgp.problems.agents.ant import PROBLEM

ANT = WORKLOAD_C
BRIEF = {"population": 200, "generations": 4, "seed": 1, "workers": 1, "stop_when_solved": False}


def as_a_users(function):
    """Copy one of our functions into another module, so that it is compiled with every check."""
    copy = FunctionType(function.__code__, function.__globals__ | {"__name__": __name__})
    copy.__annotations__ = function.__annotations__
    return copy


USERS_ANT = dataclasses.replace(
    PROBLEM,
    instructions=[*map(as_a_users, PROBLEM.instructions)],
    done=as_a_users(PROBLEM.done),
    draw=None,
)


def whole_runs(title, system, problem, settings, peers, names=(), seeds=SEEDS):
    runs = [partial(system.evolve, problem, seed=seed, **settings) for seed in seeds]
    results = [evolve() for evolve in runs]
    size = statistics.mean(step.mean_size for result in results for step in result.history)
    individuals = sum(result.individuals for result in results)

    def rate():  # from each seed's best time, as the peer's rate is
        return individuals / sum(map(best_seconds, runs))

    compare(f"{title}: individuals (mean size {size:.1f})", rate, peers, list(names))


def run(peers: Peers):
    undrawn = dataclasses.replace(PROBLEM, draw=None)  # ECJ draws no picture either.
    in_python = dataclasses.replace(undrawn, python=True)
    in_push = BRIEF | {"population": 2000, "generations": 9}
    del in_push["seed"]
    whole_runs("Ant, trees", cgp, undrawn, ANT, peers, ["ecj-ant"])
    whole_runs("Ant, trees, as a user's code", cgp, USERS_ANT, ANT, peers, ["ecj-ant"])
    whole_runs("Ant, trees, in Python", cgp, in_python, ANT | {"population": 10}, peers, seeds=[1])
    whole_runs("Ant, Push", pushgp, undrawn, in_push, peers)
    for system in (cgp, pushgp):

        def balancing(cases, system=system):
            from pushgp.problems.agents.cart_pole import PROBLEM as CART_POLE

            problem = dataclasses.replace(CART_POLE, cases=cases, test_cases=0)
            return partial(system.evolve, problem, **BRIEF)

        scaling(f"Cart-pole in {system.__name__}", "Python", [1, 10, 100], "case", balancing)
