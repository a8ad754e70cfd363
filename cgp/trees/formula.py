"""One tree, as users hold it: it prints as a formula, parses back, and predicts."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import grammar
from cgp.trees.evaluation import ABSOLUTE, MISSES, answer_cases, as_columns, new_evaluator
from cgp.trees.functions import BOOLEAN, NUMERIC, SYMBOLS, Functions, as_functions
from cgp.trees.language import Language, quoted, unquoted
from push.errors import ParseError, PushError, unknown
from push.language.tree import NODE, Nodes
from pushgp.tables.names import match

_INFIX = {"add": (" + ", 1), "sub": (" - ", 1), "mul": ("*", 2), "div": ("/", 2)}  # and precedence


@dataclass(frozen=True, eq=False)
class Tree:
    """Each node's `op` is a label's number, and a constant's `value` is its float's bits."""

    nodes: Nodes
    language: Language
    instances: NDArray[np.int32] | None = None  # each node's, if it was grown under constraints

    @classmethod
    def of(cls, prefix: Sequence[str | float], language: Language) -> "Tree":
        """The tree with these labels and constants, in prefix order."""
        numbers = {name: number for number, name in enumerate(language.labels)}
        ops = [numbers[item] if isinstance(item, str) else language.constant for item in prefix]
        sizes, arities = [1] * len(ops), language.arities
        for at in reversed(range(len(ops))):
            for _ in range(arities[ops[at]]):
                sizes[at] += sizes[at + sizes[at]]
        values = np.array([0 if isinstance(item, str) else item for item in prefix], float)
        nodes = np.empty(len(ops), NODE)
        nodes["op"], nodes["size"], nodes["value"] = ops, sizes, values.view(np.int64)
        return cls(nodes, language)

    @classmethod
    def grown(cls, nodes: Nodes, labels: NDArray[np.int64], language: Language) -> "Tree":
        """From nodes whose `op` is an instance, given each instance's label."""
        labelled = nodes.copy()
        labelled["op"] = labels[nodes["op"]]
        return cls(labelled, language, nodes["op"].copy())

    @property
    def size(self) -> int:
        return len(self.nodes)

    @property
    def prefix(self) -> list[str | float]:
        """The labels in prefix order, with each constant as its value."""
        labels, constant = self.language.labels, self.language.constant
        pairs = zip(
            self.nodes["op"].tolist(), self.nodes["value"].view(float).tolist(), strict=True
        )
        return [value if op == constant else labels[op] for op, value in pairs]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self.prefix == other.prefix

    def __hash__(self) -> int:
        return hash(tuple(self.prefix))

    def __repr__(self) -> str:
        return f"<Tree {self}>"

    def __str__(self) -> str:
        """Each node is written as it is met, so a deep tree takes no longer than a wide one."""
        language, pieces = self.language, []
        waiting: list[Any] = [0]  # text to write, or the precedence that the next node must have
        for op, item in zip(self.nodes["op"].tolist(), self.prefix, strict=True):
            least, arity = waiting.pop(), language.arities[op]
            if not isinstance(item, str):
                text = repr(item).removesuffix(".0")
                pieces.append(f"({text})" if text[0] == "-" else text)
            elif not arity:
                pieces.append(quoted(item))
            elif item in _INFIX and language.functions[op] == NUMERIC[item]:
                symbol, binding = _INFIX[item]
                pieces.append("(" * (binding < least))
                waiting += [")" * (binding < least), binding + 1, symbol, binding]
            else:
                pieces.append(f"{quoted(item)}(")
                waiting += [")", *[0, ", "] * (arity - 1), 0]
            while waiting and isinstance(waiting[-1], str):
                pieces.append(waiting.pop())
        return "".join(pieces)

    def predict(self, rows: Any) -> NDArray[Any]:
        """The answer for each row, whose columns are the language's inputs in order.

        A data frame that has any of the inputs' names is matched by name.
        """
        rows = input_rows(rows, self.language)
        if not len(rows):
            return np.empty(0, bool if self.language.boolean else float)
        return self.answers(as_columns(list(rows.T), len(rows), self.language.boolean), len(rows))

    def answers(self, columns: NDArray[np.int64], cases: int) -> NDArray[Any]:
        """`predict`, for inputs that `as_columns` has laid out."""
        language = self.language
        pending = np.cumsum(1 - np.array(language.arities)[self.nodes["op"][::-1]]).max()
        labels = np.arange(len(language.labels))
        metric = MISSES if language.boolean else ABSOLUTE
        evaluator = new_evaluator(language, labels, columns, cases, metric, pending)
        found = np.empty((1, cases))
        answer_cases(evaluator, self.nodes, np.zeros(1, np.int64), found)
        return found[0] != 0 if language.boolean else found[0]

    def scaled(self, intercept: float, slope: float) -> "Tree":
        """`intercept + slope*tree`."""
        functions = self.language.functions
        functions += tuple(
            NUMERIC[name] for name in ("add", "mul") if NUMERIC[name] not in functions
        )
        language = replace(self.language, functions=functions, constants=(0, 0))
        return Tree.of(["add", intercept, "mul", slope, *self.prefix], language)


