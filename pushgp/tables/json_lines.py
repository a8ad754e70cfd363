"""JSON Lines: an object on each line. Each value becomes the text that a CSV cell would have."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import pyarrow as pa

from push.errors import PushError
from pushgp.tables.names import check_names
from pushgp.tables.sheets import LINES_AT_ONCE, Block, Cells, Sheet

# Numbers come as bytes, which keeps their spelling and tells them from strings. Objects come as
# tuples of pairs, which keeps a repeated key.
_decode = json.JSONDecoder(
    parse_int=str.encode, parse_float=str.encode, parse_constant=str.encode, object_pairs_hook=tuple
).decode
_encode = json.JSONEncoder(ensure_ascii=False).encode


def read_json_lines(path: str, lines: Iterator[str]) -> Sheet:
    sheet = Sheet(path, [])
    sheet.fill(_blocks(sheet, enumerate(lines, 1)))
    return sheet


def _blocks(sheet: Sheet, lines: Iterator[tuple[int, str]]) -> Iterator[Block]:
    first: tuple[str, ...] = ()
    while some := list(islice(lines, LINES_AT_ONCE)):
        starts, cells = [], list[Any]()
        for line, text in some:
            if not text.isspace():
                keys, values = _row(sheet, line, text)
                if keys != first:
                    place, first = f"{sheet.path}, line {line}", first or keys
                    if (names := check_names(keys, place)).count("") > 1:
                        raise PushError(f"{place}: {names.count('')} columns have no name")
                    sheet.names = sheet.names or names
                    values = _reordered(dict(zip(keys, values, strict=True)), first, place)
                starts.append(line)
                cells += values
        width = len(first)
        yield starts, [_cells(sheet, sheet.names[at], cells[at::width]) for at in range(width)]


def _row(sheet: Sheet, line: int, text: str) -> tuple[tuple[str, ...], Sequence[Any]]:
    """The keys and the values. A list or an object is spelt out, as bytes."""
    try:
        if isinstance(pairs := _decode(text), tuple) and pairs:
            keys, values = zip(*pairs, strict=True)
            if {str, bytes}.issuperset(map(type, values)):
                return keys, values
            return keys, [_cell(value) for value in values]
        cause = "this is not an object with columns"
    except json.JSONDecodeError as error:
        cause = error.msg
    except RecursionError:
        cause = "too deep"
    raise PushError(
        f"{sheet.path}, line {line}: {cause}; JSON Lines has one object on each line, "
        'such as {"x": 1, "y": 2}'
    )


def _reordered(row: dict[str, Any], keys: Sequence[str], place: str) -> list[Any]:
    if odd := sorted(row.keys() ^ keys):
        fault = "is not in the first row" if odd[0] in row else "is missing"
        raise PushError(f"{place}: column {odd[0]!r} {fault}")
    return [row[key] for key in keys]


def _cells(sheet: Sheet, name: str, values: list[Any]) -> Cells:
    if str in set(map(type, values)):
        sheet.quoted.add(name)
    return pa.array(values, pa.string())


def _cell(value: Any) -> str | bytes | None:
    if value is None or isinstance(value, str | bytes):
        return value
    return _spelt(value, between=" ").encode()


def _spelt(value: Any, between: str = ", ") -> str:
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, list):
        return f"[{between.join([_spelt(item) for item in value])}]"
    if isinstance(value, tuple):
        members = [f"{_encode(key)}: {_spelt(item)}" for key, item in value]
        return "{" + ", ".join(members) + "}"
    return _encode(value)
