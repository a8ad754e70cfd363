"""Running the engine a point at a time, until something that a debugger watches for."""

import numpy as np
from numpy.typing import NDArray

from push.engine.heap import nodes
from push.engine.layout import PAUSED, QUOTING, Machine
from push.engine.loop import FUEL, advance
from push.engine.stacks import depth, peek
from push.language.opcodes import EXEC, LIST
from push.language.tree import Nodes
from push.native import kernel


@kernel
def run_until(m: Machine, last: int, first: int, stops: Nodes, watched: NDArray[np.bool_]) -> bool:
    """Run a lone case to step `last`, or from step `first` on to any atom of `stops`.

    Returns false, to be called again, when Python has something to attend to: `m.status`, Ctrl-C,
    or a no-op whose opcode is `watched`, which alone leaves `m.reason` set.
    """
    fuel = FUEL
    m.status, m.reason = PAUSED, 0
    while depth(m, EXEC):
        node = nodes(m)[peek(m, EXEC, 0)]
        op = node["op"]
        if op >= LIST:  # Lower opcodes are continuations, which take no step.
            if m.steps >= last or m.work > m.work_limit:
                return True
            if m.steps >= first and m.row != QUOTING:
                for stop in stops:
                    if stop["op"] == op and stop["value"] == node["value"]:
                        return True
        m.step_limit, m.fuel = m.steps + 1, 1
        advance(m)
        fuel -= 1 - m.fuel
        if not watched[op]:
            m.reason = 0
        if m.reason or m.status != PAUSED or fuel <= 0:
            return False
    return True
