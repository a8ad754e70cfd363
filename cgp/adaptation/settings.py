"""The settings for learning weights within a run, by AMS or by ACGP."""

from dataclasses import dataclass

from cgp.operators.settings import GrowthSettings
from pushgp.core.setting_fields import choice, real, setting, switch, whole

ADAPTATIONS = ("none", "ams", "ams-relative", "acgp")


@dataclass(frozen=True, kw_only=True)
class AdaptationSettings(GrowthSettings):
    """The settings that AMS and ACGP read."""

    heading = "Learning weights"

    adapt: str = setting(
        "none",
        choice(*ADAPTATIONS),
        "How the run learns weights: none, ams, ams-relative or acgp.",
        fixed=True,
    )
    ams_reward: str = setting(
        "constant",
        choice("constant", "proportional"),
        "Whether AMS's reward is constant, or proportional to the child's gain in fitness.",
    )
    ams_crossover_step: float = setting(
        0.01, real(0, 100), "How much AMS changes a weight after a crossover."
    )
    ams_mutation_step: float = setting(
        0.0005, real(0, 100), "How much AMS changes the weight of each label that a mutation grew."
    )
    ams_floor: float = setting(0.01, real(1e-12, 1), "AMS does not push a weight below this.")
    acgp_interval: int = setting(
        15, whole(1, 10**9), "How many generations pass between ACGP's updates of the weights."
    )
    acgp_sample: float = setting(0.1, real(0, 1), "The share of the trees that ACGP learns from.")
    acgp_quality: float = setting(
        0.99,
        real(0, 1),
        "ACGP ranks trees by size if their fitness differs by less than 1 minus this share of "
        "its range.",
    )
    acgp_rate: float = setting(
        0.5, real(0, 1), "How far ACGP moves the weights. At 1 it replaces them."
    )
    regrow: bool = setting(True, switch, "Grow a new population after each of ACGP's updates.")
    threshold: float = setting(
        0.025,
        real(0, 1),
        "ACGP and ACE set a weight to 0 if it is below this share of a uniform weight.",
    )

    @property
    def uses_ams(self) -> bool:
        """Whether either form of AMS is in use."""
        return self.adapt in ("ams", "ams-relative")

    @property
    def weights_change_with_each_child(self) -> bool:
        return self.uses_ams
