"""The problems of a study. Each table is read once for each set of options that rows give it."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence
from typing import Any

from push.errors import PushError, unknown
from pushgp.learn.table_options import examples_in, is_table

_log = logging.getLogger("pushgp")


class StudyProblems:
    """`loaded` has what the runs are given: the problems as they are, or the tables' examples."""

    def __init__(self, given: Sequence[Any], table_options: Sequence[str]) -> None:
        kinds = {isinstance(problem, Mapping) or is_table(problem) for problem in given}
        if len(kinds) > 1:
            raise PushError(
                "a study takes tables or other problems, but not both, since their errors are "
                "measured differently; make two studies"
            )
        self.are_tables = kinds == {True}
        self.loaded: list[Any] = [] if self.are_tables else list(given)
        self._given = given
        self._options = table_options
        self._indices: dict[tuple[int, str], int] = {}
        self._notes: set[str] = set()

    def for_row(self, position: int, settings: Mapping[str, Any]) -> tuple[int, dict[str, Any]]:
        """Return the index in `loaded` of a row's problem, and its settings less table options."""
        options = {k: v for k, v in settings.items() if k in self._options and v is not None}
        others = {k: v for k, v in settings.items() if k not in self._options}
        if not self.are_tables:
            if options:
                raise PushError(f"{min(options)} goes with a table, and this study has none")
            return position, others
        if (key := (position, repr(options))) not in self._indices:
            self._indices[key] = len(self.loaded)
            self.loaded.append(self._read(self._given[position], options))
        return self._indices[key], others

    def _read(self, table: Any, options: dict[str, Any]) -> Any:
        own = dict(table) if isinstance(table, Mapping) else {"table": table}
        known = ["table", "name", *self._options]
        if strange := [name for name in own if name not in known]:
            raise unknown("option of a table", strange[0], known)
        if not is_table(path := own.pop("table", None)):
            raise PushError(f'a table needs its path, as in {{table = "a.csv"}}, not {path!r:.60}')
        name = own.pop("name", None)
        examples, notes = examples_in(path, **options | own)
        for note in notes:
            if note not in self._notes:
                self._notes.add(note)
                _log.warning(f"Note: {note}")
        return examples if name is None else dataclasses.replace(examples, name=str(name))
