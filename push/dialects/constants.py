"""Drawing constants from a user's function, so that compiled code can choose among them."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from push.dialects.dialect import Dialect
from push.errors import PushError
from push.language.generators import generator_named
from push.language.literals import literal_text
from push.language.opcodes import BOOLEAN, LITERAL, STACK_NAMES
from push.language.random_code import ATOM
from push.language.values import check_value

CONSTANTS = 4096  # A function is called this many times for each seed.


@cache  # Tables of atoms hold only the result's address, so it must never be freed.
def drawn_constants(entry: str, dialect: Dialect, seed: int) -> NDArray[np.void]:
    """Return a table of atoms with the constants that the function makes from this seed."""
    function = generator_named(entry)
    rng = np.random.default_rng(seed)
    rows = []
    for _ in range(CONSTANTS):
        try:
            value = function(rng)
        except Exception as error:
            raise PushError(f"the atom {entry} raised {type(error).__name__}: {error}") from error
        stack = check_value(value, f"a constant from {entry}")
        if stack not in dialect.stacks:
            raise PushError(
                f"the atom {entry} gave a {STACK_NAMES[stack]}, which {dialect.name} lacks; "
                "use the clojush dialect"
            )
        op, word = dialect.read_atom(literal_text(value))
        word = -word if op == LITERAL + BOOLEAN else word
        rows.append((op, word, word, 1.0))
    return np.array(rows, ATOM)
