"""`pushgp fairness`, and the flags and the output that `cgp fairness` shares with it."""

import dataclasses
import json
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from push.errors import PushError, unknown
from push.plumbing.commands import AsJson, Imports
from push.plumbing.importing import import_name
from pushgp import testing
from pushgp.core.setting_fields import choice, real

PLOT_FORMATS = (".png", ".svg", ".pdf")

OperatorNames = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="OPERATOR",
        help="The operators to check, such as fair-crossover, or your own as module:function. "
        "By default, all the built-in ones are checked.",
    ),
]
Tolerance = Annotated[
    float, typer.Option(help="The mean change in size that still counts as fair.")
]
ErrorRate = Annotated[float, typer.Option(help="The chance of a wrong verdict.")]
MaxCalls = Annotated[int, typer.Option(help="Give up on an undecided check after this many calls.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same report.")]
PlotFile = Annotated[
    Path | None, typer.Option(help="Draw the reports in this .png, .svg or .pdf file.")
]

_PARENTS = (
    "Where parents come from: random (random code), genomes (flat lists, which is the default for "
    "umad and alternation), a problem to evolve them on, or module:name for your own list or "
    "function of rng."
)
_BOUND = "Also look for a child whose size differs from its parent's by more than this share."


def fairness(
    names: OperatorNames = None,
    tolerance: Tolerance = 0.02,
    error_rate: ErrorRate = 0.01,
    parents: Annotated[str | None, typer.Option(help=_PARENTS)] = None,
    max_size: Annotated[int, typer.Option(help="The size of the largest parent, in points.")] = 50,
    dialect: Annotated[str | None, typer.Option(help="The dialect of the parents.")] = None,
    max_calls: MaxCalls = testing.MAX_CALLS,
    by_subtree: Annotated[
        bool, typer.Option(help="Also show the change for each size of subtree.")
    ] = True,
    bound: Annotated[float | None, typer.Option(help=_BOUND)] = None,
    seed: Seed = 0,
    plot: PlotFile = None,
    imports: Imports = None,
    as_json: AsJson = False,
) -> None:
    """Test whether operators keep the mean size of programs."""
    with redirect_stdout(sys.stderr):
        operators = dict(map(_operator, names or _built_in()))
        search = None if bound is None else _searcher(bound, max_size, dialect or "push1", seed)
        given = None if parents is None else _parents(parents, max_size, dialect)

    def check(name: str) -> "testing.Report":
        linear = name in ("umad", "alternation")
        return testing.check_fairness(
            operators[name],
            tolerance,
            parents=given or _parents("genomes" if linear else "random", max_size, dialect),
            error_rate=error_rate,
            max_calls=max_calls,
            seed=seed,
            by_subtree=by_subtree and not linear,
        )

    show_reports(
        operators, check, plot, as_json, bound, lambda name: search and search(operators[name])
    )


def show_reports(
    names: Iterable[str],
    check: Callable[[str], "testing.Report"],
    plot: Path | None,
    as_json: bool,
    bound: float | None = None,
    find_counterexample: Callable[[str], Any] = lambda name: None,
) -> None:
    """Check each operator in turn, print its report, and then draw them all if that is asked."""
    out, reports = sys.stdout, []
    draw = None if plot is None else _plotter(plot)
    with redirect_stdout(sys.stderr):  # what a user's operator prints is not the report
        for name in names:
            reports.append(dataclasses.replace(check(name), operator=name))
            shown = (_json if as_json else _text)(reports[-1], bound, find_counterexample(name))
            print(shown, file=out, flush=True)
    if draw:
        draw(reports)


def _json(report: "testing.Report", bound: float | None, example: Any) -> str:
    found = example and {
        "parents": list(map(str, example.parents)),
        "seed": example.seed,
        "child": str(example.child),
    }
    searched = {} if bound is None else {"bound": bound, "counterexample": found}
    return json.dumps(report.summary() | searched)


def _text(report: "testing.Report", bound: float | None, example: Any) -> str:
    outcome = f"broken: {example}" if example else "no break found"
    return f"{report}\n" + ("" if bound is None else f"Bound {bound:g}: {outcome}\n")


def _built_in() -> list[str]:
    from pushgp.operators import OPERATORS

    return [name for name in OPERATORS if name != "reproduction"]


def _operator(name: str) -> tuple[str, Callable[..., Any]]:
    from pushgp import operators

    if ":" in name:
        return name, import_name(name)
    name = choice(*_built_in())("operator", name)
    return name, getattr(operators, operators.OPERATORS[name].body.__name__)


def _parents(name: str, max_size: int, dialect: str | None) -> Any:
    from pushgp.problems import problem_named

    makers = {"random": testing.random_parents, "genomes": testing.random_genomes}
    if ":" in name:
        return testing.Parents.of(import_name(name), name)
    if name.lower() in makers:
        return makers[name.lower()](max_size, dialect=dialect or "push1")
    try:
        problem = problem_named(name)
    except PushError as error:
        raise PushError(
            f"--parents is random, genomes, module:name or a problem: {error}"
        ) from None
    return testing.evolved_parents(problem, max_size=max_size, dialect=dialect)


def _searcher(bound: float, max_size: int, dialect: str, seed: int) -> Callable[[Any], Any]:
    bound, programs = real(0, 1e9)("bound", bound), testing.programs(max_size, dialect=dialect)
    return lambda op: testing.find_counterexample(op, bound, parents=programs, seed=seed)


def _plotter(path: Path) -> Callable[[list[Any]], None]:
    """What would stop the plot is refused before the checks, which take a while."""
    plot_fairness = testing.plot_fairness
    if path.suffix.lower() not in PLOT_FORMATS:
        raise unknown("plot format", path.suffix, PLOT_FORMATS)
    if not path.parent.is_dir():
        raise PushError(f"cannot write {path}: there is no folder {path.parent}")

    def draw(reports: list[Any]) -> None:
        try:
            plot_fairness(*reports).savefig(path)
        except OSError as error:
            raise PushError(f"cannot write {path}: {error.strerror}") from None

    return draw
