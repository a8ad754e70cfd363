"""Finding a dialect: by its name, or from the symbols of a program."""

from collections.abc import Collection, Iterator, Mapping

from push.dialects.clojure import left_out
from push.dialects.dialect import CLOJURE_LITERALS, Dialect, fold
from push.dialects.push1 import PUSH1
from push.dialects.push3 import PUSH3
from push.errors import PushError, unknown
from push.language.outputs import register_named


class _Dialects(Mapping[str, Dialect]):
    """The dialects by name. Clojush is large, so only those who use it wait for it to load."""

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
    """Return the dialect that has this name, in any case."""
    if not isinstance(name, str) or name.lower() not in DIALECTS:
        raise unknown("dialect", name, DIALECTS)
    return DIALECTS[name.lower()]


def dialect_of(symbols: Collection[str]) -> Dialect:
    """Choose Push3 or Clojush if a symbol belongs to it alone, and otherwise Push1."""
    dotted = next((s for s in symbols if "." in s and fold(s) in PUSH3.words), None)
    clojush = next(filter(is_clojush, symbols), None)
    if dotted and clojush:
        raise PushError(
            f"dialects are mixed: {dotted:.60} is push3, and {str(clojush)!r:.60} is clojush"
        )
    return PUSH3 if dotted else DIALECTS["clojush"] if clojush else PUSH1


def is_clojush(symbol: str) -> bool:
    """Tell whether the symbol is an instruction or a literal that only Clojush has."""
    if symbol.startswith(CLOJURE_LITERALS):
        return True
    if "_" not in symbol or symbol in PUSH1.words:
        return False
    return bool(symbol in DIALECTS["clojush"].words or register_named(symbol) or left_out(symbol))
