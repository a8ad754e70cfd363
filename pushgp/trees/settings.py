"""The settings for varying flat trees, which PushGP and `cgp` share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from push.errors import PushError
from push.language.options import split_entries
from pushgp.core.setting_fields import choice, name_or_function, real, setting, whole
from pushgp.core.settings import PlugIn, Settings
from pushgp.core.user_functions import name_of

MAX_SIZE = 1_000_000
MAX_POPULATION_NODES = 10**9
_USUAL_MIX = ("crossover", "mutation", "crossover_rate", "mutation_rate")


def _as_given(name: str, value: Any) -> Any:
    """Leave a value for `TreeSettings` to read, as only a subclass knows the operators' names."""
    return value


@dataclass(frozen=True, kw_only=True)
class TreeSettings(Settings):
    """The mix of operators, and the size limit. Each system gives its own defaults and help."""

    heading = "Variation"

    crossover: str = setting("fair", _as_given, "The kind of crossover.")
    mutation: str = setting("fair", _as_given, "The kind of mutation.")
    crossover_rate: float = setting(
        0.45, real(0, 1), "The share of the children that crossover makes."
    )
    mutation_rate: float = setting(
        0.45, real(0, 1), "The share of the children that mutation makes. The rest are copies."
    )
    operators: Mapping[PlugIn, float] | None = setting(
        None,
        _as_given,
        "A weighted mix of operators, in place of the kinds and rates of crossover and mutation, "
        "such as fair-mutation=3,reproduction=1. Give your own function as module:name.",
    )
    max_size: int = setting(50, whole(1, MAX_SIZE), "The largest size that a child may have.")
    mutation_size: int = setting(
        10,
        whole(1, MAX_SIZE),
        "The size of the largest subtree that naive and node-selection mutation make.",
    )
    fair_tries: int = setting(
        20,
        whole(1, 10_000),
        "How many of the donor's subtrees fair crossover tries before it punts.",
    )

    @classmethod
    def operator_table(cls) -> Any:
        """Give the system's built-in operators.

        It is a method so that `--help` need not load them.
        """
        raise NotImplementedError

    def __post_init__(self) -> None:
        super().__post_init__()
        for kind in ("crossover", "mutation"):
            if getattr(self, kind) != self.fields()[kind].default:
                vars(self)[kind] = choice(*self.operator_table().styles(kind))(
                    kind, getattr(self, kind)
                )
        if self.operators is not None:
            vars(self)["operators"] = self._weights(self.operators)
        if self.crossover_rate + self.mutation_rate > 1 + 1e-9:
            rates = f"{self.crossover_rate} and {self.mutation_rate}"
            raise PushError(f"crossover_rate and mutation_rate ({rates}) add up to more than 1")
        if self.population * self.max_size > MAX_POPULATION_NODES:
            raise PushError(f"population times max_size must be at most {MAX_POPULATION_NODES:,}")

    @classmethod
    def overlaid(cls, defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        dropped: set[str] = set()
        if "operators" in given:
            dropped |= {*_USUAL_MIX}
        if given.keys() & _USUAL_MIX:
            dropped |= {"operators"}
        kept = {name: value for name, value in defaults.items() if name not in dropped}
        return super().overlaid(kept, given)

    @property
    def mix(self) -> dict[PlugIn, float]:
        """The weight of each operator that is in use."""
        table = self.operator_table()
        weights = self.operators or {
            table.styles("crossover")[self.crossover]: self.crossover_rate,
            table.styles("mutation")[self.mutation]: self.mutation_rate,
            "reproduction": round(1 - self.crossover_rate - self.mutation_rate, 9),
        }
        return {operator: weight for operator, weight in weights.items() if weight > 0}

    def decided(self, given: Mapping[str, Any], cases: int, outputs: int = 1, **more: Any) -> Self:
        for name in _USUAL_MIX:
            if self.operators is not None and getattr(self, name) != self.fields()[name].default:
                raise PushError(f"operators replaces {name}; give only one of them")
        return super().decided(given, cases, outputs, **more)

    @classmethod
    def _weights(cls, value: Any) -> dict[PlugIn, float]:
        """Read a mapping of operators to weights. An operator that is given alone has weight 1."""
        if isinstance(value, str):
            pairs = (entry.partition("=") for entry in split_entries(value))
            value = {operator: weight if equals else 1 for operator, equals, weight in pairs}
        elif callable(value) or isinstance(value, list | tuple):
            value = dict.fromkeys([value] if callable(value) else value, 1)
        if not isinstance(value, Mapping):
            raise PushError(f"operators must give a weight for each operator, not {value!r}")
        table, weights = cls.operator_table(), dict[PlugIn, float]()
        for given, weight in value.items():
            operator = name_or_function("operator", given, table)
            declared = getattr(operator, "operator", None)  # a built-in one, as a Python function
            operator = next((name for name in table if table[name] is declared), operator)
            weight = real(0, 1e12)(f"the weight of {name_of(operator)}", weight)
            weights[operator] = weights.get(operator, 0) + weight
        if not sum(weights.values()):
            raise PushError("operators must give some operator a weight above 0")
        return weights
