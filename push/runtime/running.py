"""These functions run programs, for their whole final states or only for their answers."""

import dataclasses
import secrets
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from push.dialects import PUSH1, dialect_named
from push.dialects.parsing import as_program
from push.engine.cases import DTYPES, Cases, lay_out
from push.engine.layout import LIMIT_NAMES, NO_ANSWER
from push.errors import PushError, whole_number
from push.language.opcodes import STACK_NAMES, has_items, is_data, output_stack
from push.language.options import Options
from push.language.outputs import output_named
from push.language.program import Program, borrow_nodes
from push.language.state import State
from push.language.tree import Nodes
from push.language.values import unpack
from push.native import kernel, pointer
from push.plumbing.workers import Workers
from push.runtime.runner import Answers, borrowed

_LEAST_JOBS = 256  # fewer are done before a thread has started


def run(
    program: Program | str,
    inputs: Sequence[Any] | None = None,
    *,
    dialect: str | None = None,
    state: State | None = None,
    seed: int | None = None,
    **options: Any,
) -> State:
    """Run a program, from empty stacks or from where `state` left off.

    The options are `push_inputs`, `push_code`, `number_limit`, `step_limit`, `point_limit`,
    `depth_limit`, `length_limit`, `instructions` and `arithmetic`. The state's `limits_hit` tells
    which limits were met.
    """
    row, options = starting(inputs, state, options)
    return run_each(program, [row], dialect=dialect, state=state, seed=seed, **options)[0]


def run_each(
    program: Program | str,
    cases: Any,
    *,
    dialect: str | None = None,
    state: State | None = None,
    seed: int | None = None,
    **options: Any,
) -> list[State]:
    """Run a program on each row of inputs, and give each case's whole state."""
    program = continuing(program, dialect, state)
    language, seed, rows = dialect_named(program.dialect), seed_or_drawn(seed), _rows(cases)
    settings = language.options(**options)
    states: dict[int, State] = {}
    with borrowed() as runner:
        for part in lay_out(rows):
            runner.load(part, language, settings, seed, state)
            for index, reader in runner.states(borrow_nodes([program])):
                number = int(part.numbers[index])
                states[number] = reader.state(tuple(rows[number]))
                states[number].limits_hit.update(state.limits_hit if state else ())
    return [states[number] for number in range(len(states))]


def run_cases(
    programs: Iterable[Program | str] | Program | str,
    cases: Any,
    output: str = "integer",
    *,
    dialect: str | None = None,
    workers: int | None = None,
    seed: int | None = None,
    return_limits: bool = False,
    **options: Any,
) -> Any:
    """Run each program on each row of inputs.

    Returns a masked array [program, case] of the top of the `output` stack, masked where that is
    empty; `output` may also be "printed" or a register such as "output_integer1".
    With `return_limits`, also a dict from each limit's name to a Boolean array of that
    shape. `workers` defaults to all cores, and does not change the result. Options are `run`'s.
    """
    if isinstance(programs, str) or not isinstance(programs, Iterable):
        programs = [programs]
    parsed: list[Any] = list(programs)
    if dialect is not None or set(map(type, parsed)) != {Program}:
        parsed = [as_program(program, dialect) for program in parsed]
    Options.of(**options)  # checked even if there are no programs
    place, seed, rows = output_named(output), seed_or_drawn(seed), _rows(cases)
    wanted = range(len(LIMIT_NAMES) if return_limits else 0)
    if is_data(output_stack(place)):
        with Workers(workers) as pool:
            tables = _data_tables(parsed, rows, place, wanted, options, seed, pool)
    else:
        tables = _code_tables(parsed, rows, STACK_NAMES[place], wanted, options, seed)
    answers = np.ma.MaskedArray(tables[0], tables[1])
    return (answers, dict(zip(LIMIT_NAMES, tables[2:], strict=True))) if return_limits else answers


def seed_or_drawn(seed: int | None) -> int:
    return secrets.randbits(32) if seed is None else whole_number("seed", seed, 0, 2**63 - 1)


