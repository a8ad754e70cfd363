"""How a run on a table is shown."""

from pushgp.learn.account import account
from pushgp.studies import standard
from pushgp.studies.layout import Column, Layout, mean


def _mean_error(kind: str) -> Column:
    key = f"{kind}_error"
    return Column(key, f"{kind} error", lambda r: mean(x.summary[key] for x in r.records), ".4g")


LAYOUT = Layout(
    columns=(
        *(standard.RUNS, standard.SUCCESSES, standard.TRAINED),
        *(_mean_error("train"), _mean_error("test"), standard.SOLUTION_SIZE),
    ),
    plots=(standard.ERROR_PLOT, standard.SIZE_PLOT, standard.SUCCESS_PLOT),
    notes=(
        "The error is the root of the mean square for a quantity, and otherwise the share of rows "
        "that are wrong. A success has no error on the training rows or on the test rows.",
    ),
    progress=dict(list(standard.LAYOUT.progress.items())[:4]),
    advice=account,
    introduction=lambda learner: learner.describe(),
)
