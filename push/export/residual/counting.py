"""This pass keeps only the depth of a stack whose items are never read."""

from dataclasses import replace

from push.export.residual.liveness import without_dead_code
from push.export.residual.statements import Assign, Block, If, Loop, reads, walk, writes
from push.export.residual.terms import Operation, Term, Variable, constant, operands, operation


def with_counts(block: Block) -> Block:
    """Put a number in place of each list that allows it."""
    changed = [s.changes for s in walk(without_dead_code(block)) if isinstance(s, Assign)]
    for explicit in dict.fromkeys(filter(None, changed)):
        counter = _Counter(explicit)
        counted = counter.block(block)
        if counter.item not in reads(without_dead_code(counted)):
            block = counted
    return block


class _Counter:
    def __init__(self, explicit: Variable) -> None:
        self.explicit = explicit
        self.count = Variable("integer", f"{explicit.stack}_count")
        self.item = Variable(explicit.stack)  # This stands for any item of the list.

    def block(self, block: Block) -> Block:
        done: Block = []
        for statement in block:
            term = self._term(statement.term)
            if isinstance(statement, If):
                done.append(If(term, self.block(statement.then), self.block(statement.otherwise)))
            elif isinstance(statement, Loop):
                done.append(Loop(term, self.block(statement.body), statement.target))
            elif isinstance(statement, Assign) and statement.changes is self.explicit:
                length = self._term(statement.length)
                start = Assign(constant(0), self.count)
                if start in done and writes(done).count(self.count) == 1:
                    length = (operands(length, "+") or [length])[-1]  # The count is still 0.
                done += Assign(self.item, statement.target), Assign(length, self.count)
            elif isinstance(statement, Assign) and statement.target is self.explicit:
                done.append(Assign(constant(0), self.count))
            else:
                done.append(replace(statement, term=term))
        return done

    def _term(self, term: Term) -> Term:
        if term == operation(len, self.explicit):
            return self.count
        if isinstance(term, Operation):
            return operation(term.operator, *map(self._term, term.arguments))
        return self.item if term is self.explicit else term
