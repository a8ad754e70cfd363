import json
import shlex
import signal
import subprocess

import pytest

import pushgp

from ..processes import ROOT, command, environment

KEYS = "seed solved generation program size train_error test_error individuals seconds".split()


def evolve(*arguments):
    done = command("pushgp", "evolve", "sextic", "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_flags_files_and_keywords_agree(tmp_path):
    config = tmp_path / "settings.toml"
    config.write_bytes(
        b'\xef\xbb\xbfPopulation = 200\r\nmax-size = 30\r\nseed = 1\r\nmutation = "Naive"'
    )
    (from_file,) = evolve("--config", config, "--seed", 5, "--generations", 3)
    (from_flags,) = evolve(
        *"--population 200 --max-size 30 --mutation naive --seed 5 --generations 3".split()
    )
    from_python = pushgp.evolve("sextic", config=config, seed=5, generations=3).summary()
    assert set(KEYS) <= set(from_file)
    for line in (from_file, from_flags, from_python):
        del line["seconds"]
    assert from_file == from_flags == from_python
    assert (from_file["seed"], from_file["individuals"]) == (5, 800)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sextic --populaton 5", "--population"),
        ("sextic --population many", "population must be a whole number"),
        ("sextic --config missing.toml", "cannot read missing.toml"),
        ("mine.toml", "settings go to --config"),
        ("mine.py", "as FILE.py:name"),
    ],
)
def test_bad_input_exits_with_2(arguments, message):
    done = command("pushgp", "evolve", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_the_command_shown_runs_the_solution():
    printed = command(*"pushgp evolve sextic --runs 5 --until-solved --seed 1".split()).stdout
    replay = printed[printed.rindex("push run") :].splitlines()[0].removesuffix("...")
    stacks = json.loads(command(*shlex.split(replay), 3, "--json").stdout)["stacks"]
    assert stacks["integer"][-1] == 3**6 - 2 * 3**4 + 3**2


def test_the_command_shown_imports_your_instructions():
    own = "--import", ROOT / "examples" / "own_instruction.py", "--atoms", "gcd", "--seed", 1
    printed = command("pushgp", "evolve", "sextic", *own, "--generations", 0).stdout
    replay = printed[printed.rindex("push run") :].splitlines()[0].removesuffix("...")
    done = command(*shlex.split(replay), 21, "--input", 6, "--json")
    assert json.loads(done.stdout)["stacks"]["integer"] == [3]


@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_shows_the_best_so_far(workers):
    arguments = "pushgp evolve even-12-parity --json --generations 100000 --no-stop-when-solved"
    with subprocess.Popen(
        [*arguments.split(), "--seed", "1", "--workers", workers],
        env=environment(),
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        next(line for line in process.stderr if line.split()[:1] == ["2"])
        process.send_signal(signal.SIGINT)
        printed, complaints = process.communicate(timeout=60)
    assert process.returncode == 130
    assert json.loads(printed)["generation"] >= 2
    assert "Traceback" not in complaints


def test_your_own_problem_by_name(tmp_path):
    cases = [(x, x * x + 1) for x in range(5)]
    (tmp_path / "mine.py").write_text(f"squares = {cases}")
    flags = "--population", 50, "--generations", 1, "--seed", 1, "--out", "run"
    command("pushgp", "evolve", "mine:squares", *flags, cwd=tmp_path)
    resumed = command(
        "pushgp", "resume", "run", "--import", "mine", "--generations", 3, "--json", cwd=tmp_path
    )
    expected = pushgp.evolve(cases, population=50, generations=3, seed=1).summary()
    assert json.loads(resumed.stdout) | {"seconds": 0} == expected | {"seconds": 0}
