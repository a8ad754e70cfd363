"""Seeded random programs, inputs and limits, for comparing the engine with the oracle.

Uniformly drawn instructions mostly lack their arguments. So each flavour favours some
instructions, and mixes in phrases that put suitable arguments in front of them.
"""

from random import Random

from . import oracle
from .oracle import push1
from .tables import MAX_INT, MIN_INT

EXTREME_INTEGERS = [
    *(MAX_INT, MAX_INT - 1, MIN_INT, MIN_INT + 1, 2**62, -(2**62), 2**53 + 1, 2**32, -(2**31)),
    *(3037000500, 10**12, -(10**12), 10**6, 101, -100),
]
EXTREME_FLOATS = [
    *(1.7976931348623157e308, -1e308, 1e200, 1e-200, 5e-324, -1e-300, 2.0**63, -(2.0**63)),
    *(1e12, -1e20, 100.5, -0.0),
]
NAMES = ["a", "b", "c"]
COLUMNS = ["integer", "boolean", "float", "integer"]
INPUTS = {"integer": ["in1", "in4"], "boolean": ["in2"], "float": ["in3"]}

LEFT_OUT = ("rand", "randboundname", "code.instructions")
WORDS = {
    dialect: [word for word in machine.INSTRUCTIONS if not word.endswith(LEFT_OUT)]
    for dialect, machine in oracle.DIALECTS.items()
}

# The types and the instruction words that each flavour favours; an empty string favours all.
FLAVOURS = {
    "uniform": ("", ""),
    "code": ("code", ""),
    "numbers": ("integer float boolean", ""),
    "control": ("exec code", "do do* if map quote k s y do*range do*count do*times = dup pop yank"),
    "loops": ("", "pop dup swap rot yank yankdup pull pulldup shove stackdepth flush = max not if"),
    "names": ("", "set get define definition quote fromname = dup swap"),
    "types": (
        "",
        "convert instructions pull pulldup yank yankdup shove rot rep swap = stackdepth "
        "fromboolean frominteger fromfloat fromname",
    ),
}


