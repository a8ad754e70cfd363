"""`push export` of a saved table model gives what the model predicts, without the package."""

import datetime
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import push
import pushgp
from push.cli import app
from pushgp.learn.push_model import PushModel

MOMENTS = [
    *("2024-12-31", "2024/2/3", "2024.02.03", "2024-Feb-03", "1969-12-30 23:59:59"),
    *("31-Dec-24", "1 May 69", "3rd Feb. 2024", "December 31, 2024", "Tue, 31 Dec 2024 10:00 UTC"),
    *("2024-12-31T23:30:00+02:00", "2024-12-31T23:30:00-0530", "2024-12-31T06:00:00Z"),
    *("Oct 5 2024, 2:30 PM", " 2024-01-01  12:15 am ", "2024-01-01 00:00:01.25"),
    datetime.date(2024, 2, 29),
    datetime.datetime(2024, 2, 29, 6, tzinfo=datetime.timezone(datetime.timedelta(hours=9))),
]
VALUES = {
    "date": [*MOMENTS, "31/12/2024", "12/31/24"],
    "date_dmy": [*MOMENTS, "3/2/2024", "03.02.24", "31/12/69 18:00"],
    "date_mdy": [*MOMENTS, "3/2/2024", "03-02-68", "12/31/24 6:00 pm"],
    "time": ["6:30", "-1:30", "2:30 pm", "12:05AM", "36:00:07", datetime.time(6, 30)],
}


def saved_and_exported(folder, kind):
    """Save a model that adds a day at weekends. Return it as loaded, and its exported function."""
    path = folder / "model.push"
    model = PushModel(
        push.parse('(in1 "Sun" string_eq float_fromboolean in2 float_add)'),
        {"day": "string", "start": "float"},
        {"end": "float"},
        ["float"],
        {"arithmetic": "plain"},
        (),
        labels={"day": ["Sun", "Mon"]},
        dates={"start": kind, "end": "time" if kind == "time" else "timestamp"},
    )
    path.write_text(model.files()["best.push"], "utf-8")
    done = CliRunner().invoke(app, ["export", str(path)])
    assert done.exit_code == 0, done.output
    subprocess.run([sys.executable, "-I", "-S", "-c", done.stdout], check=True)
    scope = {}
    exec(done.stdout, scope)
    return pushgp.load(path), scope["program"]


@pytest.mark.parametrize("kind", VALUES)
def test_labels_and_dates_are_read_as_the_model_reads_them(tmp_path, kind):
    model, program = saved_and_exported(tmp_path, kind)
    for value in VALUES[kind]:
        rows = [[day, value] for day in ("Sun", " sun", "Mon", "Tue", None)]
        predicted = model.predict(rows).tolist()
        assert [answer is None for answer in predicted] == [False, False, False, True, True]
        assert [program(*row) for row in rows] == predicted, value


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        *(("date", text) for text in ("3/2/2024", "2024-02-30", "soon", "2024-01-01 25:00")),
        ("date_dmy", "12/31/2024"),
        ("time", "13:00 pm"),
        ("time", "6:75"),
    ],
)
def test_what_the_model_refuses_is_refused(tmp_path, kind, text):
    model, program = saved_and_exported(tmp_path, kind)
    with pytest.raises(push.PushError):
        model.predict([["Sun", text]])
    with pytest.raises(ValueError, match=r"date|day|month|time"):
        program("Sun", text)
