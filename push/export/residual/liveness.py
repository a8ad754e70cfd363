"""The passes that need to know which variables will still be read."""

from collections import defaultdict
from collections.abc import Collection

from push.export.residual.statements import Assign, Block, If, Jump, Loop, jumps, walk, writes
from push.export.residual.terms import Term, Variable, substituted, variables

Live = frozenset[Variable]


class _Pruner:
    """This walks backwards, and notes which of the watched variables are live together."""

    def __init__(self, watched: Collection[Variable] = ()) -> None:
        self.watched = frozenset(watched)
        self.clashes: defaultdict[Variable, set[Variable]] = defaultdict(set)

    def block(self, block: Block, live: Live, targets: dict[str, Live]) -> tuple[Block, Live]:
        """Return the statements that matter, and what is live before them.

        `targets` holds what is live where `break` and `continue` lead.
        """
        kept: Block = []
        for statement in reversed(block):
            if isinstance(statement, Jump):
                kept, live = [], targets.get(statement.keyword, frozenset())
            elif isinstance(statement, Assign):
                target = statement.target if statement.target in live else None
                if statement.term is target or not (target or statement.changes in live):
                    continue
                statement = Assign(statement.term, target, statement.changes)
                live = live - {target}
                if target in self.watched:
                    for other in (live & self.watched) - {statement.term}:
                        self.clashes[target].add(other)
                        self.clashes[other].add(target)
            elif isinstance(statement, If):
                then, then_live = self.block(statement.then, live, targets)
                otherwise, live = self.block(statement.otherwise, live, targets)
                if then == otherwise:
                    kept += reversed(then)
                    continue
                statement, live = If(statement.term, then, otherwise), live | then_live
            elif "return" in jumps(statement.body) or live.intersection(writes(statement.body)):
                statement, live = self._loop(statement, live)
            else:
                continue
            kept.append(statement)
            live = live.union(variables(statement.term))
        return kept[::-1], live

    def _loop(self, loop: Loop, after: Live) -> tuple[Loop, Live]:
        head = after if loop.target else frozenset()
        while True:
            body, live = self.block(loop.body, head, {"break": after, "continue": head})
            if live - {loop.target} <= head:
                return Loop(loop.term, body, loop.target), head
            head |= live - {loop.target}


def without_dead_code(block: Block) -> Block:
    """Remove all that no answer depends on. Each `while` loop must still be `while True`."""
    return _Pruner().block(block, frozenset(), {})[0]


def without_copies(block: Block) -> Block:
    """Make one variable of two, where one is copied to the other and they never clash."""
    assignments = [s for s in walk(block) if isinstance(s, Assign) and s.target]
    assigned = {statement.target for statement in assignments}
    copies = [(s.target, s.term) for s in assignments if s.term in assigned]
    pairs = [(a, b) for a, b in copies if a and isinstance(b, Variable)]
    if not pairs:
        return block
    pruner = _Pruner([variable for pair in pairs for variable in pair])
    block = pruner.block(block, frozenset(), {})[0]
    groups = {variable: [variable] for pair in pairs for variable in pair}
    for target, source in reversed(pairs):
        one, other = groups[target], groups[source]
        if one is not other and all(pruner.clashes[member].isdisjoint(other) for member in one):
            one += other
            groups |= dict.fromkeys(other, one)
    leaders = {variable: group[0] for variable, group in groups.items()}
    values: dict[Variable, Term] = {**leaders}
    for statement in walk(block):
        statement.term = substituted(statement.term, values)
        if isinstance(statement, Assign) and statement.target:
            statement.target = leaders.get(statement.target, statement.target)
    return without_dead_code(block)
