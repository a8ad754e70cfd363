import math
import sys
from html.parser import HTMLParser

import numpy as np
import pytest

import pushgp
from push import PushError
from pushgp.studies import size_fair, standard
from pushgp.studies.folders.record import Record
from pushgp.studies.layout import Row
from tests.processes import command
from tests.studies.common import SMALL

pytest.importorskip("matplotlib")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts.append(data)


def test_a_study_has_its_tables_and_five_plots_and_needs_nothing_else(tmp_path):
    size_fair.STUDY.changed(["even-2-parity", "sextic"], 2, seed=1, mutation="fair", **SMALL).run(
        tmp_path
    )
    assert command("pushgp", "report", tmp_path).stdout == f"{tmp_path / 'report.html'}\n"
    page = Page(tmp_path / "report.html")
    assert {"(88/100)", "(21.77)", "(540,000)", "12 runs, seeds 1 to 2."} <= set(page.texts)
    assert len(standard.LAYOUT.plots) == 5
    assert all(plot.title in page.texts for plot in standard.LAYOUT.plots)
    assert all(link.startswith("#") for link in page.links) and "script" not in page.tags


def test_users_text_stays_text(tmp_path):
    name = "<script>$x_{$ | [bold]</script>"
    problem = pushgp.Problem.from_cases([(1, 2), (2, 4)], name=name)
    outcome = pushgp.Study([problem], {}, {name: {}, "b": {}}, SMALL, 1, name=name).run(tmp_path)
    page = Page(pushgp.report(tmp_path))
    assert "script" not in page.tags and page.texts.count(name) >= 4
    assert r"| \<script\>\$x\_{\$ \| \[bold\]\</script\> |" in str(outcome)
    assert name in command("pushgp", "resume", tmp_path).stdout


def hopeless(program):
    return math.inf


@pytest.mark.parametrize("problem", ["sextic", hopeless])
def test_a_run_of_one_generation(tmp_path, problem):
    result = pushgp.evolve(problem, population=20, generations=0, seed=1, out=tmp_path)
    texts = Page(pushgp.report(tmp_path)).texts
    assert str(result.program) in texts and "Mean size" in texts
    assert standard.SUCCESS_PLOT.title not in texts


def test_an_unfinished_study_says_so(tmp_path, monkeypatch):
    pushgp.Study("sextic", settings=SMALL, runs=3, seed=1).run(tmp_path)
    records = tmp_path / "runs.jsonl"
    records.write_text(records.read_text().splitlines(keepends=True)[0])
    assert (
        "1 of 3 runs, seeds 1 to 3. The rest are unfinished." in Page(pushgp.report(tmp_path)).texts
    )
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(PushError, match=r'pip install "\.\[plot\]"'):
        pushgp.report(tmp_path)
    records.unlink()
    with pytest.raises(PushError, match="no result yet"):
        pushgp.report(tmp_path)


def test_what_the_plots_show():
    def record(at, errors, sizes):
        curves = {"best_error": np.array(errors, float), "mean_size": np.array(sizes, float)}
        return Record(0, 2, at, {"generation": len(errors) - 1}, curves)

    runs = [record(1, [4, 0], [10, 20]), record(None, [8, 6, 2], [20, 30, 40])]
    row = Row({}, {"population": 10}, runs)
    assert standard.ERROR_PLOT.line(row).tolist() == [6, 3, 1]
    assert standard.SIZE_PLOT.line(row).tolist() == [15, 25, 40]
    assert standard.SUCCESS_PLOT.line(row).tolist() == [0, 0.5, 0.5]
    assert standard.EFFORT_PLOT.line(row).tolist() == [math.inf, 140, 210]
