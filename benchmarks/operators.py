"""How PushGP's parts scale: operators, selection, whole runs, simplification and fairness."""

import functools

import numpy as np

import pushgp
from benchmarks.timing import Peers, scaling
from pushgp import operators, testing
from pushgp.core.selection import SELECTIONS
from pushgp.trees.forest import Forest

POINTS = 10, 100, 1000, 5000
POPULATIONS = 100, 1000, 10_000, 100_000
CASES = 50
RNG = np.random.default_rng()
_X = RNG.uniform(-2, 2, (CASES, 2))
CURVE = pushgp.Problem(_X, np.sin(_X[:, 0]) * _X[:, 1] + _X[:, 0] ** 2)


def one_call(name, points):
    parents = [operators.random_code(points, RNG) for _ in range(operators.OPERATORS[name].parents)]
    operator = getattr(operators, operators.OPERATORS[name].body.__name__)
    return lambda: sum(operator(*parents, RNG).size for _ in range(1000))


def breeding(operator, points):
    """A generation of 1,000 whose parents all have that many points, without its evaluation."""
    run = pushgp.Run("sextic", operators={operator: 1}, max_size=2 * points, genome="tree")
    genomes = Forest.of([operators.random_code(points, RNG).nodes for _ in range(1000)])
    return lambda: run.representation.vary(genomes, RNG.integers(1000, size=(1000, 2)), RNG)


def users_mutation(program, rng):
    return operators.fair_mutation(program, rng)


def selecting(method, population):
    """The worst case: no two individuals have the same errors."""
    errors = RNG.exponential(1, (population, CASES)).round(1) * RNG.uniform(1, 3, (population, 1))
    return lambda: method(errors, population, RNG)


def evolving(problem, **settings):
    usual = {"generations": 2, "workers": 1, "stop_when_solved": False, "seed": 1}
    return lambda: pushgp.evolve(problem, **usual | settings)


def of_size(points):
    return {"initial_size": points, "max_size": points, "step_limit": 2 * points}


def simplifying(points):
    """50 deletions tried on each of 20 random programs."""
    atoms = pushgp.Run(CURVE, population=1).settings.atoms
    programs = [operators.random_code(points, RNG, dialect="push3", atoms=atoms) for _ in range(20)]
    limits = {"simplification_steps": 50, "step_limit": 2 * points}
    return lambda: [pushgp.simplify(program, CURVE, **limits) for program in programs]


def checking(calls=2000, points=50):
    check = functools.partial(testing.check_fairness, operators.fair_mutation, tolerance=1e-9)
    return lambda: check(parents=testing.random_parents(points), max_calls=calls)


def run(peers: Peers):
    def row(feature, interface, sizes, unit, prepare, *arguments):
        scaling(feature, interface, sizes, unit, functools.partial(prepare, *arguments))

    for name in operators.OPERATORS:
        row(f"{name}, 1,000 children", "Python", POINTS, "point", one_call, name)
        row(f"{name}, 1,000 children", "in a run", POINTS, "point", breeding, name)
    row("A user's operator, 1,000 children", "in a run", POINTS, "point", breeding, users_mutation)
    for name, method in SELECTIONS.items():
        row(f"{name}, {CASES} cases", "Python", POPULATIONS, "parent", selecting, method)
    for name in SELECTIONS:
        row(
            *(f"3 generations, {name}", "Python", POPULATIONS, "program"),
            lambda size, name=name: evolving(CURVE, population=size, selection=name),
        )
    for style in ("fair", "umad"):
        row(
            *(f"3 generations of 1,000, {style} mutation", "Python", POINTS, "point"),
            lambda size, style=style: evolving(
                CURVE, population=1000, mutation=style, crossover_rate=0, **of_size(size)
            ),
        )
    row("Simplifying 20 programs, 50 steps", "Python", POINTS, "point", simplifying)
    row("The fairness check", "Python", (1000, 10_000, 100_000), "call", checking)
    row("The fairness check, 2,000 calls", "Python", POINTS, "point", checking, 2000)
