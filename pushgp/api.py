"""Evolving from Python: a whole run in one call, and going on with a stored one."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any

from push.errors import PushError
from pushgp.core.configuration import merged
from pushgp.learn import LAYOUT, LEARNER
from pushgp.learn.naming import is_table, take_examples
from pushgp.representation import as_problem
from pushgp.settings import Settings
from pushgp.studies.folders.folder import Folder, Place
from pushgp.studies.folders.plan import STANDARD
from pushgp.studies.folders.system import PUSHGP
from pushgp.studies.outcome import carry_on
from pushgp.studies.running import single
from pushgp.studies.running.pools import pool_for


def evolve(
    problem: Any = None,
    *,
    cases: Iterable[Any] | None = None,
    error: Any = None,
    test: Iterable[Any] | Place | None = None,
    config: Place | None = None,
    out: Place | None = None,
    **settings: Any,
) -> Any:
    """Evolve a program, and keep the run in the new folder `out` if that is given.

    `problem` is a built-in problem's name, a `Problem`, a list of `(inputs, output)` cases, or
    a function from a program to its error. With cases, `error` is a built-in error's name or a
    function `error(answer, wanted)` of one case, and `test` has cases that score only the result.
    `problem` may also be a table's path; then `target`, `type`, `sheet`, `test` and `fit` are as
    the flags.
    Keywords win over the TOML file `config`. Ctrl-C raises `Interrupted`, which has the result.
    """
    if problem is not None and cases is not None:
        raise PushError("give a problem or cases, not both")
    if is_table(problem):
        if error is not None:
            raise PushError("error goes with cases; a table's types decide its error")
        given = merged(config, settings | {"test": test})
        return single.complete(LEARNER, LAYOUT, take_examples(problem, given, "fit"), given, out)
    given = merged(config, settings)
    Settings.of(dict.fromkeys(given))  # refuses unknown names
    given = {name: value for name, value in given.items() if value is not None}
    if not isinstance(problem, str) or error is not None:  # a name is stored as it is
        problem = as_problem(cases if problem is None else problem, error)
    if test is not None:
        problem = as_problem(problem).with_test(test)  # type: ignore[arg-type]
    return single.complete(PUSHGP, STANDARD, problem, given, out)


def resume(
    out: Place,
    generations: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
) -> Any:
    """Go on with a folder's run, giving its `Result`, or its study, giving its `Outcome`.

    `generations` raises the limit to that many in all.
    """
    folder = Folder(out)
    with folder.reopened(generations) as plan:
        if plan.kind == "run":
            return single.finish(single.restored(plan, folder, workers, cluster), folder)
        with closing(pool_for(plan, workers, cluster)) as pool:
            return carry_on(plan, folder, pool)
