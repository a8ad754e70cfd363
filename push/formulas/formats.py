"""The formats that the `export` commands write."""

import io
import sys

from push.errors import unknown

# The first four are methods of a `Translation`.
FORMATS = ("python", "formula", "latex", "spreadsheet", "svg", "html")


def check_format(name: str) -> None:
    if name not in FORMATS:
        raise unknown("format", name, FORMATS)


def print_text(text: str) -> None:
    """Print an export as UTF-8, which is how Python, SVG and the pages are read."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    print(text.rstrip("\n"))
