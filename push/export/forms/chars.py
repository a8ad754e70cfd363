"""The forms of the instructions on characters. As in Java, only 16-bit characters have a class."""

from push.export.forms.declaration import form
from push.instructions import chars


@form(chars.char_from_integer)
def char_from_integer(a: int) -> str:
    return chr(a % 128)


@form(chars.char_from_float)
def char_from_float(a: float) -> str:
    return chr(int(a) % 128)


@form(chars.number_from_char)
def number_from_char(a: str) -> int:
    return ord(a)


@form(chars.is_letter)
def is_letter(a: str) -> bool:
    return a.isalpha() and a <= "\uffff"


@form(chars.is_digit)
def is_digit(a: str) -> bool:
    return a.isdecimal() and a <= "\uffff"


@form(chars.is_whitespace)
def is_whitespace(a: str) -> bool:
    return a in " \n\t"


@form(chars.upper_case)
def upper_case(a: str) -> str:
    return a.upper() if a.isascii() else a


@form(chars.lower_case)
def lower_case(a: str) -> str:
    return a.lower() if a.isascii() else a
