"""Compare a selection method of your own, DALex (Ni, Ding and Spector 2024), with lexicase."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import pushgp


def dalex(errors, count, rng):
    """For each parent, weigh the cases very unevenly, and take the least weighted error."""
    importance = rng.normal(0, 20, (errors.shape[1], count))
    weights = np.exp(importance - importance.max(axis=0))
    distinct, groups = np.unique(errors.clip(max=1e12), axis=0, return_inverse=True)
    scaled = (distinct - distinct.min(axis=0)) / (distinct.std(axis=0) + 1e-12)
    winners = (scaled @ weights).argmin(axis=0)
    return [rng.choice(np.flatnonzero(groups == winner)) for winner in winners]


if __name__ == "__main__":
    study = pushgp.Study(
        ["even-4-parity"],
        vary={"selection": ["lexicase", dalex]},
        settings={"population": 200, "generations": 20},
        runs=10,
        seed=1,
    )
    outcome = study.run()
    print(outcome)  # Each row is tested against the first, which is lexicase.

    curves = pd.DataFrame(outcome.curves())
    by_run = curves.pivot(index="generation", columns=["selection", "seed"], values="best_error")
    by_run.ffill().T.groupby("selection").mean().T.plot(ylabel="best error, mean of the runs")
    plt.savefig("dalex.png")
