"""Advice on running an evolved program again."""

import shlex
import sys
from typing import Any

from push.dialects import dialect_named
from push.language.options import Options
from push.saving.header import header_for


def replay_advice(result: Any) -> str:
    """Return the command that runs the program under the limits that it evolved with."""
    known = dialect_named(result.program.dialect).words
    enabled = (known.get(name.lower()) for name in result.options["instructions"] or ())
    if any(word.variant(0)[0].entry for word in enabled if word and word.foreign):
        return "To see it act, keep the run with --out, and give its best.push to pushgp.replay."
    text = str(result.program)
    defaults = vars(Options())
    command = ["push", "run", "-e", text, "--dialect", result.program.dialect]
    words = set(text.lower().replace("(", " ").replace(")", " ").split())
    for name, value in result.options.items():
        flag = name.replace("_", "-")
        if name == "instructions":
            if words & {"rand", "code.rand", "code_rand", "code.instructions"}:
                command += [f"--{flag}", " ".join(value)]
        elif value != defaults[name] and isinstance(value, bool):
            command += [f"--{flag}" if value else f"--no-{flag}"]
        elif value != defaults[name]:
            command += [f"--{flag}", str(value)]
    header = header_for("program", result.program.dialect, [result.program], result.options, {})
    for module in dict.fromkeys(name.rpartition(":")[0] for name in header.needs.values()):
        command += ["--import", _importable(module)]
    return f"To run it as it evolved: {shlex.join(command)} --input ..."


def _importable(module: str) -> str:
    """A lone file goes by its path, as its folder need not be on the Python path."""
    found = sys.modules.get(module)
    return str(found.__file__) if found and not found.__package__ else module
