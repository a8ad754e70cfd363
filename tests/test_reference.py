"""The reference is what `make docs` would write now, and it leaves out no public name."""

import importlib
import sys

import pytest

from .processes import ROOT, command

REFERENCE = ROOT / "docs/reference"
WRITTEN_BY_HAND = {"glossary.md"}


def test_the_generated_pages_are_current(tmp_path):
    # It has its own process, as other tests declare instructions.
    done = command(sys.executable, ROOT / "docs/generate.py", tmp_path)
    assert done.returncode == 0, done.stderr
    fresh, kept = (
        {page.name: page.read_text("utf-8") for page in folder.glob("*.md")}
        for folder in (tmp_path, REFERENCE)
    )
    stale = {name for name in fresh | kept if fresh.get(name) != kept.get(name)}
    assert stale == WRITTEN_BY_HAND, "run `make docs`"


@pytest.mark.parametrize(
    "module", ["push", "pushgp", "pushgp.core", "pushgp.testing", "pushgp.tables", "cgp"]
)
def test_every_exported_name_has_a_heading(module):
    lines = (REFERENCE / f"{module}.md").read_text("utf-8").splitlines()
    names = importlib.import_module(module).__all__
    assert names and [name for name in names if f"## `{module}.{name}`" not in lines] == []