def starting(
    inputs: Sequence[Any] | None, state: State | None, options: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Return the inputs and the options of one run, which may continue from `state`."""
    _check_state(state)
    if inputs is None:  # after a state, `in1` still means what it did
        return (state.inputs, options | {"push_inputs": False}) if state else ((), options)
    if not isinstance(inputs, list | tuple | range | np.ndarray):
        raise PushError(f"inputs must be a list of values, not {inputs!r:.60}")
    return tuple(inputs), options


def _check_state(state: State | None) -> None:
    if state is not None and not isinstance(state, State):
        raise PushError(f"state must be a push.State, as push.run returns, not {state!r:.60}")


def continuing(program: Program | str, dialect: str | None, state: State | None) -> Program:
    """Parse the program in the state's dialect, unless it has a dialect of its own."""
    _check_state(state)
    parsed = as_program(program, dialect)
    if state is None or parsed.dialect == state.dialect:
        return parsed
    if dialect is None and parsed.dialect == PUSH1.name:
        return as_program(program, state.dialect)
    return parsed


def _rows(cases: Any) -> Any:
    if isinstance(cases, list):
        return cases
    if hasattr(cases, "itertuples"):  # a DataFrame, whose columns keep their own types
        return list(cases.itertuples(index=False))
    if not isinstance(cases, Iterable) or isinstance(cases, str):
        raise PushError(f"cases must be a 2-D array or a list of rows, not {cases!r:.60}")
    if np.ma.is_masked(cases):
        raise PushError("cases has masked values; every input needs a value")
    return np.asarray(cases) if isinstance(cases, np.ndarray) else list(cases)


def _data_tables(
    programs: list[Program],
    rows: Any,
    output: int,
    limits: range,
    options: dict[str, Any],
    seed: int,
    pool: Workers,
) -> list[NDArray[Any]]:
    """Return the values, their mask and each wanted limit, as arrays [program, case]."""
    shape = len(programs), len(rows)
    tables: list[NDArray[Any]] = []
    dialects = [program.dialect for program in programs]
    for dialect in sorted(set(dialects)):
        chosen: Sequence[int] = range(len(programs))
        some = programs
        if dialects.count(dialect) < len(programs):
            chosen = [index for index in chosen if dialects[index] == dialect]
            some = [programs[index] for index in chosen]
        settings = dialect_named(dialect).options(**options)
        nodes = borrow_nodes(some)
        roots = np.empty(len(some), np.int64)
        _find_roots(nodes, roots)
        for cases in lay_out(rows):
            values, answers = _answer(nodes, roots, dialect, cases, output, settings, seed, pool)
            parts = [values, *map(answers.marked, (NO_ANSWER, *limits))]
            if answers.words.shape == shape:
                return parts
            tables = tables or [np.zeros(shape, part.dtype) for part in parts]
            for table, part in zip(tables, parts, strict=True):
                table[np.ix_(np.array(chosen), cases.numbers)] = part
    kinds = DTYPES.get(output_stack(output), object), *[bool] * (1 + len(limits))
    return tables or [np.zeros(shape, kind) for kind in kinds]


@kernel
def _find_roots(nodes: Nodes, roots: NDArray[np.int64]) -> None:
    """Fill in where each program starts, given that they lie one after another."""
    at = 0
    for index in range(len(roots)):
        pointer(roots)[index] = at
        at += pointer(nodes)[at]["size"]


def _answer(
    nodes: Nodes,
    roots: NDArray[np.int64],
    dialect: str,
    cases: Cases,
    output: int,
    options: Options,
    seed: int,
    pool: Workers,
) -> tuple[NDArray[Any], Answers]:
    """Run programs of one dialect on the cases, and return their values and their `Answers`."""
    answers = Answers.empty(output, len(roots), cases)
    objects = np.empty(answers.words.size if has_items(answers.stack) else 0, object)

    def work(jobs: range) -> None:
        with borrowed(pool.stop) as runner:
            runner.load(cases, dialect_named(dialect), options, seed)
            if not has_items(answers.stack):
                runner.answer(nodes, roots, jobs, answers)
                return
            own = dataclasses.replace(answers)  # each worker needs its own items
            for first in range(jobs.start, jobs.stop, _LEAST_JOBS):
                batch = range(first, min(first + _LEAST_JOBS, jobs.stop))
                runner.answer(nodes, roots, batch, own)
                span = slice(*(cases.planned_row(job) for job in (batch.start, batch.stop)))
                values = unpack(own.words.reshape(-1)[span], own.stack, own.items)
                objects[span] = np.fromiter(values, object, len(values))

    pool.share(work, len(roots) * cases.blocks, _LEAST_JOBS)
    return objects.reshape(answers.words.shape) if len(objects) else answers.values, answers


def _code_tables(
    programs: list[Program],
    rows: Any,
    output: str,
    limits: range,
    options: dict[str, Any],
    seed: int,
) -> list[NDArray[Any]]:
    """Return the same arrays as `_data_tables`, for an output of code, names or types."""
    shape = len(programs), len(rows)
    tables = [np.zeros(shape, dtype) for dtype in (object, *[bool] * (1 + len(limits)))]
    for index, program in enumerate(programs):
        states = run_each(program, rows, seed=seed, **options)
        for case, state in enumerate(states):
            values = state.stacks.get(output, [])
            hit = (LIMIT_NAMES[limit] in state.limits_hit for limit in limits)
            cells = values[-1] if values else None, not values, *hit
            for table, cell in zip(tables, cells, strict=True):
                table[index, case] = cell
    return tables
