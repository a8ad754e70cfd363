"""These instructions work on Booleans."""

from push.engine.declaration import Boolean, instruction


@instruction
def negation(a: Boolean) -> Boolean:
    """The opposite."""
    return not a


@instruction
def both(a: Boolean, b: Boolean) -> Boolean:
    """Whether both are true."""
    return a and b


@instruction
def either(a: Boolean, b: Boolean) -> Boolean:
    """Whether at least one is true."""
    return a or b


@instruction
def not_both(a: Boolean, b: Boolean) -> Boolean:
    """Whether at least one is false."""
    return not (a and b)


@instruction
def neither(a: Boolean, b: Boolean) -> Boolean:
    """Whether both are false."""
    return not (a or b)


@instruction
def differ(a: Boolean, b: Boolean) -> Boolean:
    """Whether exactly one is true."""
    return a != b


@instruction
def only_second(a: Boolean, b: Boolean) -> Boolean:
    """Whether the second item is true and the top one false."""
    return a and not b


@instruction
def only_top(a: Boolean, b: Boolean) -> Boolean:
    """Whether the top item is true and the second false."""
    return b and not a
