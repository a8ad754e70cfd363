"""The spellings of Clojush's tags and environments."""

from dataclasses import dataclass

from push.dialects.clojure import ClojureDialect
from push.dialects.vocabulary import WORDS, Word
from push.engine.declaration import Instruction
from push.instructions import environments, tags
from push.language.opcodes import BOOLEAN, CHAR, CODE, EXEC, NUMBERS, STACK_NAMES, STRING, VECTORS

_SCALARS = (EXEC, CODE, *NUMBERS, BOOLEAN, CHAR, STRING)


@dataclass(frozen=True, eq=False)
class _FamilyWord(Word):
    """A word that also needs "tag" or "environment", so that a gene pool has it only if asked."""

    family: str

    @property
    def stacks(self) -> frozenset[str]:
        return super().stacks | {self.family}


def add_tags_and_environments(dialect: ClojureDialect) -> None:
    """Add the words, in the order that their instructions rely on to find each other's opcodes."""

    def add(family: str, spelling: str, stack: int, instruction: Instruction) -> None:
        dialect.add(spelling, {stack: instruction})
        word = dialect.words[spelling]
        word = _FamilyWord(word.spelling, word.opcode, word.variants, family)
        dialect.words[spelling] = WORDS[word.opcode] = word

    paired = {f"tag_{STACK_NAMES[stack]}": (stack, tags.tag) for stack in _SCALARS}
    paired |= {"tagged": (EXEC, tags.tagged), "untag": (EXEC, tags.untag)}
    for name, (stack, instruction) in paired.items():
        add("tag", f"{name}_0", stack, instruction)
        add("tag", f"integer_{name}_instruction", EXEC, tags.with_integer_tag)
    add("tag", "tagged_code_0", CODE, tags.tagged)
    add("tag", "tagged_when_0", EXEC, tags.tagged_when)
    for stack in VECTORS:
        add("tag", f"tag_{STACK_NAMES[stack]}_0", stack, tags.tag_vector)

    add("environment", "environment_new", EXEC, environments.environment_new)
    add("environment", "environment_begin", EXEC, environments.environment_begin)
    add("environment", "return_tagspace", EXEC, environments.return_tagspace)
    add("environment", "environment_end", EXEC, environments.environment_end)
    for stack in _SCALARS:
        name = STACK_NAMES[stack]
        add("environment", f"return_from{name}", stack, environments.return_from)
        add("environment", f"return_{name}_pop", stack, environments.return_pop)
        add("environment", f"return_tag_{name}_0", stack, environments.return_tag)
    for stack in VECTORS:
        add("environment", f"return_tag_{STACK_NAMES[stack]}_0", stack, tags.tag_vector)
