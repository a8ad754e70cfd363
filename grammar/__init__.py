"""The grammars, which are the `.lark` files in this folder, and the parser that uses them."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from grammar.errors import ParseError, PushError

if TYPE_CHECKING:
    from lark import Lark, UnexpectedToken

__all__ = ["ParseError", "PushError", "parse"]

_UNCLOSED = {
    '"': ": this string is never closed",
    "[": ": this vector is never closed, or holds a list or a vector",
}


def parse(language: str, text: str) -> Any:
    """Parse text with the grammar `<language>.lark`. The Lark tree's tokens know their places."""
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        return _parser(language).parse(text)
    except UnexpectedCharacters as error:
        problem = f"unexpected character {error.char!r}"
        problem += _UNCLOSED.get(error.char, "") if language == "push" else ""
        raise ParseError(problem, text, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        problem, position = _describe(language, error, text)
        raise ParseError(problem, text, position) from None


@cache
def _parser(language: str) -> Lark:
    from lark import Lark

    return Lark.open(f"{language}.lark", rel_to=__file__, parser="lalr")


def _describe(language: str, error: UnexpectedToken, text: str) -> tuple[str, int]:
    read = error.state.value_stack
    opened = [token.start_pos for token in read if getattr(token, "type", None) == "LPAR"]
    closed = getattr(read[-1], "type", None) == "RPAR" if read else False
    opened = opened[:-1] if closed else opened  # The parser has not yet reduced that pair.
    if error.token.type == "$END" and opened:
        return "this '(' is never closed", opened[-1]
    if error.token.type == "RPAR" and not opened:
        return "this ')' closes nothing", error.token.start_pos or 0
    expected = " or ".join(sorted(_spelling(language, name) for name in error.accepts))
    if error.token.type == "$END":
        return f"the text ends early; expected {expected}", len(text.rstrip())
    return f"unexpected {error.token.value!r}; expected {expected}", error.token.start_pos or 0


def _spelling(language: str, terminal: str) -> str:
    if terminal == "$END":
        return "the end of the text"
    pattern = _parser(language).get_terminal(terminal).pattern
    return repr(pattern.value) if pattern.type == "str" else terminal.strip("_").lower()
