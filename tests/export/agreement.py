"""Compare exports with the engine. `python -m tests.export.agreement 20000` is the long check."""

import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np

import push
from push.dialects import DIALECTS
from push.export.exporting import export

BATCH = 50
SEED = 7
TEXTS = ["", "a", "ab a", "12", "-7", " 2.5e1 ", "NaN", "Straße ǅ", '"\\\n', "hello world", "1e-12"]
LITERALS = {
    "integer": "0 1 1 2 3 -1 5 -4 100".split(),
    "float": "0.0 1.0 0.5 -2.5 3.0 1e-7 1e9".split(),
    "boolean": ["true", "false"],
    "char": [r"\a", r"\space", r"\1", r"\Z"],
    "string": ['""', '"a"', '"ab a"', '"42"'],
    "vector_integer": ["[]", "[1 2 3]", "[0]"],
    "vector_float": ["[0.5 -1.0]"],
    "vector_boolean": ["[true false]"],
    "vector_string": ['["a" "b c"]'],
    "name": ["a", "b", "n1"],
}
SCALARS = ["integer", "float", "boolean"]
SEQUENCES = ["char", "string", *(f"vector_{kind}" for kind in [*SCALARS, "string"])]


def value(rng, kind):
    if kind.startswith("vector_"):
        return [value(rng, kind[7:]) for _ in range(rng.randrange(5))]
    if kind == "integer":
        return rng.choice([0, 1, rng.randint(-4, 6), rng.randint(-4, 6), rng.randint(-300, 300)])
    if kind == "float":
        return rng.choice(
            [0.0, 2.0, rng.uniform(-2, 2), rng.gauss(0, 1) * 10 ** rng.randint(-12, 9)]
        )
    if kind == "char":
        return push.Char(rng.choice("aZ1 \né\U0001d7d8"))
    return rng.choice(TEXTS) if kind == "string" else rng.random() < 0.5


def engine_answers(programs, cases, outputs, **options):
    """Return the engine's answers, and whether it hit a limit, each by program and case."""
    columns = []
    for output in outputs:
        answers, limits = push.run_cases(
            programs, cases, output, workers=1, seed=SEED, return_limits=True, **options
        )
        columns.append(answers.tolist())
    answers = [
        [list(row) for row in zip(*each, strict=True)] for each in zip(*columns, strict=True)
    ]
    return answers, np.any(list(limits.values()), axis=0)


