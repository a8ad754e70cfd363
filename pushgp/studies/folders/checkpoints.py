"""A run between two generations, as bytes."""

import json
from typing import Any

from push.errors import PushError
from pushgp.core.validation import blaming, require_numbers
from pushgp.studies.folders.storing import dumps, loads, pack
from pushgp.studies.folders.system import System

_ADVICE = "Without that file, the run starts again from its seed"


def checkpoint_of(run: System) -> bytes:
    return dumps({"identity": _identity(run), "state": run.state()})


def opened(checkpoint: bytes, source: object) -> dict[str, Any]:
    """A checkpoint's contents. `source` says in errors where it came from."""
    try:
        fields = loads(checkpoint, source)
    except PushError as error:
        raise PushError(f"{error}. {_ADVICE}") from None
    if not isinstance(fields, dict) or not {"identity", "state"} <= fields.keys():
        raise PushError(f"{source} is not a checkpoint. {_ADVICE}")
    return fields


def restore(run: System, checkpoint: bytes, source: object) -> None:
    """Take a new run to the checkpoint, unless that is another run's."""
    fields, identity = opened(checkpoint, source), _identity(run)
    with blaming(source, f". {_ADVICE}"):
        for name, theirs in fields["identity"].items():
            if (ours := identity.get(name, theirs)) != theirs:
                other = f"a run whose {name} is {theirs:.60}, not {ours:.60}"
                raise PushError(f"{source} is from {other}. {_ADVICE}")
        try:
            run.restore(fields["state"])
        except PushError as error:  # such as a program that does not parse
            raise ValueError(error) from error
        require_numbers(run.history)
        if not fields["state"]["history"]:
            raise ValueError("it has no generation")


def _identity(run: System) -> dict[str, str]:
    """All that must be the same on resuming."""
    facts = run.settings.as_dict() | {"problem": run.problem.name}
    free = "generations", "workers"
    return {name: _spelt(value) for name, value in facts.items() if name not in free}


def _spelt(value: Any) -> str:
    try:
        return json.dumps(pack(value))
    except PushError:  # such as a lambda; with no folder, its checkpoints stay in this process
        return repr(value)
