"""One tree, as users hold it: it prints as a formula, parses back, and predicts."""

import dataclasses
import html
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import grammar
from cgp.trees.evaluation import ABSOLUTE, MISSES, answer_cases, as_columns, new_evaluator
from cgp.trees.functions import (
    BOOLEAN,
    NUMERIC,
    OF_MAGNITUDE,
    SYMBOLS,
    Function,
    Functions,
    as_functions,
    in_simulation,
)
from cgp.trees.language import Language, category_label, category_of, labels_for, quoted, unquoted
from push.errors import ParseError, PushError, unknown
from push.formulas.checking import rows_to_check
from push.formulas.translation import Exportable, Translation
from push.language.display import cut
from push.language.labels import folded
from push.language.tree import NODE, Nodes
from push.pictures.indenting import outline
from push.pictures.svg import LONGEST_LABEL, Label, scrolling, tree_svg
from pushgp.tables.names import match

Item = Function | str | float  # a node: a function, an input's name or a constant

_INFIX = {"add": (" + ", 1), "sub": (" - ", 1), "mul": ("*", 2), "div": ("/", 2)}  # and precedence
_MADE_UP_ROWS = 100
_LONGEST_TEXT = 5_000  # A notebook shows this many characters of a formula.


@dataclass(frozen=True, eq=False)
class Tree(Exportable):
    """A formula. Its text, read as ordinary mathematics, computes what `predict` does.

    Each node's `op` is a label's number, and a constant's `value` is its float's bits.
    """

    nodes: Nodes
    language: Language
    instances: NDArray[np.int32] | None = None  # each node's, if it was grown under constraints

    @classmethod
    def of(cls, prefix: Sequence[Item], language: Language) -> "Tree":
        """Make the tree with these nodes, in prefix order. A function may be given by its name."""
        numbers: dict[Item, int] = {f: number for number, f in enumerate(language.functions)}
        numbers |= {name: n for n, name in enumerate(language.labels[: language.constant])}
        is_label = [isinstance(item, str | Function) for item in prefix]
        pairs = list(zip(prefix, is_label, strict=True))
        ops = [numbers[item] if labelled else language.constant for item, labelled in pairs]
        sizes, arities = [1] * len(ops), language.arities
        for at in reversed(range(len(ops))):
            for _ in range(arities[ops[at]]):
                sizes[at] += sizes[at + sizes[at]]
        values = np.array([0 if labelled else item for item, labelled in pairs], float)
        nodes = np.empty(len(ops), NODE)
        nodes["op"], nodes["size"], nodes["value"] = ops, sizes, values.view(np.int64)
        return cls(nodes, language)

    @classmethod
    def built(cls, items: Sequence[Item], inputs: Iterable[str], boolean: bool = False) -> "Tree":
        """Make the tree with these `items`, in a language of those inputs and the functions it
        calls.
        """
        functions = tuple(dict.fromkeys(item for item in items if isinstance(item, Function)))
        constants = (0, 0) if any(isinstance(item, float) for item in items) else None
        if constants and boolean:
            raise PushError("a Boolean tree has no constants")
        return cls.of(items, Language(functions, tuple(inputs), constants, boolean))

    @classmethod
    def grown(cls, nodes: Nodes, labels: NDArray[np.int64], language: Language) -> "Tree":
        """Make a tree from nodes whose `op` is an instance, given each instance's label."""
        labelled = nodes.copy()
        labelled["op"] = labels[nodes["op"]]
        return cls(labelled, language, nodes["op"].copy())

    @property
    def size(self) -> int:
        return len(self.nodes)

    @property
    def prefix(self) -> list[str | float]:
        """The labels in prefix order, with each constant as its value."""
        return [item.name if isinstance(item, Function) else item for item in self.items]

    @property
    def items(self) -> list[Item]:
        """The nodes in prefix order: functions, inputs' names and constants."""
        labels: list[Item] = [*self.language.functions, *self.language.inputs]
        ops, values = self.nodes["op"].tolist(), self.nodes["value"].view(float).tolist()
        pairs = zip(ops, values, strict=True)
        return [labels[op] if op < len(labels) else value for op, value in pairs]

    @property
    def printed_items(self) -> list[Item]:
        """The nodes as they are printed, where a problem's `sqrt` or `log` comes with an `abs`."""
        return _printed(self.items)

    def subtree(self, point: int) -> "Tree":
        """Give the tree at a point. Points count depth first, with the whole tree as 0."""
        if not 0 <= point < self.size:
            raise PushError(f"a tree of {self.size} nodes has no point {point}")
        part = slice(point, point + int(self.nodes["size"][point]))
        instances = None if self.instances is None else self.instances[part].copy()
        return Tree(self.nodes[part].copy(), self.language, instances)

    def replace(self, point: int, tree: "Tree") -> "Tree":
        """Make a copy with `tree` in place of the subtree at a point.

        If both were grown for one problem, each node keeps its type. Constraints are not checked.
        """
        end, language = point + self.subtree(point).size, self.language
        if tree.language.boolean != language.boolean and tree.size > 1:
            raise PushError("a Boolean tree and a numeric one cannot be joined")
        items, grafted = self.items, tree.items
        for name in grafted:
            if isinstance(name, str) and name not in language.inputs:
                raise unknown("input", name, language.inputs)
        has_functions = {f for f in grafted if isinstance(f, Function)} <= {*language.functions}
        if not has_functions or (tree.language.constants and not language.constants):
            spliced = [*items[:point], *grafted, *items[end:]]
            return Tree.built(_printed(spliced), language.inputs, language.boolean)
        joined = Tree.of([*items[:point], *grafted, *items[end:]], language)
        if self.instances is None or tree.instances is None or tree.language != language:
            return joined
        instances = np.concatenate([self.instances[:point], tree.instances, self.instances[end:]])
        return Tree(joined.nodes, language, instances)

    def in_language(self, language: Language) -> "Tree":
        """Give the tree in a problem's labels.

        `sqrt(abs(x))` and `sqrt(x)` both become its `sqrt`.
        """
        functions = {function.name: function for function in language.functions}
        items: list[Item] = []
        may_hold_abs = False
        for item in self.printed_items:
            if may_hold_abs and item == NUMERIC["abs"]:
                may_hold_abs = False
                continue
            if isinstance(item, Function):
                if item.name not in functions or functions[item.name].arity != item.arity:
                    raise PushError(f"the problem has no function {item.name!r} of that kind")
                item = functions[item.name]
            elif isinstance(item, str) and item not in language.inputs:
                raise unknown("input", item, language.inputs)
            elif isinstance(item, float) and language.constants is None:
                raise PushError("the problem has no constants")
            may_hold_abs = item in OF_MAGNITUDE.values()
            items.append(item)
        return Tree.of(items, language)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._spelling() == other._spelling()

    def __hash__(self) -> int:
        return hash(self._spelling())

    def _spelling(self) -> tuple[Any, ...]:
        """Give what two trees that print alike have in common."""
        items = self.printed_items
        return tuple((i.name, i.arity) if isinstance(i, Function) else i for i in items)

    def __repr__(self) -> str:
        return f"<Tree {self}>"

    def __str__(self) -> str:
        """Each node is written as it is met, so a deep tree takes no longer than a wide one."""
        pieces = []
        waiting: list[Any] = [0]  # text to write, or the precedence that the next node must have
        for item in self.printed_items:
            least = waiting.pop()
            if isinstance(item, float):
                text = repr(item).removesuffix(".0")
                pieces.append(f"({text})" if text[0] == "-" else text)
            elif isinstance(item, str):
                pieces.append(f"({item})" if category_of(item) else quoted(item))
            elif item.name in _INFIX and item.is_built_in:
                symbol, binding = _INFIX[item.name]
                pieces.append("(" * (binding < least))
                waiting += [")" * (binding < least), binding + 1, symbol, binding]
            else:
                pieces.append(f"{quoted(item.name)}(")
                waiting += [")", *[0, ", "] * (item.arity - 1), 0]
            while waiting and isinstance(waiting[-1], str):
                pieces.append(waiting.pop())
        return "".join(pieces)

    def indented(self) -> str:
        """Return the tree with each node on a line of its own, indented under its parent."""
        sizes, labels = self._drawn()
        return outline(sizes, [cut(label.text, _LONGEST_TEXT) for label in labels])

    def to_svg(self) -> str:
        """Draw the tree. Of a huge one, the 400 nodes nearest the root are drawn."""
        sizes, labels = self._drawn()

        def label_of(point: int) -> Label:
            return Label(cut(labels[point].text, LONGEST_LABEL), labels[point].kind)

        return tree_svg(sizes, label_of, f"The tree {cut(str(self), 200)}")

    def translation(self, rows: Any = None) -> Translation:
        """Translate the tree, and check that against `predict`.

        Args:
            rows: The rows to check, as `predict` takes them. By default they are made up.
        """
        from cgp.trees.python import translated_tree

        language = self.language
        kind = "boolean" if language.boolean else "float"
        if are_made_up := rows is None:
            rows = np.random.default_rng(0).uniform(-3, 5, (_MADE_UP_ROWS, len(language.inputs)))
            rows = rows > 1 if language.boolean else rows
        rows = input_rows(rows, language)
        rows = rows[rows_to_check(len(rows))].astype(bool if language.boolean else float)
        answers = [None if math.isnan(each) else each for each in self.predict(rows).tolist()]
        cases = list(zip(rows.tolist(), answers, strict=True))
        inputs = dict.fromkeys(language.inputs, kind)
        reads = {name: (name, None) for name in inputs}
        found = translated_tree(
            self.printed_items, language.boolean, inputs, reads, ("y", kind), cases
        )
        return dataclasses.replace(found, cases=()) if are_made_up else found

    def _repr_html_(self) -> str:
        text = html.escape(cut(str(self), _LONGEST_TEXT))
        return f"<code>{text}</code>{scrolling(self.to_svg())}"

    def _drawn(self) -> tuple[list[int], list[Label]]:
        """Return the size and the label of each node, as the tree is printed."""
        items = self.printed_items
        printed = Tree.built(items, self.language.inputs, self.language.boolean)
        return printed.nodes["size"].tolist(), [*map(_label, items)]

    def predict(self, rows: Any) -> NDArray[Any]:
        """Give the answer for each row, whose columns are the language's inputs in order.

        A data frame that has any of the inputs' names is matched by name. A row on which any part
        of the formula is undefined or overflows gets NaN.
        """
        rows = input_rows(rows, self.language)
        if not len(rows):
            return np.empty(0, bool if self.language.boolean else float)
        return self.answers(as_columns(list(rows.T), len(rows), self.language.boolean), len(rows))

    def answers(self, columns: NDArray[np.int64], cases: int) -> NDArray[Any]:
        """Give what `predict` gives, for inputs that `as_columns` has laid out."""
        language = self.language
        if any(function.body is in_simulation for function in language.functions):
            raise PushError("this tree acts in a simulation; run it with cgp.replay or cgp.score")
        pending = np.cumsum(1 - np.array(language.arities)[self.nodes["op"][::-1]]).max()
        labels = np.arange(len(language.labels))
        metric = MISSES if language.boolean else ABSOLUTE
        evaluator = new_evaluator(language, labels, columns, cases, metric, self.size, pending)
        found = np.empty((1, cases))
        answer_cases(evaluator, self.nodes, np.zeros(1, np.int64), found)
        return found[0] != 0 if language.boolean else found[0]

    def scaled(self, intercept: float, slope: float) -> "Tree":
        """Give the tree `intercept + slope*tree`."""
        line: list[Item] = [NUMERIC["add"], float(intercept), NUMERIC["mul"], float(slope)]
        return Tree.built([*line, *self.items], self.language.inputs)


