"""JSON Lines: an object on each line. Each value becomes the text that a CSV cell would have."""

import io
import json
from typing import Any

import msgspec
import pyarrow as pa

from push.errors import PushError
from pushgp.tables.names import check_names
from pushgp.tables.sheets import Sheet


def read_json_lines(path: str, text: str) -> Sheet:
    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            check_names((key or "''" for key, _ in pairs), f"{path}, line {line}")
        return found

    raw = msgspec.Raw  # which keeps a number's spelling
    decoder = json.JSONDecoder(
        parse_int=raw, parse_float=raw, parse_constant=raw, object_pairs_hook=members
    )
    rows: dict[int, dict[str, Any]] = {}
    try:
        for line, source in enumerate(io.StringIO(text, newline=""), 1):
            if not source.isspace():
                rows[line] = decoder.decode(source)
                if not isinstance(rows[line], dict):
                    raise ValueError("this is not an object")
        keys = dict.fromkeys(key for row in rows.values() for key in row)
        values = [[row.get(key) for row in rows.values()] for key in keys]
        columns = [pa.chunked_array([[*map(_cell, each)]], pa.string()) for each in values]
    except (ValueError, RecursionError) as error:
        raise PushError(
            f"{path}, line {line}: {getattr(error, 'msg', error)}; JSON Lines has one object on "
            'each line, such as {"x": 1, "y": 2}'
        ) from None
    names, lines = check_names(keys, path), list(rows)
    quoted = {name for name, each in zip(names, values, strict=True) if str in map(type, each)}
    return Sheet(path, names, columns, lambda record: f"line {lines[record]}", quoted=quoted)


def _cell(value: Any) -> str | bytes | None:
    return value if value is None or isinstance(value, str) else msgspec.json.encode(value)
