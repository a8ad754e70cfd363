"""The commands, run in this process so that each test need not load the engine again."""

import csv
import io
import json

import pytest
from typer.testing import CliRunner

from cgp.cli.app import app as cgp_app
from push.cli import app as push_app
from pushgp.cli.app import app as pushgp_app

APPS = {"push": push_app, "pushgp": pushgp_app, "cgp": cgp_app}


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def call(command, *arguments):
    done = CliRunner().invoke(APPS[command], [*map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def evolved(command, table, *arguments):
    """The line that `--json` prints, without the time."""
    return summary(call(command, "evolve", table, "--seed", 1, "--json", *arguments))


def summary(done):
    return json.loads(done.stdout) | {"seconds": None}


def predicted(folder, table):
    """The last column of `pushgp predict`."""
    return [
        row[-1] for row in csv.reader(io.StringIO(call("pushgp", "predict", folder, table).stdout))
    ]


def written(name, header, rows):
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(), *rows])
    return name
