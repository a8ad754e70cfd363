"""Hostile programs of every dialect, under tight limits. Run it with NUMBA_BOUNDSCHECK=1.

Besides staying in bounds, a program must give the same alone, in a group, and in a heap so small
that it is collected every few steps.
"""

import json
from unittest.mock import patch

import push
from push.dialects import CLOJUSH, PUSH1, PUSH3
from push.language.literals import literal_text

EDGES = {
    "integer": [0, 1, 2, 3, 5, -1, 7, 64, 127, 2**31, 10**12, 2**63 - 1, -(2**63)],
    "float": [0.0, 0.5, -1.5, 3.0, 5e-324, 1e-7, 1e19, 1.7e308, -1.7e308],
    "boolean": [True, False],
    "char": [push.Char(char) for char in "a1 Z\n\0é\U0001f600"],
    "string": ["", "a", " ", "ab a", "aaaaaaab", "aaab", "-12", "1e400", "Straße İ", "x y " * 30],
}
VECTORS = [f"vector_{kind}" for kind in ("integer", "float", "boolean", "string")]
LOOPS = {
    PUSH1: ["code dup do", "code dup do*", "code quote", "code map"],
    PUSH3: ["exec.y", "exec.do*times", "exec.do*count", "exec.do*range", "exec.if", "exec.dup"],
    CLOJUSH: ["exec_y", "exec_do*count", "exec_do*while", "exec_if", "exec_string_iterate"],
}
LIMITS = {
    "step_limit": [0, 20, 150, 150, 600, 600],
    "point_limit": [1, 12, 60, 300, 300],
    "depth_limit": [0, 2, 9, 100, 1000, 1000],
    "length_limit": [0, 3, 50, 400, 400],
    "number_limit": [None, None, 1, 100, 1e12],
    "push_inputs": [True, False],
    "push_code": [True, False],
}


def value(rng, kind):
    if kind in VECTORS:
        return [value(rng, kind.removeprefix("vector_")) for _ in range(rng.choice([1, 2, 3, 9]))]
    return rng.choice(EDGES[kind])


def atoms(rng, dialect, kinds):
    """A few dozen, on a few stacks, so that they meet each other's results."""
    stacks = {*kinds, "integer", "boolean", "exec", "printed", rng.choice(["code", "name", "char"])}
    words = [name for name, word in dialect.words.items() if not word.foreign]
    if dialect is not PUSH1:
        words = [name for name in words if dialect.words[name].stacks <= stacks]
    others = [*dialect.literals, "x", "y"] if dialect is not CLOJUSH else [f"output_{kinds[0]}1"]
    inputs = [f"in{number + 1}" for number in range(len(kinds))] * 3
    literals = [literal_text(value(rng, kind)) for kind in [*kinds, "integer"] * 2]
    return rng.choices(words, k=rng.choice([4, 15, 60])) + others + inputs + literals


def block(rng, dialect, pool, depth):
    parts = []
    for _ in range(rng.randint(0, 16 >> depth)):
        if depth < 3 and rng.random() < 0.15:
            parts += [rng.choice([*LOOPS[dialect], ""]), block(rng, dialect, pool, depth + 1)]
        else:
            parts.append(rng.choice(pool))
    return f"({' '.join(parts)})"


def generate(rng):
    dialect = rng.choice([PUSH1, PUSH3, CLOJUSH, CLOJUSH])
    types = [*EDGES, "string", *VECTORS] if dialect is CLOJUSH else ["integer", "float", "boolean"]
    kinds = rng.choices(types, k=3)
    pool = atoms(rng, dialect, kinds)
    rows = [[value(rng, kind) for kind in kinds] for _ in range(rng.choice([2, 3, 9, 9, 9, 66]))]
    job = {
        "programs": [
            f"(in1 in2 in3 {' '.join(block(rng, dialect, pool, 0) for _ in range(3))})"
            for _ in range(20)
        ],
        "kinds": kinds,
        "rows": rows,
        "room": rng.choice([60, 400, 400, 3000]),
        "options": {name: rng.choice(choices) for name, choices in LIMITS.items()},
    }
    job["options"] |= {"dialect": dialect.name, "seed": rng.randrange(100)}
    return json.dumps(job).encode()


def check(data):
    job = json.loads(data)
    kinds, options = job["kinds"], job["options"]
    program, *others = (push.parse(text, options["dialect"]) for text in job["programs"])
    rows = [
        [push.Char(item) if kind == "char" else item for item, kind in zip(row, kinds, strict=True)]
        for row in job["rows"]
    ]
    states = push.run_each(program, rows, **options)
    assert push.run(program, rows[0], **options) == states[0]
    with patch("push.engine.memory.ROOM", job["room"]):
        assert push.run_each(program, rows, **options) == states
        answers = push.run_cases(program, rows, kinds[0], workers=1, **options)
    assert answers[0].tolist() == [(state.stacks[kinds[0]] or [None])[-1] for state in states]
    together, alone = (
        push.run_cases(others, some, kinds[0], workers=1, **options) for some in (rows, rows[:1])
    )
    assert together[:, 0].tolist() == alone[:, 0].tolist()