def _label(item: Item) -> Label:
    if isinstance(item, float):
        return Label(repr(item).removesuffix(".0"), "constant")
    if isinstance(item, str):
        return Label(item, "input")
    is_infix = item.name in _INFIX and item.is_built_in
    return Label(_INFIX[item.name][0].strip() if is_infix else item.name, "function")


def _printed(items: Iterable[Item]) -> list[Item]:
    printed: list[Item] = []
    for item in items:
        if isinstance(item, Function) and item == OF_MAGNITUDE.get(item.name):
            printed += NUMERIC[item.name], NUMERIC["abs"]
        else:
            printed.append(item)
    return printed


def input_rows(rows: Any, language: Language) -> NDArray[Any]:
    """Give a table whose columns are the language's inputs in order. See `Tree.predict`."""
    names = column_names(rows) or []
    # A table's column `max` has the label `max_`, and a data frame may have either name.
    plain = [folded(name) for name in names]
    pairs = zip(labels_for(plain), names, strict=True)
    renamed = {label: name for label, name in pairs if label not in plain}
    wanted = [renamed.get(label, label) for label in language.inputs]
    if {*map(folded, wanted)} & {*plain}:
        rows = rows[match(wanted, names, "the data frame")]
    rows = as_rows(rows, len(language.inputs))
    if language.boolean and len(wrong := np.argwhere((rows != 0) & (rows != 1))):
        row, column = wrong[0]
        place = f"{language.inputs[column]} in row {row}"
        raise PushError(f"{place} is {rows[row, column]}; it must be a Boolean, 0 or 1")
    return rows


