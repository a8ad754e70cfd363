"""The docs' examples run, and print what they show. `...` stands for anything."""

import doctest
import re
import shutil

import pytest

from .processes import ROOT, command, python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
DOCTEST = f"""
import doctest, sys
flags = {doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE}
sys.exit(doctest.testfile("examples.txt", module_relative=False, optionflags=flags).failed)
"""


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=name_of)


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


@pages_with("pycon")
def test_python_examples(page, folder):
    (folder / "examples.txt").write_text("\n".join(blocks(page, "pycon")), "utf-8")
    done = python(DOCTEST, cwd=folder)  # in its own process, as examples add instructions
    assert done.returncode == 0, done.stdout + done.stderr


@pages_with("console")
def test_command_examples(page, folder):
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        line, *shown = example.replace("\\\n", "").splitlines()
        done = command("bash", "-c", line, cwd=folder)
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        printed = " ".join((done.stdout + "\n" + done.stderr).split())
        for expected in shown:
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in expected.split("..."))
            assert re.search(pattern, printed), f"{line}\nshould print: {expected}\n{done.stdout}"


def without_code_blocks(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", without_code_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", without_code_blocks(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [name for name in map(name_of, PAGES[1:]) if f"]({name})" not in readme] == []
