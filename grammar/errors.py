"""The root exception, and the one for text that cannot be read."""

_EXCERPT = 40  # This many characters are shown on each side of the caret.


class PushError(Exception):
    """The base class of every error that the project raises on purpose."""


class ParseError(PushError):
    """A fault at a known place in a text. Its message shows the line, with a caret.

    Args:
        problem: What is wrong.
        text: The whole text.
        position: The index in the text of the first character that is wrong.

    Attributes:
        line: The number of the line, counting from 1.
        column: The number of the column, counting from 1.
    """

    def __init__(self, problem: str, text: str, position: int) -> None:
        super().__init__(problem, text, position)
        self.problem = problem
        self.text = text
        self.position = position
        self.line = text.count("\n", 0, position) + 1
        self.column = position - text.rfind("\n", 0, position)

    def __str__(self) -> str:
        start = self.position - min(self.column - 1, _EXCERPT)
        excerpt = self.text[start : self.position + _EXCERPT].split("\n")[0]
        shown = "".join(letter if letter.isprintable() else " " for letter in excerpt).rstrip()
        caret = " " * (self.position - start) + "^"
        return f"line {self.line}, column {self.column}: {self.problem}\n  {shown}\n  {caret}"
