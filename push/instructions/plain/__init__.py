"""A Push interpreter over plain lists, which runs the instructions' Python forms.

An exact export carries a copy of its source. Forms write these names as `plain.members`, since the
engine has many of the same names.
"""

from push.instructions.plain.code import (
    AFTER_DO,
    AFTER_MAP,
    EMPTY_LIST,
    EMPTY_VECTOR,
    INPUT,
    LIST,
    Code,
    Point,
    as_code,
    element_stack,
    is_list,
    list_of,
    members,
    same_code,
    subtree,
)
from push.instructions.plain.machine import Machine, Refused

__all__ = [
    "AFTER_DO",
    "AFTER_MAP",
    "EMPTY_LIST",
    "EMPTY_VECTOR",
    "INPUT",
    "LIST",
    "Code",
    "Machine",
    "Point",
    "Refused",
    "as_code",
    "element_stack",
    "is_list",
    "list_of",
    "members",
    "same_code",
    "subtree",
]
