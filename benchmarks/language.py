"""The language, from text to answer: in Python, as `push run`, and in the REPL."""

import contextlib
import io
import os
import random
import tempfile

import numpy as np

import push
from benchmarks.timing import Peers, command, scaling
from push.repl.commands import respond
from push.repl.session import Console, Session

POINTS = [10, 100, 1000, 5000]
CASES = [1, 100, 10_000, 100_000]
STEPS = [1000, 10_000, 100_000, 1_000_000]
WORDS = {
    "push1": "+ - * / < = dup swap pop and or not integer float boolean in1 true x",
    "push3": "INTEGER.+ INTEGER.* INTEGER.< INTEGER.DUP FLOAT.- FLOAT.* BOOLEAN.NOT IN1 TRUE X",
    "clojush": r'integer_add float_mult string_concat string_reverse in1 "a,b" "" \c [1,2] true',
}
BRANCH = "IN1 {} INTEGER.% 2 INTEGER.% 0 INTEGER.= EXEC.IF ( 3 INTEGER.+ ) ( 2 INTEGER.- )"
LOOP = "( 0 {} EXEC.DO*COUNT ( IN1 INTEGER.* INTEGER.+ 1009 INTEGER.% ) )"
STRINGS = r"(in1 string_reverse \e \E string_replacechar in1 string_concat)"

rng = random.Random()


def text(points, dialect="push3"):
    """Random code, a quarter of whose atoms are numbers."""
    if points == 1:
        number = rng.choice([rng.randint(-999, 999), round(rng.uniform(-9, 9), 3)])
        return str(number) if rng.random() < 0.25 else rng.choice(WORDS[dialect].split())
    sizes, left = [], points - 1
    while left:
        sizes.append(rng.randint(1, min(left, 40)) if rng.random() < 0.2 else 1)
        left -= sizes[-1]
    return f"({' '.join(text(size, dialect) for size in sizes)})"


def code(points, dialect="push3"):
    return push.parse(text(points, dialect), dialect)


def integers(count):
    return np.array([[rng.randrange(10**6)] for _ in range(count)])


def words(count, length=20):
    return [["".join(rng.choices("abcde ", k=length))] for _ in range(count)]


def row(feature, sizes, unit, make, work, interface="Python"):
    """Time `work` on what `make` makes for each size."""

    def prepare(size):
        made = make(size)
        if (
            size in sizes[1:3] and size < 50_000
        ):  # a larger program has instructions that the first did not load
            work(made)
        return lambda: work(made)

    scaling(feature, interface, sizes, unit, prepare)


def reading():
    for dialect in WORDS:
        sizes = POINTS + [1_000_000] * (dialect == "push3")
        texts = {size: text(size, dialect) for size in sizes}
        row(f"Parse {dialect}", sizes, "point", texts.get, lambda t, d=dialect: push.parse(t, d))
        row(f"Print {dialect}", sizes, "point", lambda n, d=dialect: code(n, d), str)
    row(
        "Parse programs of 20 points",
        [10, 1000],
        "program",
        lambda count: [text(20) for _ in range(count)],
        lambda texts: [push.parse(each) for each in texts],
    )


