"""How settings are declared, and read from keywords, flags or a TOML file.

Each field of a settings class has a reader, which checks a Python value or a flag's text. The
keyword, the flag, the TOML key and the entry in the manual all follow from that one field.
"""

import dataclasses
import functools
import numbers
import tomllib
from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any, ClassVar, Self

from push.errors import PushError, unknown, whole_number
from push.plumbing.files import read_text
from push.plumbing.importing import import_name

Reader = Callable[[str, Any], Any]


def setting(
    default: Any, read: Reader, help: str, *, fixed: bool = False, many: bool = False
) -> Any:
    """Declare a field of a settings class.

    A `fixed` setting cannot change during a run. The flag of one with `many` values is repeated.
    """
    metadata = {"read": read, "help": help, "fixed": fixed, "many": many}
    return dataclasses.field(default=default, metadata=metadata)


def inherited(base: type["Configuration"], name: str, default: Any, **changes: Any) -> Any:
    """Declare a setting of a base class again, with another default, and perhaps other help."""
    return setting(default, **{**base.fields()[name].metadata, **changes})


@dataclasses.dataclass(frozen=True, kw_only=True)
class Configuration:
    """A base for frozen settings that refuse unknown names and impossible values."""

    heading: ClassVar[str] = ""  # of the settings that a class adds, in `--help` and the manual

    def __post_init__(self) -> None:
        values = vars(self)
        for name, field in self.fields().items():
            if values[name] is not None and values[name] is not field.default:
                values[name] = field.metadata["read"](name, values[name])

    @classmethod
    @functools.cache
    def fields(cls) -> dict[str, dataclasses.Field[Any]]:
        """Give each setting's declaration, by name."""
        return {field.name: field for field in dataclasses.fields(cls)}

    @classmethod
    def headings(cls) -> dict[str, str]:
        """Give the heading that each setting stands under, by name."""
        bases = [base for base in cls.__mro__ if issubclass(base, Configuration)]
        return {name: base.heading for base in bases for name in base.fields()}

    @classmethod
    def named(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Give the given values by their plain names, without those that are `None`."""
        values, known = {}, cls.fields()
        for spelling, value in given.items():
            name = spelling if spelling in known else plain_name(spelling)
            if name not in known:
                raise unknown("setting", spelling, known)
            if value is not None:
                values[name] = value
        return values

    @classmethod
    def overlaid(cls, defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        """Join two sets of named values. A subclass drops the defaults that `given` replaces."""
        return {**defaults, **given}

    @classmethod
    def of(cls, *sources: Mapping[str, Any]) -> Self:
        """Make settings from mappings, of which later ones win. `None` changes nothing."""
        values: dict[str, Any] = {}
        for source in sources:
            values = cls.overlaid(values, cls.named(source))
        return cls(**values)

    def as_dict(self) -> dict[str, Any]:
        """Give the settings that have a value, in the form that `of` takes back."""
        return {name: value for name in self.fields() if (value := getattr(self, name)) is not None}


@functools.lru_cache(maxsize=1000)
def plain_name(name: str) -> str:
    """Give a setting's name, however it was cased or joined."""
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def read_toml(path: str | PathLike[str] | None) -> dict[str, Any]:
    """Give a TOML file's settings, by their plain names. No path gives none."""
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
    """Give a TOML file's settings and the keywords, which win unless they are `None`."""
    given = read_toml(config)
    for name, value in keywords.items():
        given[plain_name(name)] = given.get(plain_name(name)) if value is None else value
    return given


def _number(value: Any) -> Any:
    """Give the number that a flag's text spells, and any other value as it is."""
    for kind in (int, float) if isinstance(value, str) else ():
        try:
            return kind(value)
        except ValueError:
            continue
    return value


def whole(low: int, high: int) -> Reader:
    """Make a reader of whole numbers from `low` to `high`."""
    return lambda name, value: whole_number(name, _number(value), low, high)


def real(low: float, high: float) -> Reader:
    """Make a reader of numbers from `low` to `high`."""

    def read(name: str, value: Any) -> float:
        number = _number(value)
        is_number = isinstance(number, numbers.Real) and not isinstance(number, bool)
        if not is_number or not low <= number <= high:
            raise PushError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")
        return int(number) if isinstance(number, numbers.Integral) else float(number)

    return read


def choice(*choices: str) -> Reader:
    """Make a reader of one of these names, in any letter case and with `_` for `-`."""

    def read(name: str, value: Any) -> str:
        chosen = plain_name(str(value)).replace("_", "-")
        if chosen not in choices:
            raise unknown(name, value, choices)
        return chosen

    return read


def name_or_function(name: str, value: Any, built_in: Mapping[str, Any]) -> Any:
    """Read a plug-in, given as a built-in one's name, as a function, or as `module:name`.

    A built-in one becomes its name however it was given, so that the run is the same.
    """
    if isinstance(value, str) and ":" not in value and built_in:
        return choice(*built_in)(name, value)
    function = import_name(value) if isinstance(value, str) else value
    if not callable(function):
        raise PushError(f"{name} must be a name, a function or module:name, not {value!r:.60}")
    return next((key for key, own in built_in.items() if own is function), function)


def switch(name: str, value: Any) -> bool:
    """Read true or false."""
    if value not in (True, False):
        raise PushError(f"{name} must be true or false, not {value!r}")
    return bool(value)
