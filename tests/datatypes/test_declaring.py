"""A declared type stays for the life of its process, so its tests run in a process of their own."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def python(*arguments, cwd=ROOT):
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_declared_types():
    status, output = python("-m", "pytest", "-q", "tests/datatypes/declared.py")
    assert status == 0, output


_SAME_RUN = """
import {0}, push
one, two = {0}.evolve(workers=1), {0}.evolve(workers=2)
assert one.solved
assert (one.program, one.generation) == (two.program, two.generation)
assert push.load("{1}").program == one.program
"""


@pytest.mark.parametrize(
    ("module", "file", "answer"),
    [
        ("points", "reflect.push", "Point(x=5.0, y=4.0)"),
        ("matrices", "product.push", "Matrix(values=array([[2., 0.],"),
    ],
)
def test_examples(module, file, answer, tmp_path):
    source = ROOT / "examples" / f"{module}.py"
    assert len(source.read_text().splitlines()) <= 50
    shutil.copy(source, tmp_path)
    status, output = python(source.name, cwd=tmp_path)
    assert status == 0, output
    assert answer in output
    status, output = python("-c", _SAME_RUN.format(module, file), cwd=tmp_path)
    assert status == 0, output
    status, output = python("-m", "push", "run", file, cwd=tmp_path)
    assert status != 0
    assert f"--import {module}" in output


_STUDY = """
from points import *

def a_factor(rng):
    return float(rng.integers(-2, 3))

inputs = [Point(n, 1.0) for n in range(5)]
problem = pushgp.Problem(inputs, [Point(-2 * p.x, -2.0) for p in inputs])

if __name__ == "__main__":
    settings = {"atoms": ["in1", point_scale, a_factor], "population": 50, "generations": 3}
    pushgp.Study([problem], settings=settings, runs=2, seed=1).run(workers=2, out="runs")
"""


def test_a_run_folder_holds_users_values_and_names_their_module(tmp_path):
    shutil.copy(ROOT / "examples" / "points.py", tmp_path)
    (tmp_path / "mine.py").write_text(_STUDY)
    status, output = python("mine.py", cwd=tmp_path)
    assert status == 0, output
    status, output = python("-m", "pushgp", "resume", "runs", cwd=tmp_path)
    assert status != 0
    assert "--import" in output
    status, output = python("-m", "pushgp", "resume", "runs", "--import", "mine", cwd=tmp_path)
    assert status == 0, output
