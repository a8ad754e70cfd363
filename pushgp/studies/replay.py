"""Advice on running an evolved program again."""

import shlex
from typing import Any

from push.options import Options


def replay_advice(result: Any) -> str:
    """The command that runs the program under the limits that it evolved with."""
    text, defaults = str(result.program), vars(Options())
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
    return f"To run it as it evolved: {shlex.join(command)} --input ..."
