"""This module stops work that takes too long, on any platform and from any thread."""

import inspect
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

_STOPPABLE = ("sympy.", "mpmath.", "push.formulas.")
_EVENTS_PER_LOOK = 256  # Reading the clock costs more than a line of Python does.


class OutOfTime(BaseException):
    """The budget is spent. This is no `Exception`, since SymPy catches some of those."""


def within(seconds: float, work: Callable[[], T]) -> T:
    """Return the work's result, or raise `OutOfTime` once it has used that much processor time.

    The work has a thread of its own, so that its trace function displaces no debugger's.
    """

    def watched() -> T:
        deadline = time.thread_time() + seconds
        events = 0

        def trace(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal events
            events += 1
            if events >= _EVENTS_PER_LOOK and _can_stop(frame):
                events = 0
                if time.thread_time() > deadline:
                    raise OutOfTime
            # Some loops call nothing, so lines are watched too, except in SymPy's busy core.
            return None if event == "call" and _module(frame).startswith("sympy.core.") else trace

        sys.settrace(trace)
        return work()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(watched).result()


def _can_stop(frame: FrameType) -> bool:
    """Python would swallow an exception in a finaliser, or in a generator that is being closed."""
    is_generator = frame.f_code.co_flags & inspect.CO_GENERATOR
    return not is_generator and _module(frame).startswith(_STOPPABLE)


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))