def running():
    def on_cases(program, output="integer"):
        parsed = push.parse(program)
        return lambda cases: push.run_cases(parsed, cases, output, workers=1)

    def on_100(programs, cases=integers(100)):  # noqa: B008 - never written
        return push.run_cases(programs, cases, workers=1, step_limit=10**7)

    def loop(steps):
        return push.parse(LOOP.format(steps // 10))

    def branches(count):
        return push.parse(f"( 0 {' '.join(BRANCH.format(n + 2) for n in range(count))} )")

    def deep(count):
        return push.State({"integer": list(range(count))})

    row("run", POINTS, "point", code, lambda program: push.run(program, [7]))
    row("run, a loop", STEPS, "step", loop, lambda p: push.run(p, [7], step_limit=10**7))
    row("run, from a state", [10, 1000, 50_000], "item", deep, lambda s: push.run("+", state=s))
    fifty = text(50)
    row("run_each", [1, 100, 1000], "case", integers, lambda cases: push.run_each(fifty, cases))
    row("run_cases, an array", CASES, "case", integers, on_cases(fifty))
    row("run_cases, lists", CASES, "case", lambda n: integers(n).tolist(), on_cases(fifty))
    row("run_cases, strings", CASES, "case", words, on_cases(STRINGS, "string"))
    row(
        "run_cases, 100 long strings",
        [10, 100, 2000],
        "character",
        lambda length: words(100, length),
        on_cases(STRINGS, "string"),
    )
    row("run_cases, CODE's top", [1, 100, 1000], "case", integers, on_cases(fifty, "code"))
    row("run_cases on 100 cases", POINTS, "point", code, on_100)
    row("run_cases on 100 cases, branches", [10, 100, 1000], "branch", branches, on_100)
    row("run_cases on 100 cases, a loop", STEPS, "step", loop, on_100)

    def huge_loop(points):
        body = "CODE.DUP CODE.CDR CODE.POP 1 INTEGER.+"
        return push.parse(f"( 0 CODE.QUOTE ({' 1' * (points - 1)} ) EXEC.Y ( {body} ) )")

    row(
        "run_cases, an endless loop over large code",
        [10_000, 999_000],
        "point",
        huge_loop,
        lambda program: push.run_cases(program, [[]], point_limit=10**6),
    )

    def debugger(steps):
        return push.Debugger(loop(steps), [7], step_limit=10**7)

    row("Debugger, to the end and back one", STEPS, "step", debugger, lambda d: d.resume().back())
    row("Debugger, a trace", [100, 5000], "step", debugger, lambda d: list(d.go_to(0).trace()))


@push.instruction
def own_reverse(v: list[int]) -> list[int]:
    return v[::-1]


@push.instruction
def own_occurrences(v: list[int], wanted: int) -> int:
    count = 0
    for item in v:
        count += item == wanted
    return count


@push.instruction
def own_concat(a: list[int], b: list[int]) -> list[int]:
    return a + b


@push.instruction
def own_string_reverse(text: str) -> str:
    return text[::-1]


def extending():
    """Time users' instructions beside the built-in ones, each 100 times on 1,000 cases."""
    shapes = {
        "{0}": [
            ("vector_integer_reverse", "own_reverse"),
            ("string_reverse", "own_string_reverse"),
        ],
        "in1 {1} {0}": [("vector_integer_occurrencesof", "own_occurrences")],
        "in1 {0} vector_integer_rest 20 vector_integer_take": [
            ("vector_integer_concat", "own_concat")
        ],
    }

    def vectors(length):
        return [[rng.choices(range(9), k=length)] for _ in range(1000)]

    for shape, pairs in shapes.items():
        for name in (name for pair in pairs for name in pair):
            parsed = push.parse(
                f"(in1 {' '.join(shape.format(name, n) for n in range(100))})", "clojush"
            )
            make = (lambda length: words(1000, length)) if "string" in name else vectors
            row(
                f"run_cases, {name}",
                [5, 20, 100],
                "item",
                make,
                lambda cases, program=parsed: push.run_cases(program, cases, workers=1),
            )


def commands():
    def session(items):
        return answer(Session.empty(), f"({' 1' * items})")

    def answer(before, line="(2 3 + dup *)"):
        with contextlib.redirect_stdout(io.StringIO()):
            return respond(before, line, Console())

    def piped(lines):
        return command("push", input="".join(f"({n} 3 + dup *)\n" for n in range(lines)))

    row("A line, by the depth of the stack", [10, 1000, 50_000], "item", session, answer, "REPL")
    scaling("Piped lines, with start-up", "REPL", [1, 100, 1000], "line", piped)
    scaling("push --help", "command", [1], "call", lambda _: command("push", "--help"))
    scaling(
        "push run, warm",
        "command",
        [10, 5000, 100_000],
        "point",
        lambda points: command("push", "run", "-", "--input", 7, input=text(points)),
    )
    with tempfile.TemporaryDirectory() as empty:
        cold = command("push", "run", "-e", "(2 3 +)", env=os.environ | {"NUMBA_CACHE_DIR": empty})
        scaling("push run, cold", "command", [1], "call", lambda _: cold, warm_up=False)


def run(peers: Peers):
    reading()
    running()
    extending()
    commands()
