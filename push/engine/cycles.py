"""This module finds loops that repeat themselves exactly, and skips whole periods of them.

The search takes a snapshot of the stacks and runs on. Meanwhile the instructions note, for each
stack, the lowest place that they touch, and whether its depth mattered. The items from that place
up are the stack's *window*. If the same node comes round again, and each stack's top again holds
the values that its window held, then the next period must go exactly as this one did. A stack may
grow in each period, or shrink for as long as the items that it uncovers keep repeating.

The rounds of `do*range` differ in their counter. They are skipped if the body never looks at it.

Skipping changes no stack, no count of steps and no mark. A period is never skipped if it drew a
random number, called a user's instruction, or counted toward the limit on work.
"""

from push.engine.code import as_code, end, from_code, new_list, put, size
from push.engine.columns import on_integers
from push.engine.groups import copy_depths, copy_handles, occupied
from push.engine.heap import nodes, shared, view_words, word_of, words
from push.engine.layout import LANES, LINE, MOST_LIVE, QUOTING, WINDOW, Machine
from push.engine.loop import may_step, next_node, step
from push.engine.sequences import length, same_sequence
from push.engine.stacks import depth, drop, items, push, touch
from push.language.opcodes import (
    BOOLEAN,
    BOUND,
    CLOJUSH_SPELLING,
    CODE,
    CONVERT,
    DEFERRED,
    EXEC,
    EXEC_RANGE,
    INTEGER,
    INTEGER_POP,
    KEYS,
    LITERAL,
    NAME,
    OUTPUTS,
    STACKS,
    STRING,
    TYPE,
)
from push.language.values import START
from push.native import Pointer, compiled, copy, inline, kernel, pointer
from push.native.primitives import trailing_zeros

# Instructions search these stacks without saying so, which makes all their items a window.
_SEARCHED = TYPE, KEYS, BOUND, OUTPUTS
_ATTEMPTS = 8  # A search gives up after this many snapshots.
_PATIENCE = 24  # The first snapshot is replaced after this many steps, and later ones after more.
_SOON = 32  # After a skip, the next search is this many steps later.
_FEWEST_ROUNDS = 4  # A `do*range` with fewer rounds left is not worth watching.
_ROUND_STEPS = 4  # A round starts with a list, two integers and the instruction itself.
_MOST_ROUNDS = 2**61
_MOST_SHARED = MOST_LIVE // 8  # Skipping may spare a run this many words of values that it keeps.


@kernel
def skip_cycles(m: Machine) -> None:
    """Run the group for a while, and skip ahead if it turns out to be in a cycle."""
    anchor = 0  # This is the node that was next at the snapshot.
    level = START  # This was EXEC's depth then. A period is best begun where that is least.
    heap_top = 0
    expiry = 0
    patience = _PATIENCE
    attempts = _ATTEMPTS
    visits = 0
    while may_step(m) and attempts > 0:
        at = next_node(m)
        skipped = 0
        if at == anchor:
            skipped = _skip(m, m.steps - m.snapshot_steps, m.top - heap_top, _MOST_ROUNDS)
            visits += 1
            if visits > (_ATTEMPTS - attempts) >> 1:  # A period may come here more than once.
                expiry = 0
        elif depth(m, EXEC) <= level and _rounds_left(m, at) >= _FEWEST_ROUNDS:
            level = depth(m, EXEC)
            skipped = _skip_rounds(m, at)
            anchor = 0
            attempts -= _ATTEMPTS // 2
            if not skipped:
                continue
        if skipped:
            m.next_search = m.steps + _SOON
            break
        if depth(m, EXEC) < level or m.steps >= expiry:
            patience <<= 0 < expiry <= m.steps
            anchor = at
            level = depth(m, EXEC)
            expiry = m.steps + patience
            attempts -= 1
            visits = 0
            heap_top = m.top
            _take_snapshot(m)
        _watched_step(m)
    copy_depths(m, pointer(m.highs), 0, pointer(m.capacities), 0)


@inline
def _watched_step(m: Machine) -> None:
    top = depth(m, EXEC) - 1
    touch(m, EXEC, top)
    step(m, top, items(m, EXEC)[top])


@inline
def _snapshot(m: Machine) -> Pointer:
    return view_words(m.snapshot, STACKS * WINDOW)


@compiled
def _take_snapshot(m: Machine) -> None:
    """Remember the top of each stack, and start watching what the steps depend on."""
    depths = pointer(m.depths)
    left = occupied(m, depths, 0)
    while left:
        stack = trailing_zeros(left)
        left &= left - 1
        count = min(depths[stack], WINDOW)
        copy_handles(_snapshot(m), stack * WINDOW, items(m, stack), depths[stack] - count, count)
    copy_depths(m, pointer(m.snapshot_depths), 0, depths, 0)
    copy_depths(m, pointer(m.lows), 0, depths, 0)
    copy_depths(m, pointer(m.highs), 0, depths, 0)
    m.pinned = m.unrepeatable = 0
    for stack in _SEARCHED:
        pointer(m.lows)[stack] = 0
        m.pinned |= 1 << stack
    m.snapshot_steps = m.steps
    m.snapshot_row = m.row
    m.snapshot_quoting = m.quoting_name