def column_names(rows: Any) -> list[str] | None:
    """Give the names of a data frame's columns, if they are all text."""
    names = list(getattr(rows, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def as_rows(rows: Any, width: int | None = None, what: str = "the inputs") -> NDArray[Any]:
    """Give a table of numbers or Booleans. A flat list is one column."""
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

    A tree that calls a built-in Boolean function is Boolean without being told. Each category that
    it tests, as in `(day == "Sunday")`, is a further input unless `inputs` has it already.
    """
    parsed = grammar.parse("formula", text)
    called = {unquoted(call.children[0]) for call in parsed.find_data("call")}
    boolean = boolean or bool(called & BOOLEAN.keys())
    own = {f.name: f for f in as_functions(functions, boolean) if not f.is_built_in}
    known = (BOOLEAN if boolean else NUMERIC) | own
    columns = list(inputs)
    read = {unquoted(terminal.children[0]) for terminal in parsed.find_data("terminal")}
    if not read <= {*columns} and read <= {*labels_for(columns)}:
        columns = labels_for(columns)
    labels = dict.fromkeys(columns)

    items: list[Item] = []
    pending = [parsed.children[0]]
    while pending:
        node = pending.pop()
        if node.data == "negative" and node.children[1].data == "number":
            items.append(-_constant(node.children[1].children[0], text))
        elif node.data == "number":
            items.append(_constant(node.children[0], text))
        elif node.data in ("terminal", "category"):
            name, *category = map(unquoted, node.children)
            label = category_label(name, *category) if category else name
            if label not in labels and name not in labels:
                position = node.children[0].start_pos
                raise ParseError(str(unknown("input", name, columns)), text, position)
            labels[label] = None
            items.append(label)
        else:
            items.append(_function(node, known, text))
            pending += reversed(node.children)
    return Tree.built(items, labels, boolean)


def _function(node: Any, known: dict[str, Function], text: str) -> Function:
    """Give the function that a node of the parse tree calls.

    Only the arguments are left in the node.
    """
    head = node.children.pop(1 if node.data == "infix" else 0)
    name = {"infix": SYMBOLS.get(head, ""), "negative": "neg"}.get(node.data, unquoted(head))
    if name not in known:
        raise ParseError(str(unknown("function", name, known)), text, head.start_pos)
    if (arity := known[name].arity) != len(node.children):
        raise ParseError(f"{name} takes {arity} argument(s)", text, head.start_pos)
    return known[name]


def _constant(digits: Any, text: str) -> float:
    if math.isinf(value := float(digits)):
        raise ParseError("the number is too large", text, digits.start_pos)
    return value
