"""JSON Lines: an object on each line. Each value becomes the text that a CSV cell would have."""

import json
from collections import defaultdict
from typing import Any

import msgspec
import pyarrow as pa

from push.errors import PushError
from pushgp.tables.names import check_names
from pushgp.tables.sheets import Sheet

# Numbers come as bytes, which keeps their spelling. Objects come as pairs, which keeps every key.
_decode = json.JSONDecoder(
    parse_int=str.encode, parse_float=str.encode, parse_constant=str.encode, object_pairs_hook=tuple
).decode


def read_json_lines(path: str, data: bytes) -> Sheet:
    lines: list[int] = []
    values = defaultdict[str, list[Any]](list)
    try:
        for line, source in enumerate(data.splitlines(), 1):
            if source.strip():
                if not isinstance(pairs := _decode(source.decode()), tuple):
                    raise ValueError("this is not an object")
                for key, value in pairs:
                    if gap := len(lines) - len(column := values[key]):
                        check_names((key or "''" for key, _ in pairs), f"{path}, line {line}")
                        column += [None] * gap
                    column.append(_spelt(value) if type(value) in (list, tuple, bool) else value)
                lines.append(line)
        padded = (each + [None] * (len(lines) - len(each)) for each in values.values())
        columns = [pa.chunked_array([each], pa.string()) for each in padded]
    except (ValueError, RecursionError) as error:
        rule = 'JSON Lines has one object on each line, such as {"x": 1, "y": 2}'
        raise PushError(f"{path}, line {line}: {getattr(error, 'msg', error)}; {rule}") from None
    quoted = {at for at, each in enumerate(values.values()) if str in map(type, each)}
    names = check_names(values, path)
    return Sheet(path, names, columns, lambda at: f"line {lines[at]}", quoted=quoted)


def _spelt(value: Any) -> bytes:
    if isinstance(value, list):
        return b"[%b]" % b",".join(map(_spelt, value))
    if isinstance(value, tuple):
        return b"{%b}" % b",".join(b":".join(map(_spelt, pair)) for pair in value)
    return value if isinstance(value, bytes) else msgspec.json.encode(value)
