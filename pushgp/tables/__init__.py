"""Users' tables: files become `sheets` of text cells, and those a `Table` of typed columns."""

from typing import TYPE_CHECKING

from push.plumbing.lazy import lazy_names

if TYPE_CHECKING:
    from pushgp.tables.reading import read_inputs, read_table
    from pushgp.tables.table import Column, Table
    from pushgp.tables.writing import write_csv

__getattr__ = lazy_names(
    __name__,
    {
        "reading": ["read_inputs", "read_table"],
        "table": ["Column", "Table"],
        "writing": ["write_csv"],
    },
)

__all__ = ["Column", "Table", "read_inputs", "read_table", "write_csv"]
