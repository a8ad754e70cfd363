"""The settings for making and varying Push genomes. The defaults are the size-fair paper's."""

from dataclasses import dataclass

from pushgp.core.setting_fields import choice, inherited, real, setting, whole
from pushgp.trees.settings import MAX_SIZE, TreeSettings


@dataclass(frozen=True, kw_only=True)
class VariationSettings(TreeSettings):
    """The settings that Push's operators read."""

    crossover: str = inherited(
        TreeSettings,
        "crossover",
        "fair",
        help="The kind of crossover: naive, node-selection, fair, size-fair or alternation.",
    )
    mutation: str = inherited(
        TreeSettings,
        "mutation",
        "fair",
        help="The kind of mutation: naive, node-selection, fair, 50-150 or umad.",
    )
    max_size: int = inherited(
        TreeSettings,
        "max_size",
        50,
        help="The size ceiling, in points, or in genes for a Plushy genome.",
    )
    genome: str | None = setting(
        None,
        choice("tree", "plushy"),
        "What is inherited: tree or plushy. By default it is plushy if only UMAD and "
        "alternation vary it.",
        fixed=True,
    )
    initial_size: int | None = setting(
        None,
        whole(1, MAX_SIZE),
        "The size of the largest random program. By default it is 25, or max_size if that is less.",
    )
    umad_rate: float = setting(
        0.09, real(0, 1), "The chance that UMAD gives a gene a new neighbour."
    )
    alternation_rate: float = setting(
        0.01, real(0, 1), "The chance, at each gene, that alternation switches to the other parent."
    )
    alignment_deviation: float = setting(
        10.0,
        real(0, MAX_SIZE),
        "The standard deviation, in genes, of the jump that alternation makes when it switches.",
    )
