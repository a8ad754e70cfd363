"""The REPL through a real pseudo-terminal."""

import io

import pexpect
import pytest

from ..processes import environment

UP = "\x1b[A"


class Terminal:
    def __init__(self, folder, **others):
        variables = {"PUSH_HISTORY": str(folder / "history"), "PROMPT_TOOLKIT_NO_CPR": "1"}
        variables |= others
        self.child = pexpect.spawn(
            "push", env=environment(TERM="xterm", **variables), cwd=folder, encoding="utf-8",
            timeout=120,
        )  # fmt: skip
        self.child.logfile_read = self.transcript = io.StringIO()
        self.sees("push>")

    def sees(self, *texts):
        for text in texts:
            self.child.expect_exact(text)

    def types(self, keys, *texts):
        self.child.send(keys)
        self.sees(*texts)

    def leaves(self):
        self.child.sendeof()
        self.child.expect(pexpect.EOF)
        self.child.close()
        assert self.child.exitstatus == 0
        assert "Traceback" not in self.transcript.getvalue()


@pytest.fixture
def terminal(tmp_path):
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.child.close(force=True)


def test_a_first_lesson(terminal, tmp_path):
    terminal.types("(2 3\r", "...")
    terminal.types("INTEGER.+)\r", "integer: 5\r\n", "push3>")
    terminal.types("1 )\r", "closes nothing", "push3>")
    terminal.types("integer.du\t", "\x1b[0;32;1mINTEGER.DUP")  # completed, and in green
    terminal.types("\r", "integer: 5 5\r\n", "push3>")
    terminal.types(":debug INTEGER.* 1\r", "push3 step 0>")
    terminal.types("\r", "push3 step 1>")
    terminal.types(":c\r", "integer: 25 1\r\n", "push3>")
    terminal.types("6 7\r", "integer: 25 1 6 7\r\n", "push3>")
    terminal.leaves()

    again = Terminal(tmp_path)
    again.types(UP, "7")
    again.types("\r", "integer: 6 7\r\n", "push>")
    again.leaves()


def test_a_first_start_with_menus_and_searching(tmp_path):
    """With no cached kernels, another thread prints a notice above the waiting prompt.

    As in real use, the REPL also asks the terminal for the cursor's position.
    """
    empty = {"NUMBA_CACHE_DIR": str(tmp_path / "kernels"), "HOME": str(tmp_path)}
    (tmp_path / ".push_history").write_text("+:help undo\n")
    (tmp_path / "square.push").write_text("")
    terminal = Terminal(tmp_path, PUSH_HISTORY="", PROMPT_TOOLKIT_NO_CPR="", **empty)
    try:
        terminal.sees("Compiling for this machine", "push>")
        terminal.types(":s\t", "Show the stacks")  # The menu says what :stacks does.
        terminal.types("\x03", "push>")
        terminal.types(":load squ\t", "are.push")
        terminal.types("\x03", "push>")
        terminal.types("\x12und\r\r", "Take back the last line", "push>")
        terminal.leaves()
    finally:
        terminal.child.close(force=True)


def test_ctrl_c_loses_nothing(terminal):
    terminal.types("7\r", "integer: 7\r\n", "push>")
    terminal.types("(8\r", "...")
    terminal.types("\x03", "push>")
    terminal.types(":limits steps 1e15\r", "step_limit", "push>")
    terminal.types(":trace INTEGER.POP EXEC.Y CODE.NOOP\r", "  100  ")
    terminal.types("\x03", "Interrupted", "push>")
    terminal.types("1 +\r", "integer: 8\r\n", "push1>")
    terminal.leaves()


def test_ctrl_c_while_compiling_loses_nothing(terminal, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import push\n@push.instruction\ndef twice(a: int) -> int:\n    return 2 * a\n"
    )
    terminal.types(":import mine\r", "twice", "push>")
    terminal.types("7\r", "integer: 7\r\n", "push>")
    terminal.types(":limits steps 1e15\r", "step_limit", "push>")
    terminal.types(":trace twice EXEC.Y ()\r", "    1  ")  # the next step is never in the cache
    terminal.types("\x03", "Interrupted", "push>")
    terminal.types("twice\r", "integer: 14\r\n", "push>")
    terminal.leaves()
