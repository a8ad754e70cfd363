"""The dialects, and telling which one a text is in."""

from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

import lazy_loader

from push.dialects.clojure import left_out
from push.dialects.dialect import CLOJURE_LITERALS, Dialect, fold
from push.dialects.push1 import PUSH1
from push.dialects.push3 import PUSH3
from push.errors import PushError, unknown
from push.language.outputs import register_named

if TYPE_CHECKING:
    from push.dialects.clojush import CLOJUSH

__all__ = ["CLOJUSH", "DIALECTS", "PUSH1", "PUSH3", "Dialect", "dialect_named", "dialect_of"]

__getattr__ = lazy_loader.attach(__name__, submod_attrs={"clojush": ["CLOJUSH"]})[0]


class _Dialects(Mapping[str, Dialect]):
    """By name. Clojush is large, so only those who use it wait for it to load."""

    def __getitem__(self, name: str) -> Dialect:
        if name != "clojush":
            return {PUSH1.name: PUSH1, PUSH3.name: PUSH3}[name]
        from push.dialects.clojush import CLOJUSH

        return CLOJUSH

    def __iter__(self) -> Iterator[str]:
        return iter((PUSH1.name, PUSH3.name, "clojush"))

    def __len__(self) -> int:
        return len(list(iter(self)))


DIALECTS = _Dialects()


def dialect_named(name: str) -> Dialect:
    if not isinstance(name, str) or name.lower() not in DIALECTS:
        raise unknown("dialect", name, DIALECTS)
    return DIALECTS[name.lower()]


def dialect_of(symbols: Collection[str]) -> Dialect:
    """Push3 for a dotted instruction, Clojush for one of its own or a literal, or else Push1."""
    dotted = next((s for s in symbols if "." in s and fold(s) in PUSH3.words), None)
    clojush = next(filter(_is_clojush, symbols), None)
    if dotted and clojush:
        raise PushError(
            f"dialects are mixed: {dotted:.60} is push3, and {str(clojush)!r:.60} is clojush"
        )
    return PUSH3 if dotted else DIALECTS["clojush"] if clojush else PUSH1


def _is_clojush(symbol: str) -> bool:
    if symbol.startswith(CLOJURE_LITERALS):
        return True
    if "_" not in symbol or symbol in PUSH1.words:
        return False
    return bool(symbol in DIALECTS["clojush"].words or register_named(symbol) or left_out(symbol))
