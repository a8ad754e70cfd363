"""What it costs to drive the loop yourself, beside the built-in loop."""

import cgp
import pushgp
from benchmarks.evolution import SEXTIC, WORKLOAD_B
from benchmarks.timing import Peers, best_seconds
from benchmarks.trees import WORKLOAD_C

_BRIEF = {"generations": 9, "stop_when_solved": False, "simplification_steps": 0}
RUNS = {
    "workload B": lambda seed: pushgp.Run(SEXTIC, seed=seed, workers=1, **WORKLOAD_B),
    "workload C": lambda seed: cgp.Run("11-multiplexer", seed=seed, **WORKLOAD_C),
    "even-5-parity": lambda seed: pushgp.Run("even-5-parity", seed=seed, workers=1, **_BRIEF),
    "fuel-cost, lexicase": lambda seed: pushgp.Run("fuel-cost", seed=seed, workers=1, **_BRIEF),
    "CGP's sextic": lambda seed: cgp.Run("sextic", seed=seed, workers=1, **_BRIEF),
}


def built_in(run):
    for _ in run:
        pass


def by_hand(run):
    while not run.finished:
        run.tell(run.score(run.ask()))


def run(peers: Peers):
    for title, start in RUNS.items():
        ours, yours = (
            sum(best_seconds(lambda s=seed, f=start, d=drive: d(f(s)), 3) for seed in range(3))
            for drive in (built_in, by_hand)
        )
        print(f"ask, score and tell, {title:37} {yours / ours:.2f}x the built-in loop's time")
