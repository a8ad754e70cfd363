"""The Python type of the items on Clojush's CHAR stack."""

from typing import Self

from push.errors import PushError


class Char(str):
    """One character, for the CHAR stack. A plain `str` is a STRING, whatever its length.

    Args:
        text: A string of exactly one character.

    Raises:
        PushError: The text is not one character.
    """

    __slots__ = ()

    def __new__(cls, text: str) -> Self:
        if not isinstance(text, str) or len(text) != 1:
            raise PushError(f"a Char is one character, not {text!r:.60}")
        return super().__new__(cls, text)

    def __repr__(self) -> str:
        return f"Char({str(self)!r})"