@compiled
def _skip(m: Machine, period: int, allocated: int, most: int) -> int:
    """Repeat what happened since the snapshot up to `most` times, and return how many times.

    That took `period` steps and `allocated` words. The result is 0 if it is not sure to repeat.
    """
    if m.unrepeatable or m.row != m.snapshot_row or m.quoting_name != m.snapshot_quoting:
        return 0
    if not period:
        return 0
    times = min(most, (m.step_limit - m.steps) // period)
    # Skipped periods share their values. A loop that might hoard enough of them to meet the limit
    # on memory must really make each one.
    may_grow = allocated <= _MOST_SHARED // (m.step_limit // period)
    used = occupied(m, pointer(m.depths), 0) | occupied(m, pointer(m.snapshot_depths), 0)
    left = used
    while left and times > 0:
        times = _repeats(m, trailing_zeros(left), times, may_grow)
        left &= left - 1
    if times <= 0:
        return 0
    while used:
        _repeat_change(m, trailing_zeros(used), times)
        used &= used - 1
    m.steps += times * period
    return int(times)


@inline
def _repeats(m: Machine, stack: int, most: int, may_grow: bool) -> int:
    """Count the further periods, up to `most`, that would find this stack as the last one did."""
    before = pointer(m.snapshot_depths)[stack]
    low = pointer(m.lows)[stack]
    growth = depth(m, stack) - before
    if before - low > WINDOW or low + growth < 0 or (growth and (m.pinned >> stack) & 1):
        return 0
    if growth > 0 and not may_grow:
        return 0
    handles = items(m, stack)
    remembered = stack * WINDOW - max(before - WINDOW, 0)
    for place in range(before - 1, low - 1, -1):
        old = _snapshot(m)[remembered + place]
        new = handles[place + growth]
        kind = stack
        if stack == OUTPUTS and place & 1:  # An output's handle follows its number.
            kind = handles[place - 1] & (STACKS - 1)
            if handles[place - 1] != _snapshot(m)[remembered + place - 1]:
                return 0
        if old != new and not _same(m, kind, old, new):
            return 0
    if growth > 0:
        high = max(pointer(m.highs)[stack], depth(m, stack))
        return int(min(most, (pointer(m.capacities)[stack] - high) // growth))
    if growth < 0:
        place = low + growth
        bottom = max(low + min(most, low) * growth, 0)
        while place > bottom and _same(m, stack, handles[place - 1], handles[place - 1 - growth]):
            place -= 1
        return int((low - place) // -growth)
    return most


@inline
def _repeat_change(m: Machine, stack: int, times: int) -> None:
    """Move the stack's window as that many periods would, and fill in what they leave below it."""
    growth = depth(m, stack) - pointer(m.snapshot_depths)[stack]
    if not growth:
        return
    handles = items(m, stack)
    low = pointer(m.lows)[stack]
    shift = times * growth
    copy(handles, low + shift, handles, low, depth(m, stack) - low)
    filled = growth
    while 0 < filled < shift:
        copy(handles, low + filled, handles, low, min(filled, shift - filled))
        filled *= 2
    drop(m, stack, -shift)
    m.fuel -= abs(shift) >> 3
    if stack == EXEC:
        m.singles = 0


@inline
def _same(m: Machine, stack: int, old: int, new: int) -> bool:
    """Tell whether two handles name equal values. If the fuel runs out, say that they do not."""
    if old == new:
        return True
    if stack == EXEC:
        count = (old >> 32) - (old & START)
        return count == (new >> 32) - (new & START) and _same_code(
            m, old & START, new & START, count
        )
    if stack == CODE or stack == BOUND:
        return size(m, old) == size(m, new) and _same_code(m, old, new, size(m, old))
    is_plain = stack == TYPE or stack == NAME or KEYS <= stack <= OUTPUTS
    return not is_plain and _same_data(m, stack, old, new)


@compiled
def _same_code(m: Machine, old: int, new: int, count: int) -> bool:
    m.fuel -= count
    for offset in range(count):
        one = nodes(m)[old + offset]
        other = nodes(m)[new + offset]
        if one["op"] != other["op"] or one["size"] != other["size"] or m.fuel <= 0:
            return False
        if one["value"] != other["value"] and not (
            DEFERRED <= one["op"] < CONVERT
            and _same_data(m, one["op"] - DEFERRED, one["value"], other["value"])
        ):
            return False
    return True


@compiled
def _same_data(m: Machine, stack: int, old: int, new: int) -> bool:
    if stack == BOOLEAN:
        return not (old ^ new) & m.lanes
    left = m.lanes if (old | new) & 1 else 1
    while left:
        one = word_of(m, old, trailing_zeros(left))
        other = word_of(m, new, trailing_zeros(left))
        left &= left - 1
        if one != other:
            if stack < STRING or m.fuel <= 0:
                return False
            m.fuel -= length(one) >> 2
            if not same_sequence(stack, words(m), one, words(m), other):
                return False
    return True


@inline
def _is_instruction(m: Machine, at: int, op: int) -> bool:
    return bool(nodes(m)[at]["op"] == op + CLOJUSH_SPELLING * m.clojush)


@inline
def _rounds_left(m: Machine, call: int) -> int:
    """Count the rounds before the last, if EXEC's top is `( start stop exec.do*range body )`.

    The count is the least among the group's cases. For any other code it is 0.
    """
    if size(m, call) <= _ROUND_STEPS or not _is_instruction(m, call + 3, EXEC_RANGE):
        return 0
    return _rounds_of_call(m, call)


@compiled
def _rounds_of_call(m: Machine, call: int) -> int:
    for at in range(call + 1, call + 3):
        if nodes(m)[at]["op"] != LITERAL + INTEGER and nodes(m)[at]["op"] != DEFERRED + INTEGER:
            return 0
    stop_of_run = items(m, EXEC)[depth(m, EXEC) - 1] >> 32
    if not end(m, call + _ROUND_STEPS) == end(m, call) == stop_of_run or m.row == QUOTING:
        return 0
    starts = from_code(m, call + 1, INTEGER)
    stops = from_code(m, call + 2, INTEGER)
    rounds = _MOST_ROUNDS
    left = m.lanes if (starts | stops) & 1 else 1
    while left:
        start = word_of(m, starts, trailing_zeros(left))
        stop = word_of(m, stops, trailing_zeros(left))
        left &= left - 1
        distance = max(start, stop) - min(start, stop)
        if distance >= 0:  # Otherwise it has passed 64 bits.
            rounds = min(rounds, distance)
    return rounds


@compiled
def _skip_rounds(m: Machine, call: int) -> int:
    """Run a round of `do*range`, skip the later ones that must go alike, and return how many."""
    level = depth(m, EXEC)
    integers = depth(m, INTEGER)
    first_step = m.steps
    body = call + _ROUND_STEPS
    # `do*times` starts its body by popping the counter.
    is_popped = size(m, body) > 1 and _is_instruction(m, body + 1, INTEGER_POP)
    while may_step(m) and m.steps < first_step + _ROUND_STEPS + 2 * is_popped:
        _watched_step(m)
    if not may_step(m) or integers + 2 > pointer(m.capacities)[INTEGER]:
        return 0
    if depth(m, INTEGER) != integers + (not is_popped):
        return 0  # A limit made the instruction a no-op.
    _take_snapshot(m)
    heap_top = m.top
    expiry = m.steps + min(max(m.steps, 4 * _PATIENCE), 2**16)
    while may_step(m) and depth(m, EXEC) > level and m.steps < expiry:
        _watched_step(m)
    lows = pointer(m.lows)
    if not may_step(m) or depth(m, EXEC) != level or lows[EXEC] < level:
        return 0
    most = _rounds_left(m, next_node(m))
    if not is_popped:
        if lows[INTEGER] <= integers:
            return 0
        # The counter joins what each round leaves on the stack. It may need a column.
        pointer(m.snapshot_depths)[INTEGER] = lows[INTEGER] = integers
        most = min(most, (m.ceiling - m.top) // (LANES + 2 * LINE))
    pointer(m.snapshot_depths)[EXEC] = lows[EXEC] = level
    pointer(m.highs)[INTEGER] = max(pointer(m.highs)[INTEGER], integers + 2)
    first_counter = depth(m, INTEGER)
    period = m.steps - first_step
    rounds = _skip(m, period, m.top - heap_top, most)
    if rounds:
        # If the run ends within a round and gives only answers, no earlier counter is ever read.
        is_ending = m.writer != 0 and m.step_limit - m.steps < period
        spacing = 0 if is_popped else first_counter - integers
        _count_on(m, rounds - 1 if is_ending else 0, rounds, first_counter, spacing)
    return rounds


@on_integers(INTEGER)
def _counter(start: int, stop: int, rounds: int) -> int:
    return start + rounds if start < stop else start - rounds


@inline
def _count_on(m: Machine, first_read: int, rounds: int, first: int, spacing: int) -> None:
    """Advance the loop's counter by `rounds`.

    Unless `spacing` is 0, the rounds leave their counters on INTEGER that far apart, from place
    `first`. Those of round `first_read` and later are written there.
    """
    call = next_node(m)
    starts = from_code(m, call + 1, INTEGER)
    stops = from_code(m, call + 2, INTEGER)
    for index in range(first_read, rounds if spacing else 0):
        items(m, INTEGER)[first + index * spacing] = _counter(m, starts, stops, shared(m, index))
    start = _counter(m, starts, stops, shared(m, rounds))
    drop(m, EXEC, 1)
    next_call = new_list(m, size(m, call))
    as_code(m, start, INTEGER)
    put(m, call + 2, end(m, call))
    push(m, next_call, EXEC)
