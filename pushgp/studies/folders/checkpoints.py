"""Checkpoints: the state of a run between two generations, as bytes."""

from typing import Any

from push.errors import PushError
from pushgp.core.validation import blaming, require_numbers
from pushgp.studies.folders.record import curves_of
from pushgp.studies.folders.storing import dumps, loads, stored_text
from pushgp.studies.folders.system import System

_ADVICE = "Without that file, the run starts again from its seed"


def checkpoint_of(run: System) -> bytes:
    return dumps({"identity": _identity(run), "state": run.state()})


def generation_of(checkpoint: bytes, source: object) -> int:
    """Return the generation that a checkpoint has reached, or refuse it if it is damaged."""
    state = _contents(checkpoint, source)["state"]
    with blaming(source, f". {_ADVICE}"):
        return len(state["history"]) - 1


def _contents(checkpoint: bytes, source: object) -> dict[str, Any]:
    try:
        fields = loads(checkpoint, source)
    except PushError as error:
        raise PushError(f"{error}. {_ADVICE}") from None
    if not isinstance(fields, dict) or not {"identity", "state"} <= fields.keys():
        raise PushError(f"{source} is not a checkpoint. {_ADVICE}")
    return fields


def restore(run: System, checkpoint: bytes, source: object) -> None:
    """Bring a new run to the checkpoint. Errors say that the checkpoint came from `source`."""
    fields = _contents(checkpoint, source)
    identity = _identity(run)
    with blaming(source, f". {_ADVICE}"):
        for name, theirs in fields["identity"].items():
            if (ours := identity.get(name, theirs)) != theirs:
                other = f"a run whose {name} is {theirs:.60}, not {ours:.60}"
                raise PushError(f"{source} is from {other}. {_ADVICE}")
        try:
            run.restore(fields["state"])
        except PushError as error:  # A stored program may not parse, for example.
            raise ValueError(error) from error
        require_numbers(run.history)
        curves_of(run.history)  # A whole number may be too large for a float.
        if not fields["state"]["history"]:
            raise ValueError("it has no generation")


def _identity(run: System) -> dict[str, str]:
    """Return everything that must be the same when a run is resumed."""
    facts = run.settings.as_dict() | {"problem": run.problem.name}
    free = "generations", "workers"
    return {name: stored_text(value) for name, value in facts.items() if name not in free}
