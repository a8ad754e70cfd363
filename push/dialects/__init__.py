"""The four dialects: how each spells its instructions and literals, and reading programs."""

import copyreg
from typing import TYPE_CHECKING

import lazy_loader

from push.dialects.dialect import Dialect
from push.dialects.parsing import parse
from push.dialects.push1 import PUSH1
from push.dialects.push3 import PUSH3
from push.dialects.registry import DIALECTS, dialect_named, dialect_of
from push.language.program import Program

if TYPE_CHECKING:
    from push.dialects.clojush import CLOJUSH
    from push.dialects.propeller import PROPELLER

__all__ = [
    "CLOJUSH",
    "DIALECTS",
    "PROPELLER",
    "PUSH1",
    "PUSH3",
    "Dialect",
    "dialect_named",
    "dialect_of",
]

_LAZY = {"clojush": ["CLOJUSH"], "propeller": ["PROPELLER"]}
__getattr__ = lazy_loader.attach(__name__, submod_attrs=_LAZY)[0]

# Opcodes mean nothing to another process, so a program travels as its text.
copyreg.pickle(Program, lambda program: (parse, (str(program), program.dialect)))
