"""Tree GP: workload C, whole runs on the 11-multiplexer; and how each feature's time grows."""

import statistics
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

import cgp
from benchmarks.timing import Peers, best_seconds, command, compare, compare_checkouts, scaling
from cgp.constraints.sets import MutationSets
from cgp.operators.mutations_and_crossovers import OPERATORS
from cgp.trees.functions import NUMERIC, Function
from cgp.trees.language import Language

WORKLOAD_C = {
    "population": 2000,
    "generations": 9,  # after generation 0
    "initial_depth": (1, 5),
    "mutation_depth": (0, 4),
    "max_depth": 16,  # 17 levels
    "crossover_rate": 0.85,
    "mutation_rate": 0.05,
    "stop_when_solved": False,
    "workers": 1,
}
SEEDS = range(1, 31)  # Mean size differs by a quarter between seeds, so it takes many.
BRIEF = {"generations": 4, "seed": 1, "workers": 1, "stop_when_solved": False}
POPULATIONS = [100, 1000, 10_000, 100_000]
SIZES = [10, 100, 1000, 5000]


def workload_c(peers: Peers):
    runs = [partial(cgp.evolve, "11-multiplexer", seed=seed, **WORKLOAD_C) for seed in SEEDS]
    results = [evolve() for evolve in runs]
    size = statistics.mean(step.mean_size for result in results for step in result.history)
    individuals = sum(result.individuals for result in results)

    def rate():  # from each seed's best time, as the peers' rates are
        return individuals / sum(map(best_seconds, runs))

    compare(f"C: individuals (mean size {size:.1f})", rate, peers, ["ecj", "deap"])
    batch = {
        "package": "cgp",
        "problem": "11-multiplexer",
        "settings": WORKLOAD_C,
        "seeds": [*SEEDS],
    }
    compare_checkouts({"C: individuals": batch}, peers)


def curve(cases, inputs=4):
    x = np.random.default_rng(cases).uniform(0.5, 3, (cases, inputs))
    return x, x[:, 0] * np.sin(x[:, 1]) + x[:, 2] / x[:, 3]


def majority(cases):
    x = np.random.default_rng(cases).random((cases, 17)) < 0.5
    return x, x.sum(axis=1) > 8


def evolving(problem, **settings):
    return partial(cgp.evolve, problem, **BRIEF | settings)


def rules_for(functions):
    """Each function has a line of each kind, and may call only the next three."""
    lines = ["FTSPEC", "T_ROOT = *"]
    for f in range(functions):
        called = " ".join(f"f{(f + step) % functions}" for step in (1, 2, 3))
        lines += [f"T_(f{f})[*] = x y {called}", f"F_(f{f})[1] = y"]
    lines += ["ENDSECTION", "WEIGHT", *(f"(f{f})[0](x y) = {f + 1} 2" for f in range(functions))]
    lines += ["ENDSECTION", "TYPE", "TYPELIST = p q", "(x) = p", "(y) = q", "ROOT = p"]
    lines += [f"(f{f})({a} p) = {b}" for f in range(functions) for a, b in ("pq", "qp")]
    return "\n".join([*lines, "ENDSECTION", "ENDFILE"])


def parsing_rules(functions):
    text, calls = rules_for(functions), iter(range(10**6))
    return lambda: cgp.Constraints(text=f"{text} # {next(calls)}").rules  # past the cache


def compiling_rules(functions):
    named = tuple(Function(f"f{f}", 2, NUMERIC["add"].body) for f in range(functions))
    given = cgp.Constraints(text=rules_for(functions))
    assert given.rules
    return partial(MutationSets, given, Language(named, ("x", "y")))


