"""These instructions draw random values, and list the instructions that random code uses.

A draw depends only on the seed, the case's number and the step, never on grouping.
"""

from push.engine.code import close_list, new_atom, new_list, within_limit
from push.engine.columns import agreed, lift, on_integers
from push.engine.declaration import (
    Booleans,
    Chars,
    Code,
    Floats,
    Integer,
    Integers,
    Name,
    Texts,
    Type,
    instruction,
)
from push.engine.heap import allocate_nodes, atoms, nodes, shared, words
from push.engine.layout import UNDEFINED, Machine
from push.engine.per_case import on_each
from push.engine.sequences import EMPTY, appended
from push.engine.stacks import depth, items
from push.instructions import plain
from push.instructions.draws import (
    Stream,
    drawn_code,
    python_fraction,
    python_mix,
    step_key,
)
from push.instructions.plain.forms import python_form
from push.language.opcodes import (
    BOOLEAN,
    CHAR,
    FIRST_WORD,
    FLOAT,
    INTEGER,
    KEYS,
    STACK_NAMES,
    STRING,
    TYPE_BITS,
    TYPES,
)
from push.language.random_code import write_random_code
from push.language.rng import below, between, fraction, mix
from push.native import compiled, inline

RANDOM_INTEGERS = -10, 10
RANDOM_FLOATS = -1.0, 1.0
RANDOM_POINTS, CLOJUSH_POINTS = 25, 50
RANDOM_LENGTH = 9
NEW_NAMES = 10**9, 10**15  # as numbered names, far from those that people type

_keys = on_integers(INTEGER)(lambda key, case: mix(key, case))

TYPE_NAMES = tuple(STACK_NAMES[stack] for stack in TYPES)


@inline
def _draws(m: Machine) -> int:
    m.used_random = m.unrepeatable = True
    return int(_keys(m, shared(m, mix(m.seed, m.steps)), words(m)[m.inputs]))


@inline
def _draw_alone(m: Machine) -> None:
    """Split down to one case, and make the machine its random stream."""
    m.random = agreed(m, _draws(m))


@inline
def _integer(key: int) -> int:
    low, high = RANDOM_INTEGERS
    return low + int(fraction(key) * (high - low + 1))


@inline
def _float(key: int) -> float:
    low, high = RANDOM_FLOATS
    return low + fraction(key) * (high - low)


_integers = lift(_integer, [INTEGER], [INTEGER])
_floats = lift(_float, [INTEGER], [FLOAT])
_booleans = on_integers(BOOLEAN)(lambda key: key < 0)


@instruction(random=True)
def random_integer(m: Machine) -> Integers:
    """A random integer from -10 to 10."""
    return _integers(m, (_draws(m),))[0]


@python_form(random_integer)
def python_random_integer(m: plain.Machine) -> int:
    low, high = RANDOM_INTEGERS
    return low + int(python_fraction(step_key(m)) * (high - low + 1))


@instruction(random=True)
def random_float(m: Machine) -> Floats:
    """A random float from -1 to 1."""
    return _floats(m, (_draws(m),))[0]


@python_form(random_float)
def python_random_float(m: plain.Machine) -> float:
    low, high = RANDOM_FLOATS
    return low + python_fraction(step_key(m)) * (high - low)


@instruction(random=True)
def random_boolean(m: Machine) -> Booleans:
    """A random Boolean."""
    return int(_booleans(m, _draws(m)))


@python_form(random_boolean)
def python_random_boolean(m: plain.Machine) -> bool:
    return step_key(m) >= 2**63


@instruction(random=True)
def random_name(m: Machine) -> Name:
    """A new name."""
    _draw_alone(m)
    return between(m, *NEW_NAMES)


@python_form(random_name)
def python_random_name(m: plain.Machine) -> str:
    return f"n{Stream(m).between(*NEW_NAMES)}"


@instruction(random=True)
def random_bound_name(m: Machine) -> Name:
    """One of the bound names, at random."""
    if not depth(m, KEYS):
        m.reason = UNDEFINED
        return 0
    _draw_alone(m)
    return int(items(m, KEYS)[below(m, depth(m, KEYS))] >> TYPE_BITS)


