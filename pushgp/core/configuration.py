"""Settings that come from keywords, flags or a TOML file, and are checked in one place.

Each field of a settings class has a reader, which takes a Python value or a flag's text.
"""

import dataclasses
import numbers
import tomllib
from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any, Self

from push.errors import PushError, unknown, whole_number
from push.plumbing.files import read_text

Reader = Callable[[str, Any], Any]


def setting(default: Any, read: Reader, help: str) -> Any:
    """A field of a settings class."""
    return dataclasses.field(default=default, metadata={"read": read, "help": help})


@dataclasses.dataclass(frozen=True)
class Configuration:
    """A base for frozen settings that refuse unknown names and impossible values."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            if (value := getattr(self, field.name)) is not None:
                object.__setattr__(self, field.name, field.metadata["read"](field.name, value))

    @classmethod
    def of(cls, *sources: Mapping[str, Any]) -> Self:
        """Settings from mappings, of which later ones win. `None` leaves a setting as it was."""
        names = [field.name for field in dataclasses.fields(cls)]
        given = {}
        for source in sources:
            for name, value in source.items():
                if plain_name(name) not in names:
                    raise unknown("setting", name, names)
                if value is not None:
                    given[plain_name(name)] = value
        return cls(**given)

    def as_dict(self) -> dict[str, Any]:
        """The settings that have a value, which `of` takes back."""
        values = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        return {name: value for name, value in values.items() if value is not None}


def plain_name(name: str) -> str:
    """A setting's name, however it was cased or joined."""
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def read_toml(path: str | PathLike[str] | None) -> dict[str, Any]:
    """A TOML file's settings, by their plain names. No path gives none."""
    if path is None:
        return {}
    try:
        table = tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:  # also a huge number, or lists nested too deeply
        raise PushError(f"{path} is not valid TOML: {error}") from None
    settings = {plain_name(name): value for name, value in table.items()}
    if len(settings) < len(table):
        names = [plain_name(name) for name in table]
        raise PushError(f"{path} gives {max(names, key=names.count)} twice")
    return settings


def merged(config: str | PathLike[str] | None, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """A TOML file's settings and the keywords, which win unless they are `None`."""
    given = read_toml(config)
    for name, value in keywords.items():
        given[plain_name(name)] = given.get(plain_name(name)) if value is None else value
    return given


def _number(value: Any) -> Any:
    """The number that a flag's text spells, and any other value as it is."""
    for kind in (int, float) if isinstance(value, str) else ():
        try:
            return kind(value)
        except ValueError:
            continue
    return value


def whole(low: int, high: int) -> Reader:
    return lambda name, value: whole_number(name, _number(value), low, high)


def real(low: float, high: float) -> Reader:
    def read(name: str, value: Any) -> float:
        number = _number(value)
        is_number = isinstance(number, numbers.Real) and not isinstance(number, bool)
        if not is_number or not low <= number <= high:
            raise PushError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")
        return int(number) if isinstance(number, numbers.Integral) else float(number)

    return read


def choice(*choices: str) -> Reader:
    def read(name: str, value: Any) -> str:
        chosen = plain_name(str(value)).replace("_", "-")
        if chosen not in choices:
            raise unknown(name, value, choices)
        return chosen

    return read


def switch(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise PushError(f"{name} must be true or false, not {value!r}")
    return bool(value)