def formula(size, rng):
    """One of about that many nodes, split at random."""
    if size < 3:
        return f"x{rng.integers(4)}"
    left = 1 + 2 * int(rng.integers((size - 1) // 2))
    return f"({formula(left, rng)}{rng.choice([*'+-*/'])}{formula(size - 1 - left, rng)})"


def tree_of(size, seed=0):
    return cgp.parse(formula(size, np.random.default_rng(seed)), ["x0", "x1", "x2", "x3"])


def varying(name, size):
    style, _, kind = name.rpartition("-")
    limits = {"max_size": max(2000, 2 * size), "max_depth": 200}
    operator = getattr(cgp.Operators(cgp.Problem(*curve(20)), **limits, **{kind: style}), kind)
    parents = [tree_of(size, seed) for seed in range(1 + (kind == "crossover"))]

    def work():
        rng = np.random.default_rng(0)
        return [operator(*parents, rng) for _ in range(20)]

    return work


def large_trees(size):
    depth = round(np.log2(size))
    return evolving("sextic", population=200, initial_depth=depth, max_size=size, max_depth=50)


def time_constraints_and_formulas():
    scaling("CGP: parse constraints", "Python", [10, 100, 1000], "function", parsing_rules)
    scaling("CGP: normal form, with types", "Python", [10, 100, 1000], "function", compiling_rules)
    texts = {size: str(tree_of(size)) for size in SIZES}
    names = ["x0", "x1", "x2", "x3"]
    for feature, prepare in {
        "parse a formula": lambda n: partial(cgp.parse, texts[n], names),
        "print a formula": lambda n: tree_of(n).__str__,
        "predict 20 rows": lambda n: partial(tree_of(n).predict, curve(20)[0]),
    }.items():
        scaling(f"CGP: {feature}", "Python", SIZES, "node", prepare)


def time_operators():
    for name in [name for name in OPERATORS if name != "reproduction"]:
        sizes = SIZES[:-1] if name in ("fair-mutation", "50-150-mutation") else SIZES
        scaling(f"CGP: {name}, 20 calls", "Python", sizes, "node", partial(varying, name))


def time_runs():
    def row(feature, sizes, unit, prepare):
        scaling(f"CGP run: {feature}", "Python", sizes, unit, prepare)

    for problem in "even-7-parity", "kinematics":
        row(problem, POPULATIONS, "tree", lambda n, p=problem: evolving(p, population=n))
    choices = [{"selection": name} for name in ("proportionate", "over-selection")]
    choices += [{"adapt": "ams"}, {"adapt": "acgp", "acgp_interval": 2}]
    for chosen in choices:
        evolve = partial(evolving, "even-7-parity", **chosen)
        row(next(iter(chosen.values())), POPULATIONS, "tree", lambda n, e=evolve: e(population=n))
    row("by max_size", SIZES, "node", large_trees)
    for adapt in "none", "ams":
        fair = partial(evolving, "kinematics", mutation="fair", adapt=adapt)
        row(
            f"fair mutation, adapt {adapt}",
            [20, 200, 2000],
            "node",
            lambda n, f=fair: f(max_size=n),
        )
    cases = [20, 1000, 10_000, 100_000]
    for name, table in {"numbers": curve, "Booleans": majority}.items():
        row(name, cases, "case", lambda n, t=table: evolving(cgp.Problem(*t(n)), population=200))
    row("by inputs", [10, 100, 1000, 9000], "input", lambda n: evolving(cgp.Problem(*curve(50, n))))
    ace = partial(cgp.ace, "even-5-parity", iterations=2, settled=0, population=200, **BRIEF)
    scaling("CGP: ACE, 2 iterations", "Python", [2, 20, 200], "run", lambda n: partial(ace, runs=n))


def time_other_interfaces(folder):
    def checking(lines):
        rules = ["FTSPEC", "T_ROOT = *", *["T_(if)[1 2] = if d0 d1"] * lines, "T_(if)[0] = a0"]
        (folder / "rules.cgp").write_text("\n".join([*rules, "ENDSECTION", "ENDFILE"]))
        return command("cgp", "check", folder / "rules.cgp", "--problem", "6-multiplexer")

    def evolve(population):
        flags = f"--population {population} --generations 4 --seed 1 --workers 1"
        return command("cgp", "evolve", "even-7-parity", *flags.split())

    def fitting(rows):
        return partial(cgp.CGPRegressor(generations=10, random_state=1, n_jobs=1).fit, *curve(rows))

    def predicting(rows):
        return partial(fitting(100)().predict, curve(rows)[0])

    scaling("cgp check", "command", [10, 10_000], "line", checking, warm_up=False)
    scaling("cgp evolve", "command", [100, 100_000], "tree", evolve, warm_up=False)
    scaling("CGPRegressor.fit, 10 generations", "estimator", [20, 1000, 100_000], "row", fitting)
    scaling("CGPRegressor.predict", "estimator", [20, 1000, 100_000], "row", predicting)


def run(peers: Peers):
    workload_c(peers)
    with threadpool_limits(1), TemporaryDirectory() as folder:
        time_constraints_and_formulas()
        time_operators()
        time_runs()
        time_other_interfaces(Path(folder))
