"""How a run on a table is shown."""

from pushgp.learn.examples import shown
from pushgp.learn.learner import Learnt
from pushgp.learn.model import PushModel
from pushgp.studies import standard
from pushgp.studies.layout import Column, Layout, mean


def _mean_error(kind: str) -> Column:
    key = f"{kind}_error"
    return Column(key, f"{kind} error", lambda r: mean(x.summary[key] for x in r.records), ".4g")


def _account(result: Learnt) -> str:
    lines, model = [], result.model
    if isinstance(model, PushModel):
        names = (f"in{number} is {shown(name)}" for number, name in enumerate(model.inputs, 1))
        lines.append(f"where {', '.join(names)}")
    lines.append(f"Training: {result.train}")
    lines.append(f"Test: {result.test or 'no rows were held out'}")
    if result.test and result.test.wrong and not result.train.wrong:
        lines.append("It fits only the rows that it saw. More rows, or another --seed, may help.")
    return "\n".join(lines)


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
    advice=_account,
    introduction=lambda learner: learner.describe(),
)
