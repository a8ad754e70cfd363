"""Finding a dialect: by its name, or from the symbols of a program."""

from collections.abc import Collection, Iterator, Mapping

from push.dialects.clojure import is_propeller, left_out, listed_spelling
from push.dialects.dialect import CLOJURE_LITERALS, Dialect, fold
from push.dialects.push1 import PUSH1
from push.dialects.push3 import PUSH3
from push.errors import PushError, unknown
from push.language.datatypes import DATATYPES, datatype_named
from push.language.outputs import register_named


class _Dialects(Mapping[str, Dialect]):
    """The dialects by name. Clojush and Propeller are large, so they load when first used."""

    def __getitem__(self, name: str) -> Dialect:
        if name == "clojush":
            from push.dialects.clojush import CLOJUSH

            return CLOJUSH
        if name == "propeller":
            from push.dialects.propeller import PROPELLER

            return PROPELLER
        return {PUSH1.name: PUSH1, PUSH3.name: PUSH3}[name]

    def __iter__(self) -> Iterator[str]:
        return iter((PUSH1.name, PUSH3.name, "clojush", "propeller"))

    def __len__(self) -> int:
        return len(list(iter(self)))


DIALECTS = _Dialects()


def dialect_named(name: str) -> Dialect:
    """Return the dialect that has this name, in any case."""
    if not isinstance(name, str) or name.lower() not in DIALECTS:
        raise unknown("dialect", name, DIALECTS)
    return DIALECTS[name.lower()]


def dialect_of(symbols: Collection[str]) -> Dialect:
    """Choose Push3, Propeller or Clojush if a symbol belongs to it, and otherwise Push1.

    Propeller shares Clojush's literals, so a keyword decides between those two.
    """
    dotted = next((s for s in symbols if "." in s and fold(s) in PUSH3.words), None)
    for name, belongs in (("propeller", is_propeller), ("clojush", is_clojush)):
        if symbol := next(filter(belongs, symbols), None):
            if dotted:
                raise PushError(
                    f"dialects are mixed: {dotted:.60} is push3, and {str(symbol)!r:.60} is {name}"
                )
            return DIALECTS[name]
    return PUSH3 if dotted else PUSH1


def is_clojush(symbol: str) -> bool:
    """Tell whether the symbol is an instruction or a literal of Clojush, and not of Push1."""
    if symbol.startswith(CLOJURE_LITERALS):
        return True
    if DATATYPES and symbol not in PUSH1.words:  # Only Clojush has users' types.
        word = DIALECTS["clojush"].words.get(symbol)
        if (word and word.datatypes) or ("<" in symbol and datatype_named(symbol.split("<")[0])):
            return True
    if "_" not in symbol or symbol in PUSH1.words:
        return False
    words = DIALECTS["clojush"].words
    return bool(listed_spelling(symbol) in words or register_named(symbol) or left_out(symbol))
