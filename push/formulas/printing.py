"""This module writes a formula as plain text and as LaTeX. Names stay text in both."""

import re
from collections.abc import Mapping
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from push.formulas.reading import Input
from push.language.display import visible

_TEXT_NAMES = {"Abs": "abs", "ceiling": "ceil"}
_LATEX_ESCAPES = str.maketrans(
    {special: f"\\{special}" for special in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def number_text(number: Any) -> str:
    """Write a float with the fewest digits that give it back."""
    return repr(float(number)).removesuffix(".0")


class TextPrinter(StrPrinter):
    """This writes a formula with Python's operators and the names of its `math` module."""

    def __init__(self, inputs: Mapping[Any, Input]) -> None:
        super().__init__()
        self._inputs = inputs

    def _print_Symbol(self, symbol: Any) -> str:
        meaning = self._inputs[symbol]
        return meaning.spelling if meaning.category is None else f"({meaning.spelling})"

    def _print_Float(self, number: Any) -> str:
        return number_text(number)

    def _print_Exp1(self, _: Any) -> str:
        return "exp(1)"

    def _print_Function(self, call: Any) -> str:
        name = call.func.__name__
        return f"{_TEXT_NAMES.get(name, name)}({self.stringify(call.args, ', ')})"

    def _print_MinMaxBase(self, call: Any) -> str:
        return f"{call.func.__name__.lower()}({self.stringify(call.args, ', ')})"

    def _print_Mod(self, call: Any) -> str:
        return f"({self._joined(call.args, '%')})"

    def _print_Relational(self, test: Any) -> str:
        return f"{self._print(test.lhs)} {test.rel_op} {self._print(test.rhs)}"

    def _print_Piecewise(self, cases: Any) -> str:
        arms = [
            self._print(value) + ("" if test == sympy.true else f" if {self._operand(test)} else ")
            for value, test in cases.args
        ]
        return f"({''.join(arms)}{'' if cases.args[-1].cond == sympy.true else 'nan'})"

    def _print_ITE(self, choice: Any) -> str:
        test, then, otherwise = map(self._operand, choice.args)
        return f"{then} if {test} else {otherwise}"

    def _print_Not(self, negation: Any) -> str:
        return f"not {self._operand(negation.args[0])}"

    def _print_And(self, both: Any) -> str:
        return " and ".join(map(self._operand, both.args))

    def _print_Or(self, either: Any) -> str:
        return " or ".join(map(self._operand, either.args))

    def _print_Xor(self, odd: Any) -> str:
        return self._joined(odd.args, "^")

    def _joined(self, parts: Any, operator: str) -> str:
        texts = (
            self._print(part) if part.is_Symbol or part.is_Integer else f"({self._print(part)})"
            for part in parts
        )
        return f" {operator} ".join(texts)

    def _operand(self, truth: Any) -> str:
        is_tight = truth.is_Atom or truth.is_Relational or truth.func is sympy.Not
        return self._print(truth) if is_tight else f"({self._print(truth)})"


class TexPrinter(LatexPrinter):
    """This writes a formula for LaTeX's mathematics mode, with the amsmath package."""

    def __init__(self, inputs: Mapping[Any, Input]) -> None:
        has_words = any(not _is_letter(meaning.spelling) for meaning in inputs.values())
        super().__init__({"mul_symbol": "dot" if has_words else None, "inv_trig_style": "full"})
        self._inputs = inputs

    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        meaning = self._inputs[symbol]
        name = meaning.name
        if _is_letter(name):
            name = f"{name[0]}_{{{name[1:]}}}" if name[1:] else name
        else:
            name = rf"\mathit{{{name}}}" if re.fullmatch("[A-Za-z0-9]+", name) else _text(name)
        if meaning.category is not None:
            return rf"\left[{name} = {_text(meaning.category)}\right]"
        return rf"\operatorname{{len}}({name})" if meaning.is_length else name

    def _print_Float(self, number: Any) -> str:
        digits, _, exponent = number_text(number).partition("e")
        return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits

    def _print_ITE(self, choice: Any) -> str:
        test, then, otherwise = map(self._print, choice.args)
        arms = rf"{then} & \text{{for}}\: {test} \\{otherwise} & \text{{otherwise}}"
        return rf"\left(\begin{{cases}} {arms} \end{{cases}}\right)"

    def _print_AppliedUndef(self, call: Any, exp: str | None = None) -> str:
        arguments = ", ".join(map(self._print, call.args))
        written = rf"{_text(call.func.__name__)}\left({arguments}\right)"
        return written if exp is None else f"{written}^{{{exp}}}"


def _is_letter(name: str) -> bool:
    return bool(re.fullmatch("[A-Za-z][0-9]*", name))


def _text(text: str) -> str:
    return rf"\text{{{visible(text).translate(_LATEX_ESCAPES)}}}"
