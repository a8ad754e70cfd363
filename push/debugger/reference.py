"""The instruction reference, made from the declarations: for help, and for the manual."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from push.debugger.explaining import same_operation
from push.dialects import DIALECTS, Dialect
from push.dialects.clojure import listed_spelling
from push.dialects.dialect import fold
from push.dialects.vocabulary import Word
from push.engine.declaration import OWN, Instruction, Kind
from push.errors import unknown
from push.language.datatypes import DATATYPES
from push.language.opcodes import STACK_NAMES
from push.plumbing.importing import reference_to

_PREFACE = """\
# Instructions

`push instructions --markdown` writes this page from the instructions' declarations. For one
instruction, use `push instructions NAME`, or `:help NAME` in [the REPL](../guide/repl.md).

A stack effect lists what an instruction pops, an arrow, and what it pushes. On each side, the
last item of a type is the top of that stack: `a:INTEGER b:INTEGER -> INTEGER` pops `b`, then `a`.
On EXEC, the top is what runs next. An instruction that lacks an operand does nothing, and pops
nothing. In Push1, `T` is the highest type on the TYPE stack that the instruction has, or else
INTEGER.
"""


@dataclass(frozen=True)
class Entry:
    """One meaning of a spelling."""

    spelling: str
    effect: str
    meaning: str
    origin: str  # For a user's instruction, this is its `module:name`.

    def __str__(self) -> str:
        text = self.meaning + (f" Declared by {self.origin}." if self.origin else "")
        body = textwrap.wrap(text.strip(), 80, initial_indent="    ", subsequent_indent="    ")
        return "\n".join([f"{self.spelling}   {self.effect}", *body])


def entries(word: Word, dialect: Dialect) -> Iterator[Entry]:
    """Yield an entry for each meaning of a word. In Push1, the meaning can depend on the type."""
    types: dict[tuple[str, str, str], list[str]] = {}
    for stack, instruction in word.variants.items():
        origin = reference_to(instruction.function) if instruction.foreign else ""
        origin = DATATYPES[stack].origin if word.comes_with_type else origin
        key = _effect(instruction, stack), instruction.meaning, origin
        types.setdefault(key, []).append(STACK_NAMES[stack].upper())
    for (effect, meaning, origin), names in types.items():
        generic = len(names) > 1 and "{own}" in effect
        effect = effect.replace("{own}", "T" if generic else names[0])
        if generic or (len(types) > 1 and names[0] not in effect):
            any_type = len(names) == len(dialect.stacks)
            effect += f"  [T: {'any type' if any_type else ', '.join(names)}]"
        yield Entry(dialect.cased(word.spelling), effect, meaning, origin)


def _effect(instruction: Instruction, own: int) -> str:
    def stack(kind: Kind) -> str:
        return "{own}" if kind.stack == OWN else STACK_NAMES[kind.on(own)].upper()

    taken = [f"{name}:{stack(kind)}" for name, kind in instruction.operands.items()]
    return instruction.effect or " ".join([*taken, "->", *map(stack, instruction.results)])


def describe(topic: str, dialect: str | None = None) -> str:
    """Explain an instruction, an operation (`yank`) or a type (`boolean`) of any dialect."""
    name = listed_spelling(fold(topic))
    dialects = sorted(DIALECTS.values(), key=lambda each: each.name != dialect)
    for each in dialects:
        exact = [spelling for spelling in (name, f":{name}") if spelling in each.words]
        spellings = exact or same_operation(name, each)
        found = [entry for spelling in spellings for entry in entries(each.words[spelling], each)]
        text = "\n".join(map(str, found)) or _of_type(name, each)
        if text:
            return text if dialect in (None, each.name) else f"In {each.name}:\n{text}"
    raise unknown("instruction", topic, (spelling for each in dialects for spelling in each.words))


def _of_type(name: str, dialect: Dialect) -> str:
    words = dialect.words.values()
    return _listed([w for w in words if name in (STACK_NAMES[s] for s in w.variants)], dialect)


def listing(dialect: Dialect) -> str:
    """List the spellings of all the dialect's instructions."""
    return _listed(list(dialect.words.values()), dialect)


def _listed(words: list[Word], dialect: Dialect) -> str:
    text = "  ".join(dialect.cased(word.spelling) for word in words)
    return textwrap.fill(text, 80, break_on_hyphens=False)


def markdown() -> str:
    """Write the manual's page on the instructions."""
    lines = [_PREFACE]
    for dialect in DIALECTS.values():
        lines += [f"## {dialect.name}", "", "| Instruction | Stack effect | Meaning |"]
        lines.append("|---|---|---|")
        for word in dialect.words.values():
            for entry in entries(word, dialect):
                cells = f"`{entry.spelling}`", f"`{entry.effect}`", entry.meaning
                lines.append("| " + " | ".join(c.replace("|", r"\|") for c in cells) + " |")
        lines.append("")
    return "\n".join(lines[:-1])
