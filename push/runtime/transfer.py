"""This module copies states into the heap and out of it."""

import itertools
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push.dialects import Dialect, vocabulary
from push.dialects.dialect import fold
from push.dialects.parsing import as_program
from push.engine import groups, pool
from push.engine.layout import DEPTH, LIMIT_NAMES, LINE, MOST_LIVE, QUOTING
from push.engine.memory import CAPACITIES, EXEC_CAPACITY, Memory
from push.errors import PushError, unknown
from push.language.datatypes import DATATYPES
from push.language.opcodes import (
    BOOLEAN,
    BOUND,
    CODE,
    CONVERT,
    DECLARED,
    DEFERRED,
    EXEC,
    INTEGER,
    KEYS,
    LITERAL,
    NAME,
    OPCODES,
    OUTPUTS,
    PRINTED,
    STACK_NAMES,
    STACKS,
    STRING,
    TYPE,
    TYPE_BITS,
    TYPES,
    has_items,
    is_data,
    output_stack,
)
from push.language.outputs import output_name, register_named
from push.language.program import Program, borrow_nodes
from push.language.state import State
from push.language.values import START, check_value, common_stack, pack, unpack

_SEPARATE_POINTS = 2**22  # past this, programs share one copy of the heap, where code overlaps


class StateImage:
    """This is a state as words to put in the heap at `offset`: its values, then a saved group."""

    def __init__(self, state: State, dialect: Dialect, offset: int, depth_limit: int) -> None:
        self._dialect, self._top = dialect, offset
        self._parts: list[NDArray[np.int64]] = []
        self._roots: dict[int, tuple[Program, int]] = {}
        stacks: list[list[int]] = [[] for _ in range(STACKS if DATATYPES else DECLARED)]
        stacks[EXEC] = self._handles(EXEC, state.pending)
        for name, values in state.stacks.items():
            if name not in STACK_NAMES:
                raise unknown("stack", name, STACK_NAMES)
            stacks[STACK_NAMES.index(name)] += self._handles(STACK_NAMES.index(name), values)
        for (name, table), value in state.bindings.items():
            stacks[KEYS].append((self._handle(NAME, name) << TYPE_BITS) | STACK_NAMES.index(table))
            stacks[BOUND].append(self._handle(CODE, value))
        if state.printed:
            stacks[OUTPUTS] += [PRINTED, *self._handles(STRING, [state.printed])]
        for name, value in state.outputs.items():
            if (output := register_named(name)) is None:
                raise PushError(f"the state's output {name!r} is not like output_integer1")
            stacks[OUTPUTS] += [output, *self._handles(output_stack(output), [value])]
        for stack, handles in enumerate(stacks):
            if len(handles) > CAPACITIES.get(stack, depth_limit):
                raise PushError(
                    f"the state has a stack of {len(handles):,} items, past depth_limit"
                )
        header = [0] * groups.DEPTHS
        top_type = stacks[TYPE][-1] if stacks[TYPE] else INTEGER
        header[groups.SAVED_ROW] = QUOTING if state.quoting else top_type * OPCODES
        header[groups.SAVED_QUOTING] = state.quoting_name
        saved = [*header, *map(len, stacks), *itertools.chain(*stacks)]
        self.origin = self._put(np.array(saved + [0] * (LINE + len(saved) % 2), np.int64))
        self.words = np.concatenate(self._parts)
        self.literals = {each for program, _ in self._roots.values() for each in program.literals}

    def _put(self, words: NDArray[np.int64]) -> int:
        self._parts.append(words)
        self._top += len(words)
        if self._top > 4 * MOST_LIVE:
            raise PushError(f"the state holds more than {2 * MOST_LIVE:,} points")
        return self._top - len(words)

    def _handles(self, stack: int, values: Any) -> list[int]:
        if not is_data(stack) or not len(values):
            return [self._handle(stack, value) for value in values]
        values, places = list(values), np.arange(len(values))
        if has_items(stack):  # copies on a stack are one object, and must stay as small
            ids = list(map(id, values))
            _, firsts, places = np.unique(ids, return_index=True, return_inverse=True)
            values = [values[first] for first in firsts.tolist()]
        _check(stack, values)
        words, items = pack(values, stack, self._top + len(values))
        if stack == BOOLEAN:
            return list(words.tolist())
        padding = np.zeros((len(words) + len(items)) % 2, np.int64)
        first = self._put(np.concatenate([words, items, padding]))
        return list(((first + places) << 1).tolist())

    def _handle(self, stack: int, value: Any) -> int:
        """Return the handle of a piece of code, a name or a type."""
        if stack in (CODE, EXEC):
            if id(value) not in self._roots:
                program = (
                    value if isinstance(value, Program) else as_program(value, self._dialect.name)
                )
                start = self._put(borrow_nodes([program]).view(np.int64))
                self._roots[id(value)] = program, start // 2
            program, root = self._roots[id(value)]
            return root if stack == CODE else root | ((root + program.size) << 32)
        if stack == NAME:
            return vocabulary.name_number(fold(str(value)))
        if value not in (names := [STACK_NAMES[each] for each in TYPES]):
            raise unknown("type", value, names)
        return STACK_NAMES.index(value)


def _check(stack: int, values: list[Any]) -> None:
    for value in values if common_stack(values) != stack else ():
        place = f"an item of the state's {STACK_NAMES[stack]} stack"
        if check_value(value, place, stack if stack > BOOLEAN else None) != stack:
            raise PushError(f"the state's {STACK_NAMES[stack]} stack cannot hold {value!r:.60}")


