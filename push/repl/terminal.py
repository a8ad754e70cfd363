"""The REPL in a terminal.

Lines run on other threads. So the prompt never waits for Numba, and Ctrl-C, which only the main
thread gets, cannot land inside the compiler: it just abandons the line.
"""

import os
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from prompt_toolkit.patch_stdout import patch_stdout

from push.errors import PushError
from push.repl.editor import Editor
from push.repl.session import Console, Quit, Session

Result = TypeVar("Result")

_GREETING = "Push. Try (2 3 +). :help lists the commands, and Ctrl-D leaves."


def run_repl(session: Session) -> int:
    """Prompt for lines and answer them until the user leaves. Return the exit status."""
    editor = Editor()
    print(_GREETING)
    while True:
        try:
            with patch_stdout(raw=True):  # The notice of compiling appears above the prompt.
                line = editor.read(session, once_shown=lambda: _warm_up(editor))
            session = _answer(session, line, editor)
        except KeyboardInterrupt:  # At the prompt, it only clears the line.
            continue
        except (EOFError, Quit):
            break
    sys.stdout.flush()
    if any(thread.name == __name__ for thread in threading.enumerate()):
        os._exit(0)  # Python's own shutdown would unload LLVM while that thread is using it.
    return 0


def _in_background(work: Callable[[], Result]) -> Future[Result]:
    """Start work on a thread. Unlike an executor's, the thread does not delay leaving."""
    future: Future[Result] = Future()

    def attempt() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=attempt, name=__name__, daemon=True).start()
    return future


_importing = threading.Lock()  # Two threads that import the same modules can deadlock.


def _warm_up(editor: Editor) -> None:
    def load() -> None:
        _load_engine(editor)
        from push.debugger.debugger import Debugger

        Debugger("(1 2.0 true x +)").resume().state  # noqa: B018 - loads what any line needs

    _in_background(load)


def _load_engine(editor: Editor) -> Callable[[Session, str, Console], Session]:
    with _importing:
        from push.dialects import DIALECTS
        from push.repl.commands import respond

    editor.dialects = DIALECTS
    return respond


def _answer(session: Session, line: str, editor: Editor) -> Session:
    console = Console()
    try:
        return _in_background(lambda: _load_engine(editor)(session, line, console)).result()
    except KeyboardInterrupt:
        console.stop.set()
        print("\nInterrupted. The stacks are as they were before that line.")
    except PushError as error:
        console.error(error)
    except Quit:
        raise
    except (Exception, SystemExit):  # A fault in Python code must not lose the user's stacks.
        traceback.print_exc()
    return session
