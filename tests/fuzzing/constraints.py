"""Constraints files, through to the trees that grow under them; and formulas.

The first byte picks the reader and the problem, and the second picks settings.
"""

import tempfile
from pathlib import Path

import numpy as np

import cgp
from cgp.adaptation.settings import ADAPTATIONS
from cgp.constraints.sets import MutationSets
from cgp.constraints.writing import account, members
from cgp.operators.mutations_and_crossovers import OPERATORS
from cgp.problems import problem_named
from cgp.trees.functions import BOOLEAN, NUMERIC
from cgp.trees.language import quoted
from push import PushError
from tests.fuzzing.mutation import mutate

EXAMPLES = Path(__file__).parents[2] / "examples"
ODD_NAMES = ["x", "X", "unit price", "root", "ENDFILE", "T_", "*", "\xe9\xb2", '"\\']
_ROWS = np.random.default_rng(0).normal(size=(9, len(ODD_NAMES)))
PROBLEMS = [
    problem_named("11-multiplexer"),
    problem_named("kinematics"),
    cgp.Problem(_ROWS, _ROWS[:, 0] ** 3, ODD_NAMES, "+ - * / neg where"),
]
FILES = [(EXAMPLES / name).read_text() for name in ("addresses.cgp", "dimensions.cgp")]
FORMULAS = [
    'x*(2.5 - -X)/"unit price" + where(less(x, 1e-3), -(root), .5) - (T_ - "*")',
    "if(x, not(X), xor(root, nand(x, ENDFILE)))",
]
WORDS = [
    *(label for problem in PROBLEMS for label in problem.language.labels),
    *"FTSPEC WEIGHT TYPE TYPELIST ENDSECTION T_ROOT F_ROOT F_ ROOT length speed 0 1 2".split(),
    *r'1e-99 1e12 1e308 5e-324 "" "\ud800" "\u0078" "\q" ( ) -( neg( sqrt( +x *2 ,'.split(),
]
WEIGHTS = "0 0 1 1 0.25 7 1e-99 1e12".split()
_FILE = Path((_FOLDER := tempfile.TemporaryDirectory()).name) / "rules.cgp"


def generate(rng):
    reader = rng.choice([0, 1, 2, 0, 1, 2, 3])
    if reader == len(PROBLEMS):
        text = rng.choice(FORMULAS)
    elif reader < len(FILES) and rng.random() < 0.3:
        text = FILES[reader]
    else:
        text = _random_file(rng, PROBLEMS[reader].language)
    data = text.encode()
    if reader == len(PROBLEMS) or text in FILES or rng.random() < 0.4:
        data = mutate(rng, data, WORDS, [other.encode() for other in FILES + FORMULAS])
    return bytes([reader, rng.randrange(256)]) + data


def _random_file(rng, language):
    """One that is well formed, and may or may not admit a tree."""
    labels = [quoted(name) for name in language.labels]
    functions, kinds = labels[: len(language.functions)], ["p", "q", '"r s"'][: rng.randint(1, 3)]

    def some(names):
        return "*" if rng.random() < 0.2 else " ".join(rng.sample(names, rng.randint(1, 4)))

    def slot():
        return "ROOT" if rng.random() < 0.2 else f"({some(functions)})[{rng.choice('0*')}]"

    def lines(make):
        return [make() for _ in range(rng.randint(0, 5))]

    specs = ["T_ROOT = *", *rng.choice([["T_(*)[*] = *"], [f"T_(*)[*] = {some(labels)}"]])]
    specs += lines(lambda: f"{rng.choice('TTF')}_{slot()} = {some(labels)}")
    specs += [f"F_({some(functions)}) = {some(functions)}"] * rng.randint(0, 1)
    weights = lines(lambda: f"{slot()}({some(labels)}) = {rng.choice(WEIGHTS)}")
    types = {f"TYPELIST = {' '.join(kinds)}": 0, f"ROOT = {rng.choice(kinds)}": 0}
    for label, arity in zip(labels, language.arities, strict=True):
        for _ in range(rng.randint(1, 4) if arity else 1):
            taken = f"({' '.join(rng.choices(kinds, k=arity))})" * bool(arity)
            types[f"({label}){taken} = {rng.choice(kinds)}"] = 0
    sections = [["FTSPEC", *specs], ["WEIGHT", *weights], ["TYPE", *types]]
    chosen = rng.sample(sections, rng.randint(1, 3))
    return "\n".join([*(line for each in chosen for line in [*each, "ENDSECTION"]), "ENDFILE"])


def check(data):
    if data[0] == len(PROBLEMS):
        _check_formula(data[2:].decode(errors="ignore"))
    else:
        _FILE.write_bytes(data[2:])
        _check_file(PROBLEMS[data[0]], data[1])


def _read_back(read, text):
    """What we write must never be refused."""
    try:
        return read(text)
    except PushError as error:
        raise AssertionError(f"our own text is refused: {error}") from error


def _check_formula(text):
    tree = cgp.parse(text, ODD_NAMES)
    again = _read_back(lambda own: cgp.parse(own, ODD_NAMES), str(tree))
    assert again.nodes.tobytes() == tree.nodes.tobytes() and again == tree
    assert len(tree.predict(_ROWS > 0 if tree.language.boolean else _ROWS)) == len(_ROWS)


def _check_file(problem, seed):
    pick = np.random.default_rng(seed).choice
    settings = {name: str(pick([*OPERATORS.styles(name)])) for name in ("crossover", "mutation")}
    settings |= {"max_depth": int(pick([1, 4, 17])), "max_size": int(pick([3, 12, 40]))}
    settings |= {"adapt": str(pick(ADAPTATIONS)), "acgp_interval": 2, "regrow": seed % 2}
    settings |= {"population": 12, "generations": 2, "crossover_rate": 0.5, "mutation_rate": 0.5}
    run = cgp.Run(problem, constraints=_FILE, seed=seed, workers=1, **settings)
    sets, language = run.sets, problem.language
    account(sets).encode()
    for _ in run:
        for tree in run.programs():
            assert _end(sets, tree.instances, 0, 0, settings["max_depth"]) == tree.size
            assert tree.size <= settings["max_size"]
    _read_back(run.restore, run.state())
    result = run.result()
    again = _read_back(
        lambda own: MutationSets(cgp.Constraints(text=own), language), result.constraints
    )
    assert members(again).keys() == members(sets).keys() and (again.fits == sets.fits).all()
    assert np.allclose(again.weights, run.weights, rtol=1e-12, atol=2e-100)
    formula = _read_back(lambda own: cgp.parse(own, language.inputs), str(result.program))
    assert formula == result.program


def _end(sets, instances, at, place, levels):
    """Where the subtree ends, once each of its nodes is seen to be one that may be drawn there."""
    instance = instances[at]
    assert levels >= 0 and sets.fits[place, instance]
    assert sets.weights[sets.slot[place], sets.label[instance]] > 0
    at += 1
    for child in range(sets.arity[instance]):
        at = _end(sets, instances, at, sets.first_place[instance] + child, levels - 1)
    return at


for _problem in PROBLEMS:  # to compile
    cgp.evolve(_problem, population=9, generations=2, adapt="acgp", acgp_interval=2, workers=1)
for _name, _function in (NUMERIC | BOOLEAN).items():
    _check_formula(f"{_name}({', '.join('x' * _function.arity)})")
