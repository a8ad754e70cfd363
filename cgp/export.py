"""This module lets run folders export the trees of this package's problems."""

from typing import Any

from cgp.problems import Problem
from cgp.trees.formula import parse
from pushgp.core.exporting import Exported, exported_for


@exported_for.register
def _exported_tree(problem: Problem, text: str, run: Any) -> Exported:
    language = problem.language
    tree = parse(text, language.inputs, language.functions, language.boolean)
    return Exported(tree, lambda: tree.translation(problem.inputs))
