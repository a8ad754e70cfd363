"""This module writes a formula for a spreadsheet whose second row holds the inputs, in order."""

import itertools
import string
from collections.abc import Mapping, Sequence
from typing import Any

import sympy

from push.errors import PushError
from push.formulas.evaluating import fraction_of
from push.formulas.printing import number_text
from push.formulas.reading import Input

_LONGEST = 8_192  # These two are Excel's limits, for a formula and for a text inside one.
_LONGEST_TEXT = 255
_EPOCH = 25_569  # Spreadsheets give 1970-01-01 this number.
_CONSTANTS = {sympy.true: "TRUE", sympy.false: "FALSE", sympy.pi: "PI()", sympy.E: "EXP(1)"}
_FUNCTIONS = {"log": "LN", "floor": "INT", "ITE": "IF"} | {
    name: name.upper()
    for name in "sin cos tan asin acos atan tanh exp sign trunc Abs Min Max Mod And Or Not".split()
}
_TESTS = {"==": "=", "!=": "<>"}


class SheetWriter:
    """This writes the formulas of one program.

    Args:
        inputs: What each symbol stands for.
        columns: The names of all the program's inputs, in order.
        labels: The known categories of each text column that has them.
        dates: The names of the inputs and targets that are days since 1970.
    """

    def __init__(
        self,
        inputs: Mapping[Any, Input],
        columns: Sequence[str],
        labels: Mapping[str, Sequence[str]],
        dates: Sequence[str],
    ) -> None:
        self._inputs = inputs
        self._columns = columns
        self._labels = labels
        self._dates = dates

    def formula(self, expression: Any, target: str) -> str:
        """Return a cell's text. An unknown category gives #N/A."""
        text = self._written(expression)
        if target in self._dates:
            text += f"+{_EPOCH}"
        for at, name in enumerate(self._columns):
            if name in self._labels:
                tests = (self._input(Input(at, name, label)) for label in self._labels[name])
                text = f"IF(OR({','.join(tests)}),{text},NA())"
        if len(text) >= _LONGEST:
            raise PushError(f"a spreadsheet's formula holds at most {_LONGEST:,} characters")
        return f"={text}"

    def _written(self, node: Any) -> str:
        if node.is_Symbol:
            return self._input(self._inputs[node])
        if node.is_Float:
            return number_text(node).upper()
        if node.is_Atom:
            return str(node) if node.is_Rational else _CONSTANTS.get(node, "NA()")
        if node.is_Add:
            first, *others = map(self._written, node.as_ordered_terms())
            return first + "".join(term if term[0] == "-" else f"+{term}" for term in others)
        if node.is_Mul or (node.is_Pow and node.exp.is_number and node.exp.is_negative):
            return self._product(node)
        if node.is_Pow and node.exp == sympy.S.Half:
            return f"SQRT({self._written(node.base)})"
        if node.is_Pow:
            return "^".join(map(self._operand, node.args))
        if node.is_Relational:
            return _TESTS.get(node.rel_op, node.rel_op).join(map(self._number, node.args))
        if node.is_Piecewise:
            text = "NA()"
            for value, test in reversed(node.args):
                arm = self._number(value)
                text = arm if test == sympy.true else f"IF({self._written(test)},{arm},{text})"
            return text
        return self._call(node)

    def _call(self, node: Any) -> str:
        name = node.func.__name__
        if name == "ceiling":
            return f"(-INT(-{self._operand(node.args[0])}))"
        if name == "Xor":  # Files spell the function XOR in more than one way.
            return f"MOD({'+'.join(map(self._operand, node.args))},2)=1"
        if name not in _FUNCTIONS or hasattr(node, "_imp_"):
            raise PushError(f"the formula calls `{name}`, which spreadsheets do not have")
        write = self._number if isinstance(node, sympy.Expr) else self._written
        return f"{_FUNCTIONS[name]}({','.join(map(write, node.args))})"

    def _product(self, node: Any) -> str:
        is_negative = node.as_coeff_Mul()[0] < 0
        above, below = fraction_of(-node if is_negative else node)
        factors = [self._written(f) if f.is_Pow else self._operand(f) for f in above] or ["1"]
        if is_negative and above and above[0].is_Pow:
            factors[0] = f"({factors[0]})"  # Excel takes -A2^2 for the square of -A2.
        divisors = "".join(f"/{self._operand(factor)}" for factor in below)
        return f"{'-' if is_negative else ''}{'*'.join(factors)}{divisors}"

    def _number(self, node: Any) -> str:
        """A comparison gives TRUE, which is not equal to 1 until it is multiplied."""
        is_category = node.is_Symbol and self._inputs[node].category is not None
        return self._written(node) + "*1" * is_category

    def _operand(self, node: Any) -> str:
        text = self._written(node)
        is_call = isinstance(node, sympy.Function | sympy.Min | sympy.Max)
        is_plain = node.is_Symbol or ((node.is_Integer or node.is_Float) and node >= 0)
        return text if is_call or is_plain else f"({text})"

    def _input(self, meaning: Input) -> str:
        cell = f"{_letters(meaning.column)}2"
        if meaning.category is not None:
            labels = self._labels.get(meaning.name, ())
            folded = [" ".join(label.lower().split()) for label in labels]
            if labels and len(set(folded)) == len(folded):
                label = " ".join(meaning.category.lower().split())
                return f"EXACT(LOWER(TRIM({cell})),{_text(label)})"
            return f"EXACT({cell},{_text(meaning.category)})"
        if meaning.is_length:
            return f"LEN({cell})"
        return f"({cell}-{_EPOCH})" if meaning.name in self._dates else cell


def _letters(column: int) -> str:
    higher, lowest = divmod(column, 26)
    return (_letters(higher - 1) if higher else "") + string.ascii_uppercase[lowest]


def _text(text: str) -> str:
    """Write a text. A tab or a line break would end the cell when it is pasted."""
    parts = []
    for is_control, group in itertools.groupby(text, lambda character: character < " "):
        run = "".join(group)
        if is_control:
            parts += [f"CHAR({ord(character)})" for character in run]
        else:
            pieces = (run[at : at + _LONGEST_TEXT] for at in range(0, len(run), _LONGEST_TEXT))
            parts += ['"' + piece.replace('"', '""') + '"' for piece in pieces]
    return "&".join(parts) or '""'