def input_rows(rows: Any, language: Language) -> NDArray[Any]:
    """A table whose columns are the language's inputs in order. See `Tree.predict`."""
    if {*language.inputs} & {*(names := column_names(rows) or [])}:
        rows = rows[match(language.inputs, names, "the data frame")]
    rows = as_rows(rows, len(language.inputs))
    if language.boolean and len(wrong := np.argwhere((rows != 0) & (rows != 1))):
        row, column = wrong[0]
        place = f"{language.inputs[column]} in row {row}"
        raise PushError(f"{place} is {rows[row, column]}; it must be a Boolean, 0 or 1")
    return rows


def column_names(rows: Any) -> list[str] | None:
    """A data frame's, if they are all text."""
    names = list(getattr(rows, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def as_rows(rows: Any, width: int | None = None, what: str = "the inputs") -> NDArray[Any]:
    """A table of numbers or Booleans. A flat list is one column."""
    try:
        table = np.asarray(rows)
        table = table if table.dtype == bool else table.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise PushError(f"{what} must be a table of numbers: {error}") from None
    table = table.reshape(len(table), 1 if len(table) else width or 1) if table.ndim == 1 else table
    if table.ndim != 2 or width not in (None, table.shape[1]):
        columns = "" if width is None else f" of {width} column(s)"
        raise PushError(f"{what} must be rows{columns}, not an array of shape {np.shape(rows)}")
    return table


def parse(
    text: str, inputs: Iterable[str], functions: Functions = (), boolean: bool = False
) -> Tree:
    """Read a printed tree back. `inputs` names the columns; `functions` are any of your own.

    A tree that calls a built-in Boolean function is Boolean without being told.
    """
    parsed, inputs = grammar.parse("formula", text), tuple(inputs)
    called = {unquoted(call.children[0]) for call in parsed.find_data("call")}
    boolean = boolean or bool(called & BOOLEAN.keys())
    known = (BOOLEAN if boolean else NUMERIC) | {
        f.name: f for f in as_functions(functions, boolean)
    }
    prefix: list[str | float] = []
    pending, used = [parsed.children[0]], {}
    while pending:
        node = pending.pop()
        if node.data == "negative" and node.children[1].data == "number":
            prefix.append(-_constant(node.children[1].children[0], text))
            continue
        if node.data == "number":
            prefix.append(_constant(node.children[0], text))
            continue
        head = node.children.pop(1 if node.data == "infix" else 0)
        name = {"infix": SYMBOLS.get(head, ""), "negative": "neg"}.get(node.data, unquoted(head))
        kind, names = ("function", known) if node.children else ("input", inputs)
        if name not in names:
            raise ParseError(str(unknown(kind, name, names)), text, head.start_pos)
        if node.children:
            used[name] = function = known[name]
            if function.arity != len(node.children):
                raise ParseError(f"{name} takes {function.arity} argument(s)", text, head.start_pos)
        prefix.append(name)
        pending += reversed(node.children)
    constants = (0, 0) if any(isinstance(item, float) for item in prefix) else None
    if constants and boolean:
        raise PushError("a Boolean tree has no constants")
    return Tree.of(prefix, Language(tuple(used.values()), inputs, constants, boolean))


def _constant(digits: Any, text: str) -> float:
    if math.isinf(value := float(digits)):
        raise ParseError("the number is too large", text, digits.start_pos)
    return value
