"""How runs on a table are shown."""

from pushgp.learn.result_text import result_text
from pushgp.studies import standard
from pushgp.studies.layout import Column, Layout, Row, mean


def _mean_error(kind: str) -> Column:
    key = f"{kind}_error"

    def value(row: Row) -> float | None:
        return mean(record.summary[key] for record in row.records)

    return Column(key, f"{kind} error", value, ".4g", sample=standard.final_errors(kind))


LAYOUT = Layout(
    columns=(
        *(standard.RUNS, standard.SUCCESSES, standard.TRAINED),
        *(_mean_error("train"), _mean_error("test"), standard.SOLUTION_SIZE),
    ),
    plots=(standard.ERROR_PLOT, standard.SIZE_PLOT, standard.SUCCESS_PLOT),
    notes=(
        "The error is the root of the mean square for a quantity, and otherwise the share of rows "
        "that are wrong. The table gives its mean over the runs.",
    ),
    progress=dict(list(standard.LAYOUT.progress.items())[:4]),
    advice=result_text,
    introduction=lambda run: run.describe(),
)
