"""This module tells a user about the result of a run on a table."""

from pushgp.learn.table_run import TableResult


def result_text(result: TableResult) -> str:
    """Describe the scores and the model's notes, a line for each."""
    lines = []
    lines.append(f"Training: {result.train}")
    lines.append(f"Test: {result.test or 'no rows were held out'}")
    if result.test and result.test.wrong and not result.train.wrong:
        lines.append("It fits only the rows that it saw. More rows, or another --seed, may help.")
    return "\n".join([*lines, *result.model.notes])
