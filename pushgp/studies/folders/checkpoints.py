"""Checkpoints: the state of a run between two generations, as bytes."""

from typing import Any

from push.errors import PushError
from pushgp.core.loop import Loop
from pushgp.core.stored_data import blaming
from pushgp.studies.folders.migration import state_from_format_1
from pushgp.studies.folders.record import curves_of
from pushgp.studies.folders.storing import dumps, loads, refuse_paths, stored_text

_ADVICE = "Without that file, the run starts again from its seed"


def checkpoint_of(run: Loop) -> bytes:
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


def restore(run: Loop, checkpoint: bytes, source: object) -> None:
    """Bring a new run to the checkpoint. Errors say that the checkpoint came from `source`."""
    fields = _contents(checkpoint, source)
    identity = _identity(run)
    with blaming(source, f". {_ADVICE}"):
        for name, theirs in fields["identity"].items():
            if (ours := identity.get(name, theirs)) != theirs:
                other = f"a run whose {name} is {theirs:.60}, not {ours:.60}"
                raise PushError(f"{source} is from {other}. {_ADVICE}")
        refuse_paths(fields["state"].get("changes", {}))
        try:
            is_old = fields.get("format") == 1
            run.restore(
                state_from_format_1(fields["state"], run.settings) if is_old else fields["state"]
            )
        except PushError as error:  # A stored program may not parse, for example.
            raise ValueError(error) from error
        curves_of(run.history)  # A whole number may be too large for a float.
        if not fields["state"]["history"]:
            raise ValueError("it has no generation")


def _identity(run: Loop) -> dict[str, str]:
    """Return everything that must be the same when a run is resumed."""
    free = "generations", "workers"
    return {name: stored_text(value) for name, value in run.identity().items() if name not in free}
