"""The settings for growing and varying trees. Where the paper gives no value, they are lil-gp's."""

import re
from dataclasses import dataclass
from typing import Any

from cgp.constraints.rules import Constraints, as_constraints
from push.errors import PushError
from pushgp.core.setting_fields import inherited, setting, whole
from pushgp.trees.settings import TreeSettings

MAX_DEPTH, MAX_SIZE, MAX_EXACT_SIZE = 10_000, 100_000, 2_000


def _depths(name: str, value: Any) -> tuple[int, int]:
    """Read a range of depths, given as `2-6`, `2..6` or a pair, or else one depth."""
    ends = (
        value if isinstance(value, list | tuple) else re.split(r"(?<=\d)\s*(?:-|\.\.)", str(value))
    )
    depths = [whole(0, MAX_DEPTH)(name, end) for end in ends]
    if len(depths) not in (1, 2) or depths[0] > depths[-1]:
        raise PushError(f"{name} must be a range of depths such as 2-6, not {value!r}")
    return depths[0], depths[-1]


@dataclass(frozen=True, kw_only=True)
class GrowthSettings(TreeSettings):
    """The settings that the operators on trees read."""

    crossover: str = inherited(
        TreeSettings,
        "crossover",
        "node-selection",
        help="The kind of crossover: node-selection, naive, fair or size-fair.",
    )
    mutation: str = inherited(
        TreeSettings,
        "mutation",
        "subtree",
        help="The kind of mutation: subtree, naive, node-selection, fair or 50-150.",
    )
    crossover_rate: float = inherited(TreeSettings, "crossover_rate", 0.85)
    mutation_rate: float = inherited(TreeSettings, "mutation_rate", 0.05)
    max_size: int = inherited(
        TreeSettings,
        "max_size",
        1000,
        read=whole(1, MAX_SIZE),
        help="The most nodes that a tree may have.",
    )
    max_depth: int = setting(
        17, whole(0, MAX_DEPTH), "The greatest depth of a tree. A lone leaf has depth 0."
    )
    initial_depth: tuple[int, int] = setting(
        (2, 6), _depths, "The range of depths of the random trees in generation 0."
    )
    mutation_depth: tuple[int, int] = setting(
        (0, 4), _depths, "The range of depths that subtree mutation grows."
    )
    constraints: Constraints | None = setting(
        None,
        as_constraints,
        "A file of constraints and weights, in CGP 2.1's format. By default the problem's own "
        "apply.",
        fixed=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.largest_exact_size > MAX_EXACT_SIZE * 3 // 2:
            raise PushError(
                f"mutation to an exact size needs a max_size of at most {MAX_EXACT_SIZE:,}"
            )

    @property
    def largest_exact_size(self) -> int:
        """The size of the largest subtree that a mutation may want to grow to an exact size."""
        in_use = self.operators or {f"{self.mutation}-mutation": 1}
        if in_use.keys() & {"fair-mutation", "50-150-mutation"}:
            return self.max_size * 3 // 2
        if in_use.keys() & {"naive-mutation", "node-selection-mutation"}:
            return min(self.mutation_size, self.max_size)
        return 0

    @property
    def weights_change_with_each_child(self) -> bool:
        """Whether growth must read the weights afresh, in place of totals made in advance."""
        return False