def run_isolated(jobs):
    script = Path(__file__).with_name("isolated.py")
    done = subprocess.run(
        [sys.executable, "-I", "-S", script], input=json.dumps(jobs), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def typed(answer):
    if isinstance(answer, list):
        return [*map(typed, answer)]
    return str(answer) if isinstance(answer, str) else (type(answer), answer)


def disagreements(programs, inputs, outputs, cases, tally=None, **options):
    """Describe each export, readable or exact, that differs from the engine where it must not."""
    wanted, limited = engine_answers(programs, cases, outputs, **options)
    jobs, checks = [], []
    for program, answers, hits in zip(programs, wanted, limited, strict=True):
        usual = export(program, inputs, outputs, **options)
        forms = [usual] + [export(program, inputs, outputs, exact=True, **options)] * (
            not usual.reason
        )
        if tally is not None:
            tally[usual.reason or ("a stack" if usual.uses_stack else "no stack")] += 1
        for form in forms:
            numbers = [n for n in range(len(cases)) if form.reason or not hits[n]]
            jobs.append((form.source, [(cases[n], {"seed": SEED, "case": n}) for n in numbers]))
            checks.append((program, form, [(cases[n], answers[n]) for n in numbers]))
    found = []
    for (program, form, expected), given in zip(checks, run_isolated(jobs), strict=True):
        for (case, answer), result in zip(expected, given, strict=True):
            if typed(answer) != typed(result if len(outputs) > 1 else [result]):
                shown = "the exact form" if form.reason else form.source
                found.append(
                    f"{program}\n{inputs} {outputs} {options}\n"
                    f"{case}: {answer}, not {result}\n{shown}"
                )
                break
    return found


def random_code(rng, atoms, points):
    members = []
    while points > 0:
        size = rng.randint(1, min(points, 9)) if rng.random() < 0.2 else 0
        members.append(random_code(rng, atoms, size - 1) if size else rng.choice(rng.choice(atoms)))
        points -= size or 1
    return f"({' '.join(members)})"


def random_batch(dialect, number):
    """Make programs from a few types, so that their instructions usually find operands."""
    rng = random.Random(f"{dialect} {number}")
    has_sequences = dialect in ("clojush", "propeller")
    kinds = rng.sample(SCALARS, rng.randint(1, 3))
    outputs = list(dict.fromkeys(["integer", *kinds]))
    if has_sequences:
        kinds += rng.sample(SEQUENCES, rng.randint(0, 3))
        outputs = [*dict.fromkeys(outputs + kinds), "printed", f"output_{kinds[-1]}1"]
    inputs = [rng.choice(kinds) for _ in range(rng.randint(1, 3))] + kinds[-1:]
    stacks = {"integer", "boolean", "printed", *kinds}
    stacks |= {name for name in ("exec", "code", "name", "type") if rng.random() < 0.6}
    if rng.random() < 0.15:
        stacks |= {"exec", "code", "name", "type", *SCALARS, *SEQUENCES}
    has_random = rng.random() < 0.25
    words = [
        spelling
        for spelling, word in DIALECTS[dialect].words.items()
        if not word.foreign and (has_random or not word.random)
        if word.stacks <= stacks
        or (dialect == "push1" and (len(word.variants) > 1 or "code" in stacks))
    ]
    literals = [text for kind in ["integer", *kinds] for text in LITERALS[kind]]
    literals += LITERALS["name"] * (2 * ("name" in stacks and not has_sequences))
    if dialect == "push1":
        literals += sorted(stacks & {*SCALARS, "code", "name", "type"}) * 2
    if has_sequences:
        literals += [outputs[-1]] + ["nil"] * (dialect == "clojush")
    steering = [w for w in words if "exec" in DIALECTS[dialect].words[w].stacks or "quote" in w]
    reading = [f"in{n + 1}" for n in range(len(inputs))]
    atoms = [words] * 5 + [literals, literals, reading, reading] + [steering or words]
    programs = [random_code(rng, atoms, rng.randint(3, 45)) for _ in range(BATCH)]
    options = {"step_limit": rng.choice([40, 200, 200, 500])}
    options["arithmetic"] = rng.choice([None, None, None, "plain", "strict"])
    tight = {"point_limit": 20, "depth_limit": 4, "length_limit": 6, "number_limit": 50}
    options |= {"point_limit": 300} | {k: v for k, v in tight.items() if rng.random() < 0.12}
    cases = [[value(rng, kind) for kind in inputs] for _ in range(6)]
    outputs = outputs if rng.random() < 0.7 else rng.sample(outputs, 1)
    return [push.parse(text, dialect) for text in programs], inputs, outputs, cases, options


def check(dialect, count, tally=None, first=0):
    for number in range(first, first + count // BATCH):
        *batch, options = random_batch(dialect, number)
        yield from disagreements(*batch, tally, **options)


if __name__ == "__main__":
    failures = 0
    forms = {name: Counter() for name in sys.argv[2:] or DIALECTS}
    for done in range(0, int(sys.argv[1]), 1000):
        for name, tally in forms.items():
            for description in check(
                name, min(1000, int(sys.argv[1]) - done), tally, done // BATCH
            ):
                failures += 1
                print(description)
            print(f"{tally.total()} of {name}, {failures} wrong in all: {dict(tally)}", flush=True)
    sys.exit(bool(failures))
