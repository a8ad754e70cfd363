import csv
import io
import re
from statistics import mean

import pytest

import pushgp
from push import PushError
from pushgp.studies import size_fair, tables
from pushgp.studies.folders.plan import StudyPlan
from pushgp.studies.running import progress, tasks
from tests.processes import command
from tests.studies.common import SMALL, SMALL_FLAGS, fingerprint, json_lines, timeless

SQUARES = pushgp.Problem.from_cases([(x, x * x + x) for x in range(6)], name="squares")


def test_a_rows_figures_are_those_of_its_runs_made_one_by_one():
    settings = {"population": 400, "generations": 50, "mutation": "naive", "max_size": 25}
    study = pushgp.Study("even-3-parity", {"crossover": ["naive", "fair"]}, settings=settings)
    naive, fair = study.changed(runs=8, seed=1).run().table()
    runs = [pushgp.evolve("even-3-parity", seed=seed, **settings) for seed in range(1, 9)]
    solved = [run for run in runs if run.solved]
    going = [run for run in runs if run.generation >= 25]
    assert 0 < len(going) < 8 and solved
    tallies = [g.operators["fair-crossover"] for run in runs for g in run.history[1:]]
    calls = sum(tally.calls for tally in tallies)
    expected = {
        "problem": "even-3-parity",
        "crossover": "fair",
        "mutation": "naive",
        "runs": 8,
        "successes": len(solved),
        "solution_size": mean(run.size for run in solved),
        "replications_25": mean(run.history[25].replications for run in going),
        "punt_rate": sum(tally.punts for tally in tallies) / calls,
        "crossover_size_change": sum(tally.size_change for tally in tallies) / calls,
    }
    assert {name: fair[name] for name in expected} == pytest.approx(expected)
    assert (naive["crossover"], naive["punt_rate"]) == ("naive", None)


def test_results_do_not_depend_on_workers_or_turns(monkeypatch):
    study = pushgp.Study(["sextic", SQUARES], settings=SMALL, runs=3, seed=5)
    expected = fingerprint(study.run(workers=1))
    assert fingerprint(study.run(workers=4)) == expected
    monkeypatch.setattr(tasks, "TASK_SECONDS", 0)
    assert fingerprint(study.run(workers=2)) == expected


def test_the_last_run_gets_the_cores_that_the_others_left(monkeypatch):
    study = pushgp.Study("11-multiplexer", {"generations": [0, 300]}, {}, {"population": 30}, 1, 5)
    expected, start, shares = fingerprint(study.run(workers=1)), StudyPlan.start, []

    def noted(plan, number, workers):
        shares.append((number, workers))
        return start(plan, number, workers)

    monkeypatch.setattr(StudyPlan, "start", noted)
    assert fingerprint(study.run(workers=4)) == expected
    assert (0, 2) in shares and shares[-1] == (1, 4)


def test_a_lambda_survives_the_end_of_a_turn(monkeypatch):
    settings = SMALL | {"operators": {(lambda program, rng: program): 1, "fair-mutation": 9}}
    study = pushgp.Study("sextic", settings=settings, runs=1, seed=5)
    expected = fingerprint(study.run())
    monkeypatch.setattr(tasks, "TASK_SECONDS", 0)
    assert fingerprint(study.run()) == expected


def test_success_is_dated_from_the_first_solution_when_runs_go_on():
    study = pushgp.Study(SQUARES, {"stop_when_solved": [True, False]}, {}, SMALL, runs=4, seed=1)
    stopped, going_on = ([r.succeeded_at for r in row.records] for row in study.run().rows)
    assert stopped == going_on and any(at is not None and at < 8 for at in stopped)


def test_the_published_tables_have_the_papers_shape():
    published = size_fair.LAYOUT.published
    assert len({(p["problem"], p["crossover"], p["mutation"]) for p in published}) == 27
    assert size_fair.STUDY.plan().total == 2700
    for problem in size_fair.STUDY.problems:
        rows = [row for row in published if row["problem"] == problem]
        assert [row["effort"] for row in rows] == sorted(row["effort"] for row in rows)
        smallest = min(rows, key=lambda row: row["solution_size"])
        assert smallest["crossover"] == smallest["mutation"] == "fair"


def test_the_size_fair_command(tmp_path):
    flags = "--problem sextic --mutation naive --runs 2 --seed 1 --json --out".split()
    done = command("pushgp", "study", "size-fair", *SMALL_FLAGS, *flags, tmp_path)
    rows = json_lines(done.stdout)
    keys = "problem crossover mutation runs successes solution_size replications_25 effort"
    assert all({*keys.split(), "replications_49"} <= row.keys() for row in rows)
    published = {row["crossover"]: row["published_effort"] for row in rows}
    assert published == {"fair": 480_000, "node-selection": 960_000, "naive": 800_000}
    with open(tmp_path / "table.csv", newline="") as file:
        saved = list(csv.DictReader(file))
    texts = [{k: "" if v is None else str(v).lower() for k, v in row.items()} for row in rows]
    assert saved == texts
    assert re.search(r"\| naive \| naive \| \d/2 \(71/100\)", (tmp_path / "table.md").read_text())
    assert "/2 (71/100)" in command("pushgp", "resume", tmp_path).stdout


