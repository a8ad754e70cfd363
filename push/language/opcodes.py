"""The numbers that stand for stacks, and the opcodes that are fixed for compiled code.

Other opcodes are given out by `push.dialects.vocabulary`. An opcode means something only in
its own process, so files store programs as text.
"""

from collections.abc import Iterator


class _StackNames:
    """The names of the stacks that users see, by their numbers. Declaring a type adds one."""

    def __init__(self, *names: str) -> None:
        self._names = dict(enumerate(names))

    def __getitem__(self, stack: int) -> str:
        return self._names[stack]

    def __setitem__(self, stack: int, name: str) -> None:
        self._names[stack] = name

    def __iter__(self) -> Iterator[str]:
        return iter(self._names.values())

    def index(self, name: str) -> int:
        """Return the number of the stack that has this name."""
        return list(self._names)[list(self).index(name)]


INTEGER, FLOAT, BOOLEAN, CODE, TYPE, NAME, EXEC = range(7)
CHAR, STRING, VECTOR_INTEGER, VECTOR_FLOAT, VECTOR_BOOLEAN, VECTOR_STRING = range(7, 13)
STACK_NAMES = _StackNames(
    *("integer", "float", "boolean", "code", "type", "name", "exec", "char", "string"),
    *("vector_integer", "vector_float", "vector_boolean", "vector_string"),
)
TYPES = (INTEGER, FLOAT, BOOLEAN, CODE, TYPE, NAME)  # Push1's TYPE stack can hold these.
NUMBERS = (INTEGER, FLOAT)
VECTORS = (VECTOR_INTEGER, VECTOR_FLOAT, VECTOR_BOOLEAN, VECTOR_STRING)
SEQUENCES = (STRING, *VECTORS)
ELEMENTS = dict(zip(SEQUENCES, (CHAR, INTEGER, FLOAT, BOOLEAN, STRING), strict=True))
DATA = (*NUMBERS, BOOLEAN, CHAR, *SEQUENCES)  # Values of these types can differ between cases.

# The bindings are two more stacks, side by side: a name and a type, and the value as code.
KEYS, BOUND = 13, 14
OUTPUTS = 15  # It holds the printed text and the registers, as pairs of an output and its handle.

# Users' types have the stacks from DECLARED on. The heap holds their values as it does a vector.
DECLARED = 16
STACKS = 32
TYPE_BITS = 5  # A key is (name << TYPE_BITS) | type.

# An output is a stack (its top), a register, or the printed text.
PRINTED = (-1 << TYPE_BITS) | STRING
REGISTERS = 99  # Each type has this many, numbered from 1.

# Push1's continuations come first: they take no step, and cannot be quoted.
AFTER_DO, AFTER_MAP = 0, 1
LIST = 2
INPUT = 3  # The node's value is the input's index.
EMPTY_VECTOR, NIL = 4, 5
DRAWN = 6  # Only a table of atoms has this. It stands for the constants that a function drew.

# Adding a stack's number to one of the next four gives an opcode.
LITERAL = 16  # The node's value is the literal or, for a string or vector, its word in the pool.
DEFERRED = 48  # This is a literal that was made while running. The node's value is a handle.
CONVERT = 80  # The stack is the one that Push1's `convert` takes from.
OUTPUT = 96  # The node's value is the register's number.

# Instructions with a spelling start here, with those that other instructions write into code.
FIRST_WORD = 128
INTEGER_POP, CODE_POP, CODE_QUOTE, CODE_RANGE, EXEC_RANGE = range(FIRST_WORD, FIRST_WORD + 5)
EXEC_WHILE, CODE_WRAP, CODE_CONS = range(FIRST_WORD + 5, FIRST_WORD + 8)
CLOJUSH_SPELLING = 8  # Adding this to one of those gives Clojush's form of the instruction.

FIGURE_1_START, FIRST_FREE = 144, 190  # The size-fair paper's instructions lie between these.
OPCODES = 4096


def is_data(stack: int) -> bool:
    """Tell whether the stack's values can differ between cases, as those of users' types can."""
    return stack in DATA or stack >= DECLARED


def has_items(stack: int) -> bool:
    """Tell whether a value's word names a run of further words."""
    return stack in SEQUENCES or stack >= DECLARED


def register(stack: int, number: int) -> int:
    """Return the output that `output_<stack><number>` writes."""
    return (number << TYPE_BITS) | stack


def output_stack(output: int) -> int:
    """Return the stack whose type an output has."""
    return output % 2**TYPE_BITS
