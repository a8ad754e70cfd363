"""How PushGP's parts scale: operators, selection, whole runs, simplification and fairness."""

import functools
import itertools

import numpy as np

import pushgp
from benchmarks.timing import Peers, scaling
from push.dialects import dialect_named
from push.dialects.atoms import Atoms
from push.plumbing.workers import Workers
from pushgp import operators, testing
from pushgp.core.population import Population
from pushgp.core.selection.methods import SELECTIONS
from pushgp.evaluation import Evaluator, Referee
from pushgp.problems.atoms import PAPER_ATOMS
from pushgp.variation.breeding import Breeder
from pushgp.variation.plushy import Translator
from pushgp.variation.simplification import simplify

POINTS = 10, 100, 1000, 5000
POPULATIONS = 100, 1000, 10_000, 100_000
CASES = 50
RNG = np.random.default_rng()
_X = RNG.uniform(-2, 2, (CASES, 2))
CURVE = pushgp.Problem(_X, np.sin(_X[:, 0]) * _X[:, 1] + _X[:, 0] ** 2)


def one_call(name, points):
    parents = [operators.random_code(points, RNG) for _ in range(operators.OPERATORS[name].parents)]
    operator = getattr(operators, name.replace("-", "_"))
    return lambda: sum(operator(*parents, RNG).size for _ in range(1000))


def breeding(operator, points):
    """A generation of 1,000 whose parents all have that many points, without its evaluation."""
    settings = pushgp.Settings(operators={operator: 1}, max_size=2 * points)
    breeder = Breeder(settings, Atoms(PAPER_ATOMS, "push1"))
    parents = Population.of([operators.random_code(points, RNG).nodes for _ in range(1000)])
    parents.errors[:], children = RNG.random(1000), Population.empty(1000, breeder.room)
    children.nodes.view(np.uint8).fill(0)  # a run pays for fresh pages only once
    keys = itertools.count()  # the processor would learn the branches of one key
    return lambda: breeder.breed(next(keys), parents, np.zeros((0, 0)), children, Workers(1))


def selecting(method, population):
    """The worst case: no two individuals have the same errors."""
    errors = RNG.exponential(1, (population, CASES)).round(1) * RNG.uniform(1, 3, (population, 1))
    return lambda: method(errors, population, 1, Workers(1))


def evolving(problem, **settings):
    usual = {"generations": 2, "workers": 1, "stop_when_solved": False, "seed": RNG.integers(2**32)}
    return lambda: pushgp.evolve(problem, **usual | settings)


def of_size(points):
    return {"initial_size": points, "max_size": points, "step_limit": 2 * points}


def simplifying(genome, points):
    """50 deletions tried on each of 20 random programs; for a genome, then 50 on its program."""
    settings = pushgp.Run(CURVE, population=1, **of_size(points)).settings
    referee = Referee(Evaluator(CURVE, dialect_named("push3"), settings.options()), 1)
    code = functools.partial(operators.random_code, dialect="push3", atoms=settings.atoms)
    trees, express = [code(points, RNG).nodes.copy() for _ in range(20)], None
    if genome == "plushy":
        express = Translator().program
        for nodes in trees:
            nodes["size"][1:] = 1  # each inner list becomes the gene `close`
    return lambda: [list(simplify(each, express, referee, 50, RNG, Workers(1))) for each in trees]


def checking(calls=2000, points=50):
    check = functools.partial(testing.check_fairness, operators.fair_mutation, tolerance=1e-9)
    return lambda: check(parents=testing.random_parents(points), max_calls=calls)


def run(peers: Peers):
    def row(feature, interface, sizes, unit, prepare, *arguments):
        scaling(feature, interface, sizes, unit, functools.partial(prepare, *arguments))

    for name in operators.OPERATORS:
        row(f"{name}, 1,000 children", "Python", POINTS, "point", one_call, name)
        row(f"{name}, 1,000 children", "in a run", POINTS, "point", breeding, name)
    own = operators.fair_mutation
    row("A user's operator, 1,000 children", "in a run", POINTS, "point", breeding, own)
    for name, method in SELECTIONS.items():
        row(f"{name}, {CASES} cases", "Python", POPULATIONS, "parent", selecting, method)
    for name in ("tournament", *SELECTIONS):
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
    for genome in ("tree", "plushy"):
        title = f"Simplifying 20 programs, 50 steps, {genome}"
        row(title, "Python", POINTS, "point", simplifying, genome)
    row("The fairness check", "Python", (1000, 10_000, 100_000), "call", checking)
    row("The fairness check, 2,000 calls", "Python", POINTS, "point", checking, 2000)
