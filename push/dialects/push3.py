"""Push3. Each word has one type, and is spelt TYPE.OPERATION."""

from push.dialects.common import EQUAL, RANDOM
from push.dialects.dialect import FALSE, TRUE, Dialect
from push.dialects.vocabulary import on
from push.instructions import booleans, control, lists, names, numbers, random, searches, stack
from push.language import opcodes
from push.language.opcodes import BOOLEAN, CODE, EXEC, FLOAT, INTEGER, NAME, NUMBERS, STACK_NAMES

_ALL = (INTEGER, FLOAT, BOOLEAN, CODE, EXEC, NAME)

_OPERATIONS = {
    "=": EQUAL,
    "DUP": on(_ALL, stack.dup),
    "POP": on(_ALL, stack.pop),
    "SWAP": on(_ALL, stack.swap),
    "ROT": on(_ALL, stack.rot),
    "FLUSH": on(_ALL, stack.flush),
    "STACKDEPTH": on(_ALL, stack.stackdepth),
    "YANK": on(_ALL, stack.yank),
    "YANKDUP": on(_ALL, stack.yankdup),
    "SHOVE": on(_ALL, stack.shove),
    "DEFINE": on((*NUMBERS, BOOLEAN, CODE, EXEC), names.define),
    "RAND": RANDOM,
    "+": on(NUMBERS, numbers.add),
    "-": on(NUMBERS, numbers.subtract),
    "*": on(NUMBERS, numbers.multiply),
    "/": on(NUMBERS, numbers.divide),
    "%": on(NUMBERS, numbers.modulo),
    "<": on(NUMBERS, numbers.less),
    ">": on(NUMBERS, numbers.greater),
    "MIN": on(NUMBERS, numbers.minimum),
    "MAX": on(NUMBERS, numbers.maximum),
    "SIN": {FLOAT: numbers.sin},
    "COS": {FLOAT: numbers.cos},
    "TAN": {FLOAT: numbers.tan},
    "AND": {BOOLEAN: booleans.both},
    "OR": {BOOLEAN: booleans.either},
    "NOT": {BOOLEAN: booleans.negation},
    "FROMINTEGER": on((FLOAT, BOOLEAN), numbers.from_integer) | {CODE: lists.code_from_integer},
    "FROMFLOAT": on((INTEGER, BOOLEAN), numbers.from_float) | {CODE: lists.code_from_float},
    "FROMBOOLEAN": on(NUMBERS, numbers.from_boolean) | {CODE: lists.code_from_boolean},
    "FROMNAME": {CODE: lists.code_from_name},
    "QUOTE": {CODE: control.quote, NAME: names.quote_name},
    "RANDBOUNDNAME": {NAME: random.random_bound_name},
    "NOOP": {CODE: stack.noop},
    "ATOM": {CODE: lists.atom},
    "NULL": {CODE: lists.null},
    "CAR": {CODE: lists.car},
    "CDR": {CODE: lists.cdr},
    "CONS": {CODE: lists.cons},
    "LIST": {CODE: lists.pair},
    "APPEND": {CODE: lists.append},
    "LENGTH": {CODE: lists.member_count},
    "SIZE": {CODE: lists.point_count},
    "NTH": {CODE: lists.nth},
    "NTHCDR": {CODE: lists.nthcdr},
    "EXTRACT": {CODE: lists.extract},
    "INSERT": {CODE: lists.insert},
    "MEMBER": {CODE: searches.member},
    "POSITION": {CODE: searches.position},
    "CONTAINS": {CODE: searches.contains},
    "CONTAINER": {CODE: searches.container},
    "SUBST": {CODE: searches.subst},
    "DISCREPANCY": {CODE: searches.discrepancy},
    "DEFINITION": {CODE: names.definition},
    "INSTRUCTIONS": {CODE: random.enabled_instructions},
    "DO": {CODE: control.do},
    "DO*": {CODE: control.pop_and_do},
    "IF": {CODE: control.code_if, EXEC: control.exec_if},
    "DO*RANGE": on((CODE, EXEC), control.do_range),
    "DO*COUNT": on((CODE, EXEC), control.do_count),
    "DO*TIMES": on((CODE, EXEC), control.do_times),
    "K": {EXEC: stack.rep},
    "S": {EXEC: control.s_combinator},
    "Y": {EXEC: control.y_combinator},
}

_FIXED_OPCODES = {
    "INTEGER.POP": opcodes.INTEGER_POP,
    "CODE.POP": opcodes.CODE_POP,
    "CODE.QUOTE": opcodes.CODE_QUOTE,
    "CODE.DO*RANGE": opcodes.CODE_RANGE,
    "EXEC.DO*RANGE": opcodes.EXEC_RANGE,
}

PUSH3 = Dialect("push3", _ALL, {"true": TRUE, "false": FALSE})

for _stack in _ALL:
    for _operation, _variants in _OPERATIONS.items():
        if _stack in _variants:
            _spelling = f"{STACK_NAMES[_stack].upper()}.{_operation}"
            PUSH3.add(_spelling, {_stack: _variants[_stack]}, _FIXED_OPCODES.get(_spelling))
