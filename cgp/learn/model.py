"""A tree together with the columns that it was evolved for, and its saved text."""

import inspect
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cgp.trees.evaluation import as_columns
from cgp.trees.formula import Item, Tree, parse
from cgp.trees.functions import NUMERIC
from cgp.trees.language import category_of, labels_for
from cgp.trees.protection import from_format_1
from cgp.trees.python import translated_tree
from push.errors import PushError
from push.formulas.translation import Case, Translation
from push.plumbing.importing import reference_to
from push.saving.comment_header import find_header, write_header
from pushgp.learn.loading import FORMULA, FORMULA_KIND
from pushgp.learn.model import Answered, Model, saved_columns

VERSION = 2
# The types of a target. An input may also be a string of a few categories.
TYPES = {"float": np.float64, "integer": np.int64, "boolean": np.bool_}
_LARGEST_INTEGER = 2.0**63
_ROWS_AT_ONCE = 16_384  # so that their copies stay in the cache


@dataclass(frozen=True, repr=False)
class TreeModel(Model):
    """A model that is a formula. It does any rounding itself, and gives 1 or 0 for a Boolean."""

    def compute(self, columns: Sequence[Any]) -> list[Answered]:
        tree, (kind,) = self.program, self.targets.values()
        count = len(columns[0])
        found = np.empty(count)
        for first in range(0, count, _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            by_name = dict(zip(self.inputs, (column[rows] for column in columns), strict=True))
            cases = len(found[rows])
            values = input_values(tree.language.inputs, by_name)
            found[rows] = tree.answers(as_columns(values, cases, tree.language.boolean), cases)
        if kind == "float":
            valid = np.isfinite(found)
        elif kind == "integer":
            valid = (abs(found) < _LARGEST_INTEGER) & (found == np.floor(found))
        else:
            valid = (found == 0) | (found == 1)
        return [np.ma.MaskedArray(np.where(valid, found, 0).astype(TYPES[kind]), ~valid)]

    def translated(self, cases: Sequence[Case]) -> Translation:
        tree = self.program
        (target,) = self.targets.items()
        columns = dict(zip(labels_for(self.inputs), self.inputs, strict=True))
        reads = {}
        for label in tree.language.inputs:
            column, category = (label, None) if label in columns else category_of(label) or ("", "")
            reads[label] = columns[column], category
        is_boolean = tree.language.boolean
        return translated_tree(tree.printed_items, is_boolean, self.inputs, reads, target, cases)

    def files(self) -> dict[str, str]:
        own = [f.reference for f in self.program.language.functions if ":" in f.reference]
        fields = self.header() | ({"needs": own} if own else {})
        return {FORMULA: f"{write_header(FORMULA_KIND, VERSION, fields)}{self.program}\n"}


def input_values(labels: Sequence[str], columns: dict[str, Any]) -> list[Any]:
    """Give the numbers for each of a tree's inputs, from a table's columns by name."""
    by_label = dict(zip(labels_for(columns), columns.values(), strict=True))
    values = []
    for label in labels:
        if label in by_label:
            values.append(by_label[label])
        else:
            column, category = category_of(label) or (label, None)
            values.append(np.asarray(by_label[column], object) == category)
    return values


def giving(kind: str, tree: Tree) -> Tree:
    """Give a numeric tree that gives that type: rounded for an integer, or above 0.5 for a
    Boolean.
    """
    items: list[Item] = tree.items
    if kind == "integer":
        items = [NUMERIC["floor"], NUMERIC["add"], *items, 0.5]
    elif kind == "boolean":
        items = [NUMERIC["less"], 0.5, *items]
    return Tree.built(items, tree.language.inputs)


def loads(text: str) -> TreeModel:
    """Read back what `TreeModel.files` wrote. A user's function must be imported already."""
    header = find_header(text, {FORMULA_KIND: (1, VERSION)})
    fields = header.fields if header else {}
    version = header.version if header else VERSION
    columns = saved_columns(fields)
    inputs, targets = columns["inputs"], columns["targets"]
    kind, *others = targets.values()
    if others or kind not in TYPES or not {*inputs.values()} <= {*TYPES, "string"}:
        raise PushError(
            "a formula has one target, which is a number or a Boolean, and no input is a vector"
        )
    needs = fields.get("needs", [])
    own = [_imported(str(name)) for name in (needs if isinstance(needs, list) else [needs])]
    formula = "\n".join("" if s.lstrip().startswith(";") else s for s in text.split("\n"))
    is_logic = {*inputs.values(), kind} == {"boolean"}
    types = dict(zip(labels_for(inputs), inputs.values(), strict=True))
    tree = _with_numeric_inputs(parse(formula, types, own, is_logic), types)
    if version == 1 and not is_logic:
        tree = giving(kind, from_format_1(tree))
    return TreeModel(tree, **columns)


def _with_numeric_inputs(tree: Tree, types: dict[str, str]) -> Tree:
    """Give the tree without text columns among its inputs: it may only test their categories."""
    inputs = [label for label in tree.language.inputs if types.get(label) != "string"]
    for item in tree.items:
        if isinstance(item, str) and item not in inputs:
            raise PushError(f"column {item!r} holds text, so the formula must compare it with ==")
    for label in inputs:
        if label not in types and (test := category_of(label)) and types[test[0]] != "string":
            raise PushError(f"column {test[0]!r} holds no text, so it has no categories")
    return Tree.built(tree.items, inputs, tree.language.boolean)


def _imported(reference: str) -> Any:
    """Give the user's function of that `module:name`, if its module has been loaded."""
    module, _, name = reference.rpartition(":")
    for loaded in list(sys.modules.values()):
        function = vars(loaded).get(name) if hasattr(loaded, "__dict__") else None
        if inspect.isfunction(function) and reference_to(function) == reference:
            return function
    raise PushError(
        f"it needs the function {name!r} from the module {module!r}. If you trust that module, "
        "give it to --import, or import it first"
    )
