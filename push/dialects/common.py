"""What the dialects share: `=`, `rand`, and the opcodes for lists, literals and inputs."""

from push.dialects.vocabulary import add_word, on
from push.instructions import names, points, random, stack
from push.language.opcodes import (
    BOOLEAN,
    CODE,
    DEFERRED,
    EXEC,
    FLOAT,
    INPUT,
    INTEGER,
    LIST,
    LITERAL,
    NAME,
    NUMBERS,
    TYPE,
)

EQUAL = (
    on((*NUMBERS, BOOLEAN), stack.equal_values)
    | on((TYPE, NAME), stack.equal_symbols)
    | on((CODE, EXEC), stack.equal_code)
)
RANDOM = {
    INTEGER: random.random_integer,
    FLOAT: random.random_float,
    BOOLEAN: random.random_boolean,
    CODE: random.random_code,
    TYPE: random.random_type,
    NAME: random.random_name,
}

add_word("a list", {CODE: points.enter_list}, LIST)
add_word("an input", {CODE: points.copy_input}, INPUT)
add_word("a name", {NAME: names.run_name}, LITERAL + NAME)
for _stack in (*NUMBERS, BOOLEAN, TYPE):
    add_word("a literal", {_stack: points.literal}, LITERAL + _stack)
for _stack in (*NUMBERS, BOOLEAN):
    add_word("a literal", {_stack: points.deferred}, DEFERRED + _stack)
