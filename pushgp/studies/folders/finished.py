"""The finished runs of a folder, each of which is a line of `runs.jsonl`.

No line is ever removed. After the limit on generations has changed, a run may therefore have
several records, and the plan's limit decides which of them counts.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from push.errors import PushError
from pushgp.studies.folders.folder import Folder
from pushgp.studies.folders.plan import StudyPlan
from pushgp.studies.folders.record import Record

RECORDS = "runs.jsonl"


def stored_records(plan: StudyPlan, folder: Folder, mend: bool = False) -> list[Record]:
    """Return every record in the folder. `mend` cuts a torn last line off the file."""

    def read(fields: dict[str, Any]) -> Record:
        if not 0 <= (record := Record.from_dict(fields)).number < plan.total:
            raise ValueError(f"the plan has no run {record.number}")
        return record

    return folder.lines(RECORDS, read, mend)


def is_final(plan: StudyPlan, record: Record) -> bool:
    """Say whether a record is the plan's result for its run, so that the run is not made again."""
    return record.is_final_under(plan.cell(record.number).limit)


def final_records(plan: StudyPlan, records: Iterable[Record]) -> dict[int, Record]:
    """Return the records that are final under the plan's limits, by their runs' numbers."""
    return {record.number: record for record in records if is_final(plan, record)}


def records_to_show(plan: StudyPlan, records: Sequence[Record]) -> list[Record]:
    """Return each run's final record or, while it has none, the one that went furthest."""
    ordered = sorted(records, key=lambda record: record.summary["generation"])
    chosen = {record.number: record for record in ordered} | final_records(plan, records)
    return [chosen[number] for number in sorted(chosen)]


def check_limit(plan: StudyPlan, before: StudyPlan, records: Sequence[Record]) -> None:
    """Refuse a lower limit that would put shorter runs in the place of finished ones.

    An extension that has not finished may be taken back, as far as the first finished runs went.
    """
    final = final_records(before, records)
    if len(final) == before.total:
        kept = list(final.values())
    else:
        first_limits: dict[int, int] = {}
        for record in records:
            first_limits.setdefault(record.number % len(plan.cells), record.limit)
        kept = [r for r in records if r.limit == first_limits[r.number % len(plan.cells)]]
    lowered = [r for r in kept if plan.cell(r.number).limit < before.cell(r.number).limit]
    if any(plan.cell(r.number).limit < r.summary["generation"] for r in lowered):
        least = max(record.summary["generation"] for record in lowered)
        raise PushError(f"generations is the new total, so it must be at least {least}")
