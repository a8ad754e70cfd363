"""Push1, the dialect of the size-fair paper. The TYPE stack chooses among a word's variants."""

from push.dialects.common import EQUAL, RANDOM
from push.dialects.dialect import FALSE, TRUE, Dialect
from push.dialects.vocabulary import add_word, on
from push.instructions import booleans, control, lists, names, numbers, push1, searches, stack
from push.language.opcodes import (
    AFTER_DO,
    AFTER_MAP,
    BOOLEAN,
    CODE,
    CONVERT,
    FIGURE_1_START,
    FIRST_FREE,
    FLOAT,
    INTEGER,
    LITERAL,
    NAME,
    NUMBERS,
    STACK_NAMES,
    TYPE,
    TYPES,
)

FIGURE_1 = {
    "dup": on(TYPES, stack.dup),
    "pop": on(TYPES, stack.pop),
    "swap": on(TYPES, stack.swap),
    "rep": on(TYPES, stack.rep),
    "=": {type_: EQUAL[type_] for type_ in TYPES},
    "set": on(TYPES, names.set_value),
    "get": on(TYPES, names.get_value),
    "convert": on(TYPES, push1.convert),
    "pull": on(TYPES, stack.yank),
    "pulldup": on(TYPES, stack.yankdup),
    "noop": on(TYPES, stack.noop),
    "+": on(NUMBERS, numbers.add),
    "-": on(NUMBERS, numbers.subtract),
    "*": on(NUMBERS, numbers.multiply),
    "/": on(NUMBERS, numbers.protected_divide),
    ">": on(NUMBERS, numbers.greater),
    "<": on(NUMBERS, numbers.less),
    "not": {BOOLEAN: booleans.negation},
    "and": {BOOLEAN: booleans.both},
    "or": {BOOLEAN: booleans.either},
    "quote": {CODE: push1.quote},
    "car": {CODE: lists.car},
    "cdr": {CODE: lists.cdr},
    "cons": {CODE: lists.cons},
    "list": {CODE: lists.pair},
    "append": {CODE: lists.append},
    "subst": {CODE: searches.subst},
    "container": {CODE: searches.container},
    "length": {CODE: lists.member_count},
    "size": {CODE: lists.point_count},
    "atom": {CODE: lists.atom},
    "null": {CODE: lists.null},
    "nth": {CODE: lists.nth},
    "nthcdr": {CODE: lists.nthcdr},
    "member": {CODE: searches.member},
    "position": {CODE: searches.position},
    "contains": {CODE: searches.contains},
    "insert": {CODE: lists.insert},
    "extract": {CODE: lists.extract},
    "instructions": {CODE: push1.instructions},
    "replace-atoms": {CODE: lists.replace_atoms},
    "discrepancy": {CODE: searches.discrepancy},
    "do": {CODE: push1.do},
    "do*": {CODE: control.pop_and_do},
    "if": {CODE: control.code_if},
    "map": {CODE: push1.map_members},
}
_BEYOND_FIGURE_1 = {
    "nand": {BOOLEAN: booleans.not_both},
    "nor": {BOOLEAN: booleans.neither},
    "rand": RANDOM,
}

# What `convert` does, by the type that it takes from and then the type that it gives.
_CONVERSIONS = {
    INTEGER: on((FLOAT, BOOLEAN), numbers.from_integer) | {CODE: lists.code_from_integer},
    FLOAT: on((INTEGER, BOOLEAN), numbers.from_float) | {CODE: lists.code_from_float},
    BOOLEAN: on(NUMBERS, numbers.from_boolean) | {CODE: lists.code_from_boolean},
    CODE: on((*NUMBERS, BOOLEAN), lists.value_from_code) | on((TYPE, NAME), push1.symbol_from_code),
    TYPE: {CODE: lists.code_from_type},
    NAME: {CODE: lists.code_from_name},
}

PUSH1 = Dialect(
    "push1",
    TYPES,
    {"true": TRUE, "t": TRUE, "false": FALSE, "nil": FALSE}
    | {STACK_NAMES[type_]: (LITERAL + TYPE, type_) for type_ in TYPES},
)

for _opcode, _spelling in zip(range(FIGURE_1_START, FIRST_FREE), FIGURE_1, strict=True):
    PUSH1.add(_spelling, FIGURE_1[_spelling], _opcode)
for _spelling, _variants in _BEYOND_FIGURE_1.items():
    PUSH1.add(_spelling, _variants)
for _source, _variants in _CONVERSIONS.items():
    add_word("convert", on(TYPES, push1.inconvertible) | _variants, CONVERT + _source)
add_word("do", {CODE: push1.after_do}, AFTER_DO)
add_word("map", {CODE: push1.after_map}, AFTER_MAP)
