"""Validity and meaning of trees, in plain recursive Python that shares nothing with `cgp`."""

import math
from dataclasses import dataclass

ARITIES = {"not": 1, "if": 3, "where": 3}
ARITIES |= dict.fromkeys("and or nand nor xor add sub mul div min max less".split(), 2)
ARITIES |= dict.fromkeys("neg abs sqrt log exp sin cos floor".split(), 1)

MEANINGS = {
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "not": lambda a: not a,
    "if": lambda a, b, c: (c, b)[a],
    "nand": lambda a, b: not (a & b),
    "nor": lambda a, b: not (a | b),
    "xor": lambda a, b: a ^ b,
    "add": float.__add__,
    "sub": float.__sub__,
    "mul": float.__mul__,
    "div": lambda a, b: a / b,
    "neg": float.__neg__,
    "abs": abs,
    "min": min,
    "max": max,
    "sqrt": lambda a: math.sqrt(math.fabs(a)),
    "log": lambda a: math.log(math.fabs(a)),
    "exp": math.exp,
    "sin": math.sin,
    "cos": math.cos,
    "floor": lambda a: float(math.floor(a)),
    "less": lambda a, b: float(a < b),
    "where": lambda a, b, c: (c, b)[a > 0],
}


def nested(prefix):
    """`(label, child, ...)` from labels in prefix order."""
    items = iter(prefix)

    def take():
        head = next(items)
        return (head, *[take() for _ in range(ARITIES.get(head, 0))])

    tree = take()
    assert next(items, None) is None
    return tree


def value(tree, row):
    head, *children = tree
    if not children:
        return row.get(head, head)
    arguments = [value(child, row) for child in children]
    try:
        found = MEANINGS[head](*arguments) if all(map(math.isfinite, arguments)) else math.nan
    except (ArithmeticError, ValueError):
        return math.nan
    return found if math.isfinite(found) else math.nan


def size(tree):
    return 1 + sum(map(size, tree[1:]))


def depth(tree):
    return max((1 + depth(child) for child in tree[1:]), default=0)


def label(tree):
    return tree[0] if isinstance(tree[0], str) else "const"


def edges(tree, slot="root"):
    """Each node as (slot, label)."""
    yield slot, label(tree)
    for index, child in enumerate(tree[1:]):
        yield from edges(child, f"{tree[0]}[{index}]")


@dataclass
class Spec:
    labels: list
    allow: dict  # slot: labels
    deny: dict
    deny_parents: dict
    weights: dict  # (slot, label): weight
    signatures: dict  # label: [(argument types, result)]; empty if untyped
    root_type: str = ""

    def permits(self, slot, name):
        return (
            name in self.allow.get(slot, self.labels)
            and name not in self.deny.get(slot, ())
            and slot.partition("[")[0] not in self.deny_parents.get(name, ())
        )

    def draws(self, slot, name):
        return self.permits(slot, name) and self.weights.get((slot, name), 1) > 0

    def instances(self, name):
        return self.signatures.get(name) or [(("",) * ARITIES.get(name, 0), "")]

    def types_of(self, tree):
        below = [self.types_of(child) for child in tree[1:]]
        return {
            result
            for arguments, result in self.instances(label(tree))
            if all(kind in kinds for kind, kinds in zip(arguments, below, strict=True))
        }

    def is_valid(self, tree):
        """Well typed, and made only of labels that may be drawn where they stand."""
        drawn = all(self.draws(*edge) for edge in edges(tree))
        return drawn and self.root_type in self.types_of(tree)

    def smallest(self, max_depth):
        """The size of the smallest valid tree within that depth."""
        known = {}

        def least(slot, kind, levels):
            if levels >= 0 and (slot, kind, levels) not in known:
                sizes = [
                    1 + sum(least(f"{name}[{i}]", a, levels - 1) for i, a in enumerate(arguments))
                    for name in self.labels
                    for arguments, result in self.instances(name)
                    if result == kind and self.draws(slot, name)
                ]
                known[slot, kind, levels] = min(sizes, default=math.inf)
            return known.get((slot, kind, levels), math.inf)

        return least("root", self.root_type, max_depth)
