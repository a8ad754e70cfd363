"""Protection against undefined operations, written out in a formula's own ordinary functions."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cgp.trees.formula import Item, Tree
from cgp.trees.functions import NUMERIC, OF_MAGNITUDE, Function
from push.errors import PushError

Items = list[Item]
Rule = Callable[[Function, list[Items]], Items]

ABS = NUMERIC["abs"]
DIV = NUMERIC["div"]
EXP = NUMERIC["exp"]
LOG = NUMERIC["log"]
MIN = NUMERIC["min"]
SQRT = NUMERIC["sqrt"]
SUB = NUMERIC["sub"]
WHERE = NUMERIC["where"]

_LARGEST_EXPONENT = 100.0
_FORMAT_1_ZERO = 1e-9  # format 1 took a divisor, or a logarithm's argument, this small for 0
_MOST_NODES = 10**6  # a protected divisor is written three times, so nested ones multiply


def protected_for(tree: Tree, columns: NDArray[np.int64], cases: int) -> Tree:
    """Give the tree with only the protection that those cases need, written out.

    The search takes roots and logarithms of absolute values, and the `abs` stays only where a case
    is negative. A tree can also be undefined on a case, if it was scored on other cases or by
    format 1. Then `a/0` is made 1, `log(0)` is made 0 and `exp` is capped, where a case needs it.
    """
    if tree.language.boolean:
        return tree
    is_undefined = bool(np.isnan(tree.answers(columns, cases)).any())
    if not is_undefined and {*OF_MAGNITUDE.values()}.isdisjoint(tree.items):
        return tree

    def values(items: Items) -> NDArray[np.float64]:
        return Tree.built(items, tree.language.inputs).answers(columns, cases)

    def rule(function: Function, arguments: list[Items]) -> Items:
        last = arguments[-1]
        if function in OF_MAGNITUDE.values():
            found = values(last)
            function = NUMERIC[function.name]
            if function == LOG and (found == 0).any():
                return [LOG, WHERE, ABS, *last, ABS, *last, 1.0]
            return [function, ABS, *last] if (found < 0).any() else [function, *last]
        if is_undefined and function == DIV and (zeros := values(last) == 0).any():
            return [1.0] if zeros.all() else _quotient_or_1([ABS, *last], *arguments)
        if is_undefined and function == EXP and (values(last) > _LARGEST_EXPONENT).any():
            return [EXP, MIN, *last, _LARGEST_EXPONENT]
        return _call(function, arguments)

    written = _rewritten(tree, rule)
    if written is None:
        return tree
    instances = tree.instances if written.prefix == tree.prefix else None
    return Tree(written.nodes, written.language, instances)


def from_format_1(tree: Tree) -> Tree:
    """Give the formula that computes what release 0.1.0 meant by this one.

    That release printed `/`, `sqrt`, `log` and `exp` for protected functions. Here the protection
    is written out.
    """

    def rule(function: Function, arguments: list[Items]) -> Items:
        last = arguments[-1]
        function = NUMERIC[function.name] if function in OF_MAGNITUDE.values() else function
        is_not_zero: Items = [SUB, ABS, *last, _FORMAT_1_ZERO]
        if function == DIV and not (isinstance(last[0], float) and abs(last[0]) > _FORMAT_1_ZERO):
            return _quotient_or_1(is_not_zero, *arguments)
        if function == LOG:
            return [LOG, WHERE, *is_not_zero, ABS, *last, 1.0]
        if function == EXP:
            return [EXP, MIN, *last, _LARGEST_EXPONENT]
        if function == SQRT:
            return [function, ABS, *last]
        return _call(function, arguments)

    if (written := _rewritten(tree, rule)) is None:
        raise PushError(f"with its protection written out, it has over {_MOST_NODES:,} nodes")
    return written


def _quotient_or_1(condition: Items, dividend: Items, divisor: Items) -> Items:
    return [DIV, WHERE, *condition, *dividend, 1.0, WHERE, *condition, *divisor, 1.0]


def _call(function: Function, arguments: list[Items]) -> Items:
    return [function, *(item for argument in arguments for item in argument)]


def _rewritten(tree: Tree, rule: Rule) -> Tree | None:
    """Give the tree with the rule applied to each call, innermost first.

    None if it grows too large.
    """
    done: list[Items] = []
    for item in reversed(tree.items):
        if isinstance(item, Function):
            done.append(rule(item, [done.pop() for _ in range(item.arity)]))
        else:
            done.append([item])
        if len(done[-1]) > _MOST_NODES:
            return None
    return Tree.built(done[0], tree.language.inputs, tree.language.boolean)