class Generator:
    def __init__(self, rng: Random, dialect: str, flavour: str):
        self.rng = rng
        self.dialect = dialect
        self.flavour = flavour
        self.quote = "quote" if dialect == "push1" else "code.quote"
        kinds, words = map(str.split, FLAVOURS[flavour])
        if dialect == "push1":
            pairs = [(k, w) for k in push1.TYPES for w in push1.METHODS[k] if w in WORDS[dialect]]
        else:
            pairs = [tuple(word.split(".")) for word in WORDS[dialect]]
        self.favoured = [
            (kind, word)
            for kind, word in pairs
            if (not kinds or kind in kinds) and (not words or word in words)
        ]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def value(self, kind: str):
        if kind == "boolean":
            return self.chance(0.5)
        if self.chance(0.4 if self.flavour == "numbers" else 0.04):
            return self.rng.choice(EXTREME_INTEGERS if kind == "integer" else EXTREME_FLOATS)
        if kind == "integer":
            return self.rng.randint(-2, 6)
        return self.rng.randint(-4, 6) / 2 if self.chance(0.7) else self.rng.uniform(-10, 10)

    def data(self, depth: int = 2) -> str:
        """Code from few atoms, so that searches and substitutions often find a match."""
        if depth == 0 or self.chance(0.35):
            return self.rng.choice(["a", "a", "a", "b", "1", "1", "1.0", "true", "()", "float"])
        return f"({' '.join(self.data(depth - 1) for _ in range(self.rng.randint(0, 3)))})"

    def argument(self, kind: str, depth: int) -> str:
        """Text that pushes an item of this type, often one that differs between cases."""
        if kind == "name":
            protect = "name.quote " if self.dialect == "push3" and self.chance(0.4) else ""
            return protect + self.rng.choice(NAMES)
        if kind == "type":
            return self.rng.choice(push1.TYPES)
        if kind in ("code", "exec"):
            runnable = self.chance(0.15 if self.flavour == "code" else 0.7)
            item = self.block(depth - 1) if runnable else self.data(self.rng.randint(0, 3))
            return f"{self.quote} {item}" if kind == "code" else item
        return self.rng.choice(INPUTS[kind]) if self.chance(0.45) else str(self.value(kind))

    def phrase(self, depth: int) -> str:
        """A favoured instruction with what it is likely to need."""
        kind, word = self.rng.choice(self.favoured)
        if word == "convert":
            source = self.rng.choice(push1.TYPES)
            return f"{self.argument(source, depth)} {source} {kind} convert"
        needs = [kind] * (3 if word in ("subst", "rot", "s") else self.rng.randint(0, 2))
        if word.startswith("from"):
            needs = [word.removeprefix("from")]
        elif word in ("set", "get", "define", "definition"):
            needs.append("name")
        elif word == "if":
            needs.append("boolean")
        elif word == "do*range":
            needs += ["integer", "integer"]
        elif word.startswith(("nth", "yank", "pull", "shove", "insert", "extract", "do*")):
            needs.append("integer")
        if self.dialect == "push1":
            call = f"{kind} {word}" if word in push1.METHODS["name"] or self.chance(0.3) else word
        else:
            call = f"{kind}.{word}"
        before = [self.argument(need, depth) for need in needs if need != "exec"]
        after = [self.argument(need, depth) for need in needs if need == "exec"]
        return " ".join([*before, call, *after])

    def fork(self, depth: int) -> str:
        """A branch on an input, or code made from one, which sends cases different ways."""
        kind = self.rng.choice(COLUMNS)
        source = self.rng.choice(INPUTS[kind])
        a, b = self.block(depth - 1), self.block(depth - 1)
        if self.dialect == "push1":
            forks = [f"{source} {kind} code convert", f"in2 quote {a} quote {b} if"]
        else:
            forks = [f"{source} code.from{kind}", f"in2 exec.if {a} {b}"]
        return self.rng.choice(forks)

    def atom(self) -> str:
        if self.chance(0.55):
            return self.rng.choice(WORDS[self.dialect])
        kinds = ["integer", "integer", "float", "boolean", "name"]
        return self.argument(self.rng.choice(kinds + ["type"] * (self.dialect == "push1")), 0)

    def item(self, depth: int) -> str:
        if depth >= 0 and self.chance(0.06):
            return self.fork(depth)
        if depth >= 0 and self.chance(0.15 if self.flavour == "uniform" else 0.6):
            return self.phrase(depth)
        if depth > 0 and self.chance(0.2):
            return self.block(depth - 1)
        return (
            self.rng.choice(NAMES) if self.flavour == "names" and self.chance(0.5) else self.atom()
        )

    def block(self, depth: int, longest: int = 4) -> str:
        return f"({' '.join(self.item(depth) for _ in range(self.rng.randint(0, longest)))})"

    def loop(self, depth: int) -> str:
        """A loop that is long or endless. Its body is short, so that it often repeats exactly."""
        items = [self.item(0) for _ in range(self.rng.randint(0, 3))]
        if depth and self.chance(0.2):
            items.append(self.loop(depth - 1))
        body = " ".join(items)
        if self.dialect == "push1":
            ending = self.rng.choice(["code dup do*", "code dup do", "code dup do* 1"])
            return f"quote ({body} {ending}) code dup do*"
        count = self.rng.choice(["9", "40", "70", "1000", "in1 30 integer.+", str(MAX_INT)])
        start = self.rng.choice(["0", "in4", "95", str(MIN_INT)])
        return self.rng.choice(
            [
                f"exec.y ({body})",
                f"exec.y ({body})",
                f"{count} exec.do*times ({body})",
                f"{count} exec.do*count ({body})",
                f"{start} {count} exec.do*range ({body})",
                f"{start} {count} code.quote ({body}) code.do*range",
                f"again exec.define ({body} again {self.atom()}) again",
            ]
        )

    def program(self) -> str:
        if self.flavour == "loops":
            return f"({self.block(1)} {self.loop(1)} {self.block(1)} {self.loop(0)})"
        return self.block(depth=2, longest=40 if self.flavour == "uniform" else 14)

    def cases(self, count: int) -> list[list]:
        """Rows of inputs. Each column has one type, and some columns have one value."""
        kinds = COLUMNS if self.chance(0.7) else self.rng.choices(COLUMNS, k=self.rng.randint(1, 4))
        columns = []
        for kind in kinds:
            values = [self.value(kind) for _ in range(count)]
            columns.append([values[0]] * count if self.chance(0.1) else values)
        return [list(inputs) for inputs in zip(*columns, strict=True)]

    def options(self) -> dict:
        options = {
            "push_inputs": self.chance(0.7),
            "push_code": self.chance(0.5),
            "step_limit": 300,
            "point_limit": self.rng.choice([100, 100, 1000]),
        }
        if self.flavour == "loops":
            options["step_limit"] = self.rng.randint(270, 450)
            options["depth_limit"] = self.rng.choice([3, 40, 90, 1000, 1000])
            return options
        if self.chance(0.4):
            return options
        tight = {
            "step_limit": self.rng.randint(1, self.rng.choice([30, 300])),
            "number_limit": self.rng.choice([1, 2, 5, 100, 10**12]),
            "point_limit": self.rng.randint(1, self.rng.choice([8, 50])),
            "depth_limit": self.rng.randint(1, self.rng.choice([3, 10])),
        }
        return options | {name: limit for name, limit in tight.items() if self.chance(0.5)}