def test_a_toml_study_is_the_python_one(tmp_path):
    (tmp_path / "mine.toml").write_bytes(
        b'\xef\xbb\xbfProblems = ["sextic"]\r\nruns = 2\r\nseed = 3\r\npopulation = 100\r\n\r\n'
        b"[settings]\r\ngenerations = 3\r\n[vary]\r\nTournament-Size = [2, 7]\r\n"
        b"[variants.tight]\r\nmax_size = 25\r\n[variants.usual]\r\n"
    )
    variants, settings = (
        {"tight": {"max_size": 25}, "usual": {}},
        {"population": 100, "generations": 3},
    )
    same = pushgp.Study(["sextic"], {"tournament_size": [2, 7]}, variants, settings, 2, 3).run()
    assert (
        json_lines(command("pushgp", "study", tmp_path / "mine.toml", "--json").stdout)
        == same.table()
    )
    assert [(row.settings["max_size"], row.settings["tournament_size"]) for row in same.rows] == [
        (25, 2), (25, 7), (50, 2), (50, 7)
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("runs = 3", "must list its problems"),
        ("problems = []", "problems is an empty list"),
        ('problems = ["sextik"]', "did you mean 'sextic'"),
        ('problems = ["sextic", "Sextic"]', "two rows have problem = sextic"),
        ('problems = "sextic"\nruns = 0', "runs must be a whole number from 1"),
        ('problems = "sextic"\nruns = 1e9', "runs must be a whole number from 1"),
        ('problems = "sextic"\nseed = -1', "seed must be a whole number"),
        ('problems = "sextic"\nvary = 3', "vary must be a table"),
        ('problems = "sextic"\nvariants.a = 3', "variants.a must be a table"),
        ('problems = "sextic"\npopulaton = 3', "did you mean 'population'"),
        ('problems = "sextic"\nvary.crossover = ["fair", "fare"]', "did you mean 'fair'"),
        ('problems = "sextic"\nvary.seed = [1, 2]', "seed cannot vary"),
        ('problems = "sextic"\nmax_size = 30\nvary.max_size = [40]', "both varied and set"),
        ('problems = "sextic"\nsystem = "os:system"', "unknown setting 'system'"),
        (
            f'problems = "sextic"\nvary = {{a = {[*range(101)]}, b = {[*range(101)]}}}',
            "10,000 rows",
        ),
    ],
    ids=lambda text: text[-30:],
)
def test_a_bad_study_is_refused_before_anything_is_written(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(PushError, match=message):
        pushgp.Study.from_toml(tmp_path / "bad.toml").run(tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_several_runs_print_in_the_order_of_their_seeds(tmp_path):
    flags = "--population 200 --generations 4 --runs 6 --seed 1 --json".split()
    runs = [
        pushgp.evolve("even-2-parity", population=200, generations=4, seed=s) for s in range(1, 7)
    ]
    expected = [timeless(run.summary()) for run in runs]
    first = [run.solved for run in runs].index(True)
    assert first < 5
    for extra, count in (([], 6), (["--until-solved", "--out", tmp_path], first + 1)):
        printed = command("pushgp", "evolve", "even-2-parity", *flags, *extra).stdout
        assert list(map(timeless, json_lines(printed))) == expected[:count]
    assert len(pushgp.resume(tmp_path).records) == first + 1
    assert (tmp_path / "best.push").read_text().endswith(f"{runs[first].program}\n")


def test_users_text_stays_text_in_csv():
    text = tables.as_csv([{"problem": '=1+"1",\n2', "change": -0.5}])
    assert list(csv.reader(io.StringIO(text)))[1] == ['\'=1+"1",\n2', "-0.5"]


def test_progress_gives_the_time_left(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_LOG_SECONDS", 0)
    pushgp.Study("sextic", settings=SMALL, runs=3).run(workers=1, progress=True)
    printed = capsys.readouterr()
    assert "3 of 3 runs, 0:00:00 left" in printed.err and not printed.out


def test_a_failing_run_is_named():
    problem = pushgp.Problem(error=lambda program: -1, name="negative")
    with pytest.raises(
        PushError, match=r"negative, seed 7: the error function <lambda>, for .* gave -1"
    ):
        pushgp.Study(problem, settings=SMALL, runs=1, seed=7).run()


def test_a_solution_that_fails_the_test_set_is_no_success():
    cases = [(x, x) for x in range(1, 5)]
    tests = {"same": [(9, 9)], "different": [(9, 1000)]}
    problems = [pushgp.Problem.from_cases(cases, name=n).with_test(t) for n, t in tests.items()]
    settings = SMALL | {"atoms": "in1 INTEGER.DUP"}
    rows = pushgp.Study(problems, settings=settings, runs=2, seed=1).run().table()
    assert [(r["solved_in_training"], r["successes"], r["effort"]) for r in rows] == [
        (2, 2, 150),
        (2, 0, None),
    ]


def test_a_synthesis_study_is_the_same_in_turns_and_when_extended(tmp_path, monkeypatch):
    words = pushgp.Problem.from_cases([("ab", [2, 1]), ("", []), ("xyz", [3])], name="words")
    settings = {
        "population": 20,
        "generations": 3,
        "simplification_steps": 20,
        "method": "lexicase",
    }
    study = pushgp.Study(["fuel-cost", words], settings=settings, runs=1, seed=1)
    expected = study.run()
    assert expected.table()[0]["mutation_size_change"] is not None
    monkeypatch.setattr(tasks, "TASK_SECONDS", 0)
    study.changed(generations=1).run(tmp_path)
    assert fingerprint(pushgp.resume(tmp_path, generations=3)) == fingerprint(expected)
