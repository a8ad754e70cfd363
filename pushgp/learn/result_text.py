"""This module tells a user about the result of a run on a table."""

from pushgp.learn.examples import shown
from pushgp.learn.push_model import PushModel
from pushgp.learn.table_run import TableResult


def result_text(result: TableResult) -> str:
    """Describe the inputs, the scores and the model's notes, a line for each."""
    lines, model = [], result.model
    if isinstance(model, PushModel):
        names = (f"in{number} is {shown(name)}" for number, name in enumerate(model.inputs, 1))
        lines.append(f"where {', '.join(names)}")
    lines.append(f"Training: {result.train}")
    lines.append(f"Test: {result.test or 'no rows were held out'}")
    if result.test and result.test.wrong and not result.train.wrong:
        lines.append("It fits only the rows that it saw. More rows, or another --seed, may help.")
    return "\n".join([*lines, *model.notes])
