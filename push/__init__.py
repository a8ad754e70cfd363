"""The Push language: parse programs, run them on one case or many, and add instructions."""

from typing import TYPE_CHECKING

from push.plumbing.lazy import lazy_names

if TYPE_CHECKING:
    from push.debugging.debugger import Debugger
    from push.engine.declaration import Boolean, Float, Integer, Number, String
    from push.errors import InstructionError, ParseError, PushError
    from push.extending import instruction
    from push.program import Program, parse
    from push.running import run, run_cases, run_each
    from push.saving.program_file import load, save
    from push.state import Char, State

__getattr__ = lazy_names(
    __name__,
    {
        "debugging.debugger": ["Debugger"],
        "engine.declaration": ["Boolean", "Float", "Integer", "Number", "String"],
        "errors": ["InstructionError", "ParseError", "PushError"],
        "extending": ["instruction"],
        "program": ["Program", "parse"],
        "running": ["run", "run_cases", "run_each"],
        "saving.program_file": ["load", "save"],
        "state": ["Char", "State"],
    },
)

__all__ = [
    "Boolean",
    "Char",
    "Debugger",
    "Float",
    "InstructionError",
    "Integer",
    "Number",
    "ParseError",
    "Program",
    "PushError",
    "State",
    "String",
    "instruction",
    "load",
    "parse",
    "run",
    "run_cases",
    "run_each",
    "save",
]