class StateReader:
    """This reads one case's state out of the running group."""

    def __init__(self, memory: Memory, dialect: Dialect, lane: int) -> None:
        self._memory, self._dialect, self._lane = memory, dialect, lane
        self._programs: dict[int, Program] = {}
        self._copied = 0
        self._literals: dict[tuple[int, ...], pool.Literal] = {}  # They are held for the programs.

    def state(self, inputs: tuple[Any, ...]) -> State:
        m, memory, dialect = self._memory.m, self._memory, self._dialect
        marks = m["marks"].tolist()
        hit = {name for limit, name in enumerate(LIMIT_NAMES) if (marks[limit] >> self._lane) & 1}
        code = [self.program(root) for root in memory.stack(CODE).tolist()]
        pending = self._pending(hit)
        ready = {CODE: code, EXEC: pending}
        stacks = {
            STACK_NAMES[stack]: ready[stack] if stack in ready else self._values(stack)
            for stack in dialect.stacks
        }
        keys, roots = memory.stack(KEYS).tolist(), memory.stack(BOUND).tolist()
        bindings = {
            (self._name(key >> TYPE_BITS), STACK_NAMES[key % 2**TYPE_BITS]): self.program(root)
            for key, root in zip(keys, roots, strict=True)
        }
        outputs = {
            output_name(int(row[0])): self._data(row[1:], output_stack(row[0]))[0]
            for row in memory.stack(OUTPUTS).reshape(-1, 2)
        }
        return State(
            stacks,
            dialect.name,
            int(m["steps"]),
            hit,
            printed=outputs.pop("printed", ""),
            inputs=inputs,
            outputs=outputs,
            bindings=bindings,
            pending=[] if EXEC in dialect.stacks else pending,
            quoting=bool(m["row"] == QUOTING),
            quoting_name=bool(m["quoting_name"]),
        )

    def _name(self, number: int) -> str:
        return self._dialect.cased(vocabulary.name_text(number))

    def _words(self, handles: NDArray[np.int64]) -> NDArray[np.int64]:
        return self._memory.words[(handles >> 1) + (handles & 1) * self._lane]

    def _values(self, stack: int) -> list[Any]:
        if not self._memory.depths[stack]:
            return []
        handles = self._memory.stack(stack)
        if stack == NAME:
            return [self._name(number) for number in handles.tolist()]
        if stack == TYPE:
            return [STACK_NAMES[number] for number in handles.tolist()]
        return self._data(handles, stack)

    def _data(self, handles: NDArray[np.int64], stack: int) -> list[Any]:
        words = (handles >> self._lane) & 1 if stack == BOOLEAN else self._words(handles)
        return unpack(words, stack, self._memory.words)

    def program(self, root: int) -> Program:
        """Return the code whose root is at this node of the heap."""
        if root not in self._programs:
            memory = self._memory
            stop = root + int(memory.nodes[root]["size"])
            self._copied += stop - root
            if self._copied > _SEPARATE_POINTS and memory.m["alone"]:
                nodes = self._whole_heap[root:stop]
            else:
                nodes = memory.nodes[root:stop].copy()
            if not memory.m["alone"] or memory.m["clojush"]:
                self._settle(nodes)
            self._programs[root] = Program(nodes, self._dialect)
        return self._programs[root]

    @cached_property
    def _whole_heap(self) -> NDArray[np.void]:
        return self._memory.nodes[: self._memory.m["top"] // 2].copy()

    def _settle(self, nodes: NDArray[np.void]) -> None:
        ops, values = nodes["op"], nodes["value"]
        deferred, booleans = (ops >= DEFERRED) & (ops < CONVERT), ops == DEFERRED + BOOLEAN
        if deferred.any():
            sequences = deferred & (ops >= DEFERRED + STRING)
            for op in np.unique(ops[sequences]).tolist():
                handles, places = np.unique(values[ops == op], return_inverse=True)
                words = [self._literal(op - DEFERRED, each).word for each in handles.tolist()]
                values[ops == op] = np.array(words)[places]
            numbers = deferred & ~booleans & ~sequences
            values[booleans] = -((values[booleans] >> self._lane) & 1)
            values[numbers] = self._words(values[numbers])
            ops[deferred] += LITERAL - DEFERRED

    def _literal(self, stack: int, handle: int) -> pool.Literal:
        key = stack, handle, int(self._memory.m["era"])  # A handle is reused in a later era.
        if key not in self._literals:
            value = self._data(np.array([handle]), stack)[0]
            self._literals[key] = pool.literal_for(value, stack)
        return self._literals[key]

    def _pending(self, hit: set[str]) -> list[Program]:
        """Return EXEC's items, up to its capacity, which recursion can exceed."""
        pending: list[Program] = []
        items: dict[int, list[Program]] = {}  # of each run
        for run in reversed(self._memory.stack(EXEC).tolist()):
            if run not in items:
                at, items[run] = run & START, []
                while at < (run >> 32):
                    items[run].append(self.program(at))
                    at += items[run][-1].size
            pending += items[run]
            if len(pending) > EXEC_CAPACITY:
                hit.add(LIMIT_NAMES[DEPTH])
                break
        return pending[:EXEC_CAPACITY][::-1]
