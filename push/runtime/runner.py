"""This module sets a machine up, and serves it from Python whenever its kernel pauses."""

import threading
import weakref
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from push.dialects import Dialect, vocabulary
from push.dialects.atoms import enabled_atoms
from push.dialects.parsing import as_program
from push.engine.answers import REQUEST, Answers, write_answers
from push.engine.cases import Cases
from push.engine.collector import collect
from push.engine.cycles import skip_cycles
from push.engine.layout import (
    DONE,
    EXCUSED,
    FULL,
    GROUP_ENDED,
    LANES,
    LINE,
    MACHINE_TYPE,
    MET,
    OUTPUT_FULL,
    SEARCH_WANTED,
    UNCOMPILED,
)
from push.engine.loop import CASES, end_group, run_jobs
from push.engine.memory import Memory
from push.errors import PushError
from push.language.datatypes import DATATYPES
from push.language.opcodes import OPCODES, STACK_NAMES
from push.language.options import Options
from push.language.program import Program
from push.language.state import State
from push.language.tree import Nodes
from push.native.compiler import address_of
from push.runtime.transfer import StateImage, StateReader

__all__ = ["Answers", "Cancelled", "Runner", "borrowed"]

_ONE_ROOT = np.zeros(1, np.int64)


class Cancelled(Exception):
    """A worker was told to stop."""


class Runner:
    """A runner drives one machine. A thread borrows one, loads cases, and then runs programs."""

    def __init__(self) -> None:
        self.memory = Memory()
        self.m = self.memory.m
        self.stop: threading.Event | None = None  # once set, a running batch raises Cancelled
        self._options: tuple[Dialect, Options] | None = None
        self._protections = np.zeros(OPCODES, np.int64)

    def load(
        self,
        cases: Cases,
        dialect: Dialect,
        options: Options,
        seed: int,
        state: State | None = None,
    ) -> None:
        m, memory = self.m, self.memory
        self.cases, self.dialect = cases, dialect
        for index, stack in enumerate(cases.stacks):
            if stack not in dialect.stacks:
                raise PushError(
                    f"input {index + 1} of case {cases.numbers[0]} is a {STACK_NAMES[stack]}, "
                    f"which {dialect.name} lacks; it must be an integer, a float or a Boolean, "
                    "or the dialect must be clojush"
                )
        dialect.prepare(m)
        m["datatypes"] = bool(DATATYPES)
        memory.read_code = partial(_read_code, weakref.proxy(memory), dialect)
        memory.code_nodes = partial(_code_nodes, dialect)
        if options.arithmetic:
            m["negligible_float"] = 0
        m["protections"] = 0
        if options.arithmetic == "strict":
            self.watch()
        floor = CASES + len(cases.image)
        image = state and StateImage(state, dialect, floor, options.depth_limit)
        self._literals = image and image.literals  # The state's code refers to them as it runs.
        top = floor + (len(image.words) if image else 0)
        memory.reserve(-(-top // LINE) * LINE, options.depth_limit)
        memory.words[CASES:floor] = cases.image
        if image:
            memory.words[floor:top] = image.words
        m["origin"], m["seed"] = image.origin if image else 0, seed
        m["cases"], m["input_count"] = len(cases), cases.input_count
        m["table"], m["step_limit"] = vocabulary.table_address(), options.step_limit
        if self._options != (dialect, options):
            self._atoms = enabled_atoms(dialect.name, options.instructions)
            m["atoms"], m["atom_count"] = self._atoms.ctypes.data, len(self._atoms)
            m["push_inputs"], m["push_code"] = options.push_inputs, options.push_code
            m["work_limit"] = options.work_limit
            m["point_limit"], m["length_limit"] = options.point_limit, options.length_limit
            m["lowest"], m["highest"], m["largest_float"] = options.number_range
            m["plain_arithmetic"] = options.arithmetic is not None
            m["strict"] = options.arithmetic == "strict"
            self._options = dialect, options

    def watch(self, excused: Collection[str] = ()) -> None:
        """Until the next `load`, give the mark PROTECTED to cases that meet an undefined operation.

        `excused` holds the spellings of the instructions that are not to cause the mark.
        """
        self._protections[:] = 0
        for word in list(vocabulary.WORDS.values()) if excused else ():
            if word.spelling in excused:
                self._protections[word.opcode] = EXCUSED
        self.m["protections"] = self._protections.ctypes.data

    def skip_cycles(self) -> None:
        """Compile the search for cycles, and use it from now on. Long runs do this themselves."""
        self.m["search"] = address_of(skip_cycles, MACHINE_TYPE)

    def undefined_instructions(self) -> set[str]:
        """Return the spellings of the instructions that were undefined for a case since `watch`."""
        opcodes = np.flatnonzero(self._protections & MET).tolist()
        return {vocabulary.WORDS[opcode].spelling for opcode in opcodes}

    def answer(self, nodes: Nodes, roots: NDArray[np.int64], jobs: range, *outs: Answers) -> None:
        """Fill in answers for some jobs. Job j is program j // blocks on block j % blocks."""
        m, requests = self.m, np.array([out.request() for out in outs], REQUEST)
        m["requests"], m["request_count"] = requests.ctypes.data, len(requests)
        self.start(jobs, _writer())
        while self.resume(nodes, roots) == OUTPUT_FULL:
            for index, out in enumerate(outs):
                requests[index] = out.request(*requests[["used", "wanted"]][index].item())

    def states(self, nodes: Nodes) -> Iterator[tuple[int, StateReader]]:
        """Run one program, giving each case's index and a reader for its state as it ends."""
        self.start(range(self.cases.blocks))
        while self.resume(nodes) == GROUP_ENDED:
            lanes, first = int(self.m["lanes"]) % 2**LANES, int(self.m["job"]) * LANES
            for lane in range(lanes.bit_length()):
                if (lanes >> lane) & 1:
                    yield first + lane, StateReader(self.memory, self.dialect, lane)
            end_group(self.m)

    def start(self, jobs: range, writer: int = 0) -> None:
        m = self.m
        m["job"], m["last_job"], m["writer"] = jobs.start, jobs.stop, writer
        m["lanes"] = m["waiting"] = m["saved"] = m["crowded"] = m["burden"] = m["used_random"] = 0

    def resume(self, nodes: Nodes, roots: NDArray[np.int64] = _ONE_ROOT) -> int:
        """Run until the status is DONE, GROUP_ENDED or OUTPUT_FULL, and return that status."""
        while True:
            status = run_jobs(self.m, nodes, roots)
            if status in (DONE, GROUP_ENDED, OUTPUT_FULL):
                return status
            if status == UNCOMPILED:
                vocabulary.compile_slot(int(self.m["slot"]))
            elif status == FULL:
                collect(self.memory)
            elif status == SEARCH_WANTED:
                self.skip_cycles()
            if self.stop and self.stop.is_set():
                raise Cancelled


def _read_code(memory: Memory, dialect: Dialect, root: int) -> Program:
    return StateReader(memory, dialect, int(memory.m["lane"])).program(root)


def _code_nodes(dialect: Dialect, code: Program | str) -> Nodes:
    return as_program(code, dialect.name).nodes


@cache
def _writer() -> int:
    return address_of(write_answers, MACHINE_TYPE)


_idle: list[Runner] = []


@contextmanager
def borrowed(stop: threading.Event | None = None) -> Iterator[Runner]:
    """Lend a runner that nobody else is using. Idle ones are kept, as making one is slow."""
    try:
        runner = _idle.pop()
    except IndexError:
        runner = Runner()
    runner.stop = stop
    try:
        yield runner
    finally:
        _idle.append(runner)
