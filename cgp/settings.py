"""Every setting of a CGP run and of an ACE experiment, with its default."""

import re
from dataclasses import dataclass
from typing import Any

from cgp.constraints.rules import Constraints, as_constraints
from push.errors import PushError
from push.plumbing.workers import MAX_WORKERS
from pushgp.core.configuration import Configuration, choice, real, setting, switch, whole

SELECTIONS = ("tournament", "proportionate", "over-selection")
ADAPTATIONS = ("none", "ams", "ams-relative", "acgp")
OBJECTIVES = ("quality", "size", "mix")
MAX_DEPTH, MAX_SIZE, MAX_EXACT_SIZE = 10_000, 100_000, 2_000
MAX_POPULATION_NODES = 10**9


def styles(kind: str) -> list[str]:
    """The choices for `crossover` or `mutation`."""
    from cgp.operators.named import OPERATORS

    return [name.removesuffix(f"-{kind}") for name in OPERATORS if name.endswith(kind)]


def _style(name: str, value: Any) -> str:
    return choice(*styles(name))(name, value)


def _depths(name: str, value: Any) -> tuple[int, int]:
    """A range, as `2-6`, `2..6` or a pair, or one depth."""
    ends = (
        value if isinstance(value, list | tuple) else re.split(r"(?<=\d)\s*(?:-|\.\.)", str(value))
    )
    depths = [whole(0, MAX_DEPTH)(name, end) for end in ends]
    if len(depths) not in (1, 2) or depths[0] > depths[-1]:
        raise PushError(f"{name} must be a range of depths such as 2-6, not {value!r}")
    return depths[0], depths[-1]


@dataclass(frozen=True)
class Settings(Configuration):
    """Where the paper gives no value, the defaults are lil-gp's and Koza's."""

    population: int = setting(1000, whole(1, 10_000_000), "Trees in each generation.")
    generations: int = setting(50, whole(0, 10**9), "Generations bred after generation 0.")
    stop_when_solved: bool = setting(True, switch, "Stop at the first tree with no error.")
    seed: int | None = setting(None, whole(0, 2**63 - 1), "Fixes the run. Drawn if left out.")
    workers: int | None = setting(None, whole(1, MAX_WORKERS), "Cores to use. All if left out.")
    constraints: Constraints | None = setting(  # noqa: RUF009 - it is a field
        None, as_constraints, "A CGP 2.1 interface file. The problem's own if left out."
    )

    selection: str = setting("tournament", choice(*SELECTIONS), f"{', '.join(SELECTIONS)}.")
    tournament_size: int = setting(7, whole(1, 10_000), "Trees compared to pick a parent.")
    crossover: str = setting("node-selection", _style, "node-selection, naive, fair or size-fair.")
    mutation: str = setting("subtree", _style, "subtree, naive, node-selection, fair or 50-150.")
    crossover_rate: float = setting(0.85, real(0, 1), "The share of children made by crossover.")
    mutation_rate: float = setting(
        0.05, real(0, 1), "The share made by mutation; the rest are copies."
    )
    max_depth: int = setting(17, whole(0, MAX_DEPTH), "The depth limit. A lone leaf has depth 0.")
    max_size: int = setting(1000, whole(1, MAX_SIZE), "The size limit, in nodes.")
    initial_depth: tuple[int, int] = setting((2, 6), _depths, "Generation 0's ramp of depths.")
    mutation_depth: tuple[int, int] = setting(
        (0, 4), _depths, "The depths that subtree mutation grows."
    )
    mutation_size: int = setting(
        10, whole(1, MAX_SIZE), "The largest subtree that naive and node-selection mutation make."
    )
    fair_tries: int = setting(20, whole(1, 10_000), "Subtrees that fair crossover tries.")

    adapt: str = setting(
        "none", choice(*ADAPTATIONS), f"How a run learns weights: {', '.join(ADAPTATIONS)}."
    )
    ams_reward: str = setting(
        "constant", choice("constant", "proportional"), "constant, or proportional to the gain."
    )
    ams_crossover_step: float = setting(0.01, real(0, 100), "AMS's change for a crossover.")
    ams_mutation_step: float = setting(0.0005, real(0, 100), "AMS's change for a mutation's label.")
    ams_floor: float = setting(0.01, real(1e-12, 1), "The weight below which AMS does not push.")
    acgp_interval: int = setting(15, whole(1, 10**9), "Generations between ACGP's updates.")
    acgp_sample: float = setting(0.1, real(0, 1), "The share of trees that ACGP learns from.")
    acgp_quality: float = setting(
        0.99, real(0, 1), "Trees within 1 minus this of the range of fitness are ranked by size."
    )
    acgp_rate: float = setting(0.5, real(0, 1), "How far ACGP moves the weights; 1 replaces them.")
    regrow: bool = setting(True, switch, "Grow a new population after each ACGP update.")
    threshold: float = setting(
        0.025, real(0, 1), "ACGP and ACE zero a weight below this share of a uniform one."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.crossover_rate + self.mutation_rate > 1 + 1e-9:
            rates = f"{self.crossover_rate} and {self.mutation_rate}"
            raise PushError(f"crossover_rate and mutation_rate ({rates}) add up to more than 1")
        if self.population * self.max_size > MAX_POPULATION_NODES:
            raise PushError(f"population times max_size must be at most {MAX_POPULATION_NODES:,}")
        if self.exact_sizes > MAX_EXACT_SIZE * 3 // 2:
            raise PushError(f"{self.mutation} mutation needs a max_size up to {MAX_EXACT_SIZE:,}")

    @property
    def mix(self) -> dict[str, float]:
        """The share of each operator in use."""
        shares = {
            f"{self.crossover}-crossover": self.crossover_rate,
            f"{self.mutation}-mutation": self.mutation_rate,
            "reproduction": 1 - self.crossover_rate - self.mutation_rate,
        }
        return {name: share for name, share in shares.items() if share > 1e-12}

    @property
    def uses_ams(self) -> bool:
        return self.adapt in ("ams", "ams-relative")

    @property
    def exact_sizes(self) -> int:
        """The largest subtree that mutation may want at an exact size."""
        from cgp.operators.named import OPERATORS

        return OPERATORS[f"{self.mutation}-mutation"].largest(self)


@dataclass(frozen=True)
class AceSettings(Settings):
    """The settings of each run, and those of the experiment around them."""

    iterations: int = setting(10, whole(1, 10**6), "Rounds of runs, each with new weights.")
    runs: int = setting(10, whole(1, 10**6), "Independent runs in each iteration.")
    trees_per_run: int = setting(15, whole(1, 10**7), "The best trees taken from each run.")
    keep: float = setting(0.2, real(0, 1), "The share of those trees that are counted.")
    objective: str = setting("size", choice(*OBJECTIVES), "Which to keep: quality, size or mix.")
    rate: float = setting(1.0, real(0, 1), "How far the weights move; 1 replaces them.")
    settled: float = setting(
        0.02, real(0, 1), "Stop once every slot's distribution moves by less than this."
    )
