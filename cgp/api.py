"""Evolving from Python: a whole run, or a whole ACE experiment, in one call."""

from typing import Any

from cgp.constraints.rules import loaded
from cgp.learn import LEARNER
from cgp.result import Result
from cgp.settings import AceSettings, Settings
from cgp.studies import ACE, ACE_LAYOUT, RUN, STANDARD
from pushgp.core.configuration import merged
from pushgp.learn import LAYOUT
from pushgp.learn.naming import is_table, take_examples
from pushgp.studies.folders.folder import Place
from pushgp.studies.running import single


def evolve(
    problem: Any, *, config: Place | None = None, out: Place | None = None, **settings: Any
) -> Any:
    """Evolve a tree, and keep the run in the new folder `out` if that is given.

    `problem` is a built-in problem's name, a `Problem`, or a table's path. With a table, `target`,
    `type`, `sheet`, `test` and `functions` are as the flags. Keywords win over the TOML file
    `config`. Ctrl-C raises `Interrupted`, which has the result.
    """
    given = loaded(merged(config, settings))
    if is_table(problem):
        examples = take_examples(problem, given, "functions")
        return single.complete(LEARNER, LAYOUT, examples, given, out)
    Settings.of(dict.fromkeys(given))  # refuses unknown names
    return single.complete(RUN, STANDARD, problem, given, out)


def ace(
    problem: Any, *, config: Place | None = None, out: Place | None = None, **settings: Any
) -> Result:
    """Run an ACE experiment on what `evolve` takes. The result's `history` has its iterations."""
    given = loaded(merged(config, settings))
    if is_table(problem):
        problem = take_examples(problem, given, "functions")
    AceSettings.of(dict.fromkeys(given))
    return single.complete(ACE, ACE_LAYOUT, problem, given, out)
