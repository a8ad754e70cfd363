"""The exact form: a file that holds the program as data, and as much of Push as it needs."""

import textwrap
from collections.abc import Sequence
from typing import Any

from push.export.naming import input_names
from push.export.rules import Task
from push.export.source import Library, constant_text
from push.instructions.plain.machine import Action, Machine, Rules


def exact_source(task: Task, names: Sequence[str], seed: int) -> tuple[list[str], list[str]]:
    """Return the file's sections, and the names of the function's parameters."""
    library = Library(["RULES", "CODE", "seed", "case"])
    machine, rules = library.name_of(Machine), library.name_of(Rules)
    lines = [f"RULES = {rules}("]
    for field, value in task.rules._asdict().items():
        if field == "atoms" and value:
            lines += ["    atoms=(", *_wrapped(value, 8), "    ),"]
        elif field != "words":
            lines.append(f"    {field}={constant_text(value)},")
    lines.append("    words={")
    for word, actions in task.rules.words.items():
        variants = ", ".join(f'"{own}": {_action(a, library)}' for own, a in actions.items())
        lines.append(f"        {constant_text(word)}: {{{variants}}},")
    lines += ["    },", ")", "CODE = (", *_wrapped(task.code, 4), ")"]
    parameters = input_names(names, {"RULES", "CODE", "seed", "case", machine, "list", "float"})
    kinds = zip(parameters, task.rules.inputs, strict=True)
    values = ", ".join(_converted(name, stack) for name, stack in kinds)
    is_random = any(instruction.random for instruction, _ in task.declarations.values())
    signature = [*parameters, *(["*", f"seed={seed}", "case=0"] if is_random else [])]
    function = f"""\
        def program({", ".join(signature)}):
            return {machine}(RULES, [{values}]{", seed, case" * is_random}).run(CODE)"""
    return [*library.sections(), "\n".join(lines), textwrap.dedent(function)], parameters


def _converted(name: str, stack: str) -> str:
    if stack == "float":
        return f"float({name})"
    return f"list({name})" if stack.startswith("vector") else name


def _action(action: Action, library: Library) -> str:
    arguments = [library.name_of(action.function)]
    for field, default in Action._field_defaults.items():
        value = getattr(action, field)
        if value != default:
            text = library.name_of(value) if callable(value) else constant_text(value)
            arguments.append(f"{field}={text}")
    return f"{library.name_of(Action)}({', '.join(arguments)})"


def _wrapped(items: Sequence[Any], indent: int) -> list[str]:
    lines = [""]
    for text in map(constant_text, items):
        if lines[-1] and indent + len(lines[-1]) + len(text) >= 99:
            lines.append("")
        lines[-1] += f"{text}, "
    return [" " * indent + line.rstrip() for line in lines]
