"""Every setting of a PushGP run, with its default. The defaults are the size-fair paper's."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from push.errors import PushError
from push.language.options import ARITHMETICS, LIMIT_RANGES, OPTION_NAMES, Options, split_entries
from push.plumbing.importing import import_name
from push.plumbing.workers import MAX_WORKERS
from pushgp.core.configuration import Configuration, choice, real, setting, switch, whole
from pushgp.core.selection.methods import SELECTIONS

STYLES = ("naive", "node-selection", "fair")
MAX_SIZE = 1_000_000

Operator = str | Callable[..., Any]  # a built-in one's name, or the user's own function


def _entries(name: str, value: Any) -> tuple[str, ...]:
    return split_entries(value)


def _weights(name: str, value: Any) -> dict[Operator, float]:
    from pushgp.operators import OPERATORS

    if isinstance(value, str):
        value = dict(entry.partition("=")[::2] for entry in split_entries(value))
    if not isinstance(value, Mapping):
        raise PushError(f"{name} must give a weight for each operator, not {value!r}")
    weights: dict[Operator, float] = {}
    for operator, weight in value.items():
        read = real(0, 1e12)(f"the weight of {getattr(operator, '__name__', operator)}", weight)
        if not callable(operator):
            own = ":" in str(operator)
            operator = import_name(operator) if own else choice(*OPERATORS)("operator", operator)
        weights[operator] = weights.get(operator, 0) + read
    if not sum(weights.values()):
        raise PushError(f"{name} must give some operator a weight above 0")
    return weights


@dataclass(frozen=True)
class Settings(Configuration):
    """The method and the problem may change the defaults. `None` is filled in when a run starts."""

    method: str = setting(
        "size-fair",
        choice("size-fair", "lexicase"),
        "The preset, which changes other defaults: size-fair (the paper's) or lexicase "
        "(down-sampled, with UMAD; the PSB2 problems use it).",
    )
    population: int = setting(5000, whole(1, 10_000_000), "Programs in each generation.")
    generations: int = setting(50, whole(0, 10**9), "Generations bred after generation 0.")
    executions: int | None = setting(
        None,
        whole(1, 10**18),
        "A budget of programs times cases, which sets generations if left out.",
    )
    stop_when_solved: bool = setting(True, switch, "Stop at the first program with no error.")
    seed: int | None = setting(None, whole(0, 2**63 - 1), "Fixes the run. Drawn if left out.")
    workers: int | None = setting(None, whole(1, MAX_WORKERS), "Cores to use. All if left out.")

    selection: str = setting(
        "tournament", choice("tournament", *SELECTIONS), f"tournament, {', '.join(SELECTIONS)}."
    )
    tournament_size: int = setting(7, whole(1, 10_000), "Programs compared to pick a parent.")
    downsample: str | None = setting(
        None,
        choice("none", "random", "informed"),
        "How each generation's cases are picked: none (use them all), random or informed.",
    )
    downsample_rate: float | None = setting(
        None, real(1e-9, 1), "The share of cases in a sample: 0.25, within 20 to 1,000 cases."
    )
    downsample_size: int | None = setting(
        None, whole(1, 10**9), "The number of cases in a sample, in place of the rate."
    )
    informed_rate: float = setting(
        0.01, real(1e-9, 1), "The share of programs that informed samples learn from."
    )
    informed_interval: int = setting(10, whole(1, 10**9), "Generations between those lessons.")

    genome: str | None = setting(
        None, choice("tree", "plushy"), "tree or plushy. Plushy if UMAD is the only variation."
    )
    crossover: str = setting("fair", choice(*STYLES), "naive, node-selection or fair.")
    mutation: str = setting("fair", choice(*STYLES, "umad"), "naive, node-selection, fair or umad.")
    crossover_rate: float = setting(0.45, real(0, 1), "The share of children made by crossover.")
    mutation_rate: float = setting(
        0.45, real(0, 1), "The share made by mutation; the rest are copies."
    )
    operators: Mapping[Operator, float] | None = setting(
        None, _weights, "A mix in place of the four settings above: fair-mutation=3,reproduction=1."
    )
    max_size: int = setting(50, whole(1, MAX_SIZE), "The size ceiling, in points or Plushy genes.")
    initial_size: int | None = setting(
        None, whole(1, MAX_SIZE), "The largest program of generation 0: 25, or max_size if less."
    )
    mutation_size: int = setting(
        10, whole(1, MAX_SIZE), "The largest subtree that naive and node-selection mutation make."
    )
    fair_tries: int = setting(20, whole(1, 10_000), "Subtrees that fair crossover tries.")
    umad_rate: float = setting(0.09, real(0, 1), "The chance that UMAD gives a gene a neighbour.")
    simplification_steps: int = setting(
        0, whole(0, 10**9), "Deletions to try on the final program; each must keep its errors."
    )

    dialect: str | None = setting(
        None,
        choice("push1", "push3", "clojush"),
        "push1, push3 or clojush. The problem's if left out.",
    )
    atoms: tuple[str, ...] | None = setting(
        None,
        _entries,
        "What programs are made of: 'dup + * in1:3 -10..10' (in1 has weight 3). "
        "The problem's if left out.",
    )
    extra_atoms: tuple[str, ...] | None = setting(None, _entries, "Atoms to add to those.")
    push_inputs: bool = setting(True, switch, "Start with the inputs on their stacks.")
    push_code: bool = setting(True, switch, "Start with the program on CODE.")
    step_limit: int = setting(150, whole(*LIMIT_RANGES["step_limit"]), "Steps for each case.")
    number_limit: float = setting(10**12, real(1e-300, math.inf), "The largest magnitude.")
    arithmetic: str | None = setting(
        None,
        choice(*ARITHMETICS),
        "With plain, numbers are ordinary 64-bit ones and number_limit does not apply. With "
        "strict, an overflow or an undefined operation also leaves its case without an answer. "
        "If left out, the dialect's own rules apply, except for tables.",
    )
    point_limit: int = setting(50, whole(*LIMIT_RANGES["point_limit"]), "The largest code value.")
    depth_limit: int = setting(100_000, whole(*LIMIT_RANGES["depth_limit"]), "Items on a stack.")
    length_limit: int = setting(
        5_000, whole(*LIMIT_RANGES["length_limit"]), "The longest string, vector or printed text."
    )

    @property
    def mix(self) -> Mapping[Operator, float]:
        """Each operator's weight."""
        return self.operators or {
            f"{self.crossover}-crossover": self.crossover_rate,
            "umad" if self.mutation == "umad" else f"{self.mutation}-mutation": self.mutation_rate,
            "reproduction": max(0, 1 - self.crossover_rate - self.mutation_rate),
        }

    def options(self, instructions: tuple[str, ...] | None = None) -> Options:
        """The options that programs run under."""
        shared = {name: getattr(self, name) for name in OPTION_NAMES if hasattr(self, name)}
        return Options(instructions=instructions, **shared)