@python_form(random_bound_name)
def python_random_bound_name(m: plain.Machine) -> str:
    if not m.bindings:
        raise m.undefined()
    return list(m.bindings)[Stream(m).below(len(m.bindings))][0]


@instruction(random=True)
def random_type(m: Machine) -> Type:
    """One of the six types, at random."""
    _draw_alone(m)
    return below(m, len(TYPES))


@python_form(random_type)
def python_random_type(m: plain.Machine) -> str:
    return TYPE_NAMES[Stream(m).below(len(TYPE_NAMES))]


@instruction(random=True)
def random_code(m: Machine, i: Integer) -> Code:
    """Random code of 1 to abs(i) modulo 25 points. A bound of 0 makes it a no-op."""
    bound = i % RANDOM_POINTS if i >= 0 else -(i % -RANDOM_POINTS)
    if not bound:
        m.reason = UNDEFINED
        return 0
    return _code(m, bound)


@python_form(random_code, draws_atoms=True)
def python_random_code(m: plain.Machine, i: int) -> plain.Code:
    if i % RANDOM_POINTS == 0:
        raise m.undefined()
    return drawn_code(m, Stream(m), abs(i) % RANDOM_POINTS)


@instruction(random=True)
def random_clojush_code(m: Machine, i: Integer) -> Code:
    """Random code of 1 to i modulo 50 points."""
    return _code(m, max(i % CLOJUSH_POINTS, 1))


@python_form(random_clojush_code, draws_atoms=True)
def python_random_clojush_code(m: plain.Machine, i: int) -> plain.Code:
    return drawn_code(m, Stream(m), max(i % CLOJUSH_POINTS, 1))


@instruction(random=True)
def random_atom(m: Machine) -> Code:
    """A random instruction or literal."""
    return _code(m, 1)


@python_form(random_atom, draws_atoms=True)
def python_random_atom(m: plain.Machine) -> plain.Code:
    return drawn_code(m, Stream(m), 1)


@compiled
def _code(m: Machine, bound: int) -> int:
    _draw_alone(m)
    points = between(m, 1, bound)
    root = allocate_nodes(m, points)
    write_random_code(m, atoms(m), m.atom_count, nodes(m), root, points)
    within_limit(m, points)
    return root


@inline
def _char(key: int) -> int:
    index = int(fraction(key) * (2 + 95))
    return 9 + index if index < 2 else 30 + index


@on_each([INTEGER], STRING)
def _strings(m: Machine, key: int) -> int:
    text = EMPTY
    for index in range(1 + int(fraction(key) * RANDOM_LENGTH)):
        text = appended(m, text, _char(mix(key, index)))
    return text


_chars = lift(_char, [INTEGER], [CHAR])


@instruction(random=True)
def random_char(m: Machine) -> Chars:
    """A random tab, newline or printable ASCII character."""
    return _chars(m, (_draws(m),))[0]


def _python_char(key: int) -> str:
    index = int(python_fraction(key) * (2 + 95))
    return chr(9 + index if index < 2 else 30 + index)


@python_form(random_char)
def python_random_char(m: plain.Machine) -> str:
    return _python_char(step_key(m))


@instruction(random=True)
def random_string(m: Machine) -> Texts:
    """A string of 1 to 9 random characters."""
    return int(_strings(m, _draws(m)))


@python_form(random_string, builds=True)
def python_random_string(m: plain.Machine) -> str:
    key = step_key(m)
    return "".join(
        _python_char(python_mix(key, at))
        for at in range(1 + int(python_fraction(key) * RANDOM_LENGTH))
    )


@instruction
def enabled_instructions(m: Machine) -> Code:
    """The enabled instructions, as a list."""
    root = new_list(m, 1)
    for index in range(m.atom_count):
        if atoms(m)[index].op >= FIRST_WORD:
            new_atom(m, atoms(m)[index].op, 0)
    return close_list(m, root)


@python_form(enabled_instructions, draws_atoms=True)
def python_enabled_instructions(m: plain.Machine) -> plain.Code:
    words = [word for word, *_ in m.rules.atoms]
    return m.new_list([((word, 0),) for word in words if " " not in word and word != plain.LIST])
