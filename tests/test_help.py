"""Every command and subcommand can show its help, which is where an unsuitable Typer fails."""

import importlib

import pytest
from typer.main import get_command
from typer.testing import CliRunner


@pytest.mark.parametrize("module", ["push.cli", "pushgp.cli.app", "cgp.cli.app"])
def test_every_subcommand_shows_its_help(module):
    app = importlib.import_module(module).app
    for words in [[], *([name] for name in get_command(app).commands)]:
        done = CliRunner().invoke(app, [*words, "--help"], catch_exceptions=False)
        assert (done.exit_code, done.stdout[:6]) == (0, "Usage:")
