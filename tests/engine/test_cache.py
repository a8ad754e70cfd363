"""The compile cache never serves stale code, and never needs the install folder."""

import os
import shutil
import time

import numba
import pytest

from push.native import cache, kernel
from push.native.fingerprints import UNKNOWN

from ..processes import ROOT, python

KERNEL = """
from push.native import kernel
from push.native.cache import compiling
from push.planted import helper

def make(function):
    return kernel(lambda x: function(x) + 1)
"""
HELPER = """
from push.native import inline
STEP = {step}

@inline
def helper(x):
    return x {sign} STEP
"""
CALL = "from push.caller import *; print(make(helper)(10))"
OVERRUN = """
import numpy as np
from push.native import kernel, pointer
print(kernel(lambda words: pointer(words)[4])(np.arange(8)[:4]))
"""


@pytest.fixture
def install(tmp_path):
    """Run Python on a copy of the packages, with an empty cache. Gives (output, compiled)."""
    for package in ("grammar", "push"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__py*"))
    (tmp_path / "push/caller.py").write_text(KERNEL)
    (tmp_path / "push/planted.py").write_text(HELPER.format(step=2, sign="+"))

    def run(source, **variables):
        home = {"XDG_CACHE_HOME": str(tmp_path / "user"), "NUMBA_CACHE_DIR": ""}
        done = python(source, cwd=tmp_path, PYTHONDONTWRITEBYTECODE="1", **home | variables)
        return done.stdout.strip() or done.stderr, "Compiling" in done.stderr

    return run


def test_editing_a_helper_or_its_constant_compiles_again(install, tmp_path):
    assert install(CALL) == ("13", True)
    assert install(CALL) == ("13", False)
    (tmp_path / "push/planted.py").write_text(HELPER.format(step=2, sign="*"))
    assert install(CALL) == ("21", True)
    (tmp_path / "push/planted.py").write_text(HELPER.format(step=3, sign="*"))
    assert install(CALL) == ("31", True)


@pytest.mark.parametrize("damage", ["cut short", "zeroed in the middle"])
def test_a_damaged_cache_heals(install, tmp_path, damage):
    install(CALL)
    (path,) = tmp_path.rglob("*.kernel")
    whole = path.read_bytes()
    middle = len(whole) // 2
    zeroed = whole[: middle - 256] + bytes(512) + whole[middle + 256 :]
    path.write_bytes(whole[:20] if damage == "cut short" else zeroed)
    assert install(CALL) == ("13", True)
    assert install(CALL) == ("13", False)


def test_an_install_folder_that_cannot_be_written(install, tmp_path):
    (tmp_path / "push/native/__pycache__").touch()  # unlike permissions, this stops root too
    assert install(CALL) == ("13", True)
    assert install(CALL) == ("13", False)


def test_bounds_checks_are_not_skipped_by_a_warm_cache(install):
    assert install(OVERRUN, NUMBA_BOUNDSCHECK="0")[0] == "4"
    assert "IndexError" in install(OVERRUN, NUMBA_BOUNDSCHECK="1")[0]


FINGERPRINTS = """
import importlib, pkgutil
import cgp, push, pushgp
from push.dialects import CLOJUSH
from push.engine import entries
from push.native.fingerprints import fingerprint
from push.dialects.vocabulary import WORDS

for word in WORDS.values():
    for own, instruction in word.variants.items():
        print(word.spelling, fingerprint(entries._entry(instruction, own)))
for package in (push, pushgp, cgp):
    for found in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        for name, value in vars(importlib.import_module(found.name)).items():
            if "nogil" in getattr(value, "targetoptions", ()):
                print(found.name, name, fingerprint(value))
"""


def test_every_kernel_has_one_fingerprint_in_all_processes():
    one, other = (python(FINGERPRINTS, PYTHONHASHSEED=seed).stdout.splitlines() for seed in "12")
    assert len(one) > 700
    assert set(one) - set(other) == set()
    assert not [line for line in one if UNKNOWN in line]


RUNS = """
import cgp, push, pushgp
from push.native.cache import compiling
from pushgp.cli.app import app

tiny = {"population": 30, "generations": 2, "seed": 1, "stop_when_solved": False}
pushgp.evolve("sextic", atoms="+ * dup in1", **tiny)
cgp.evolve("6-multiplexer", **tiny)
flags = ["--seed", "1", "--population", "30", "--generations", "2"]
atoms = ["--atoms", "in1 in2 string_concat string_take 1"]
app(["evolve", "examples/badges.csv", *flags, *atoms], standalone_mode=False)
print("compiled", compiling.count)
"""


def test_a_second_process_compiles_nothing():
    first, second = (python(RUNS, cwd=ROOT, PYTHONHASHSEED=seed) for seed in "12")
    assert (first.returncode, second.returncode) == (0, 0), first.stderr
    assert second.stdout.splitlines()[-1] == "compiled 0"


USERS_SETTINGS = """
import numba, numpy as np
from numba.extending import overload

SCALE = {scale}
TABLE = np.array([0] * 2000 + [{item}] + [0] * 2000)

@numba.njit
def helper(x):
    return x + {added}

def taught(x):
    raise NotImplementedError

@overload(taught)
def _(x):
    return lambda x: x + {taught}
"""
USERS_INSTRUCTION = """
import sys, push, settings
from push.native.cache import compiling

def declare(offset):
    @push.instruction
    def mine(x: push.Integer) -> push.Integer:
        x = x * settings.SCALE + settings.TABLE[2000] + offset
        return settings.taught(settings.helper(x))

declare({offset})
print(push.run("(10 mine)").stacks["integer"][-1], compiling.count > 0)
"""


def test_a_users_instruction_is_cached_until_anything_that_it_reaches_changes(tmp_path):
    values = {"scale": 1, "item": 0, "added": 0, "taught": 0, "offset": 0}

    def run():
        (tmp_path / "settings.py").write_text(USERS_SETTINGS.format(**values))
        source = USERS_INSTRUCTION.format(**values)
        done = python(source, cwd=tmp_path, PYTHONDONTWRITEBYTECODE="1")
        assert "Warning" not in done.stderr
        return done.stdout.split() or done.stderr

    assert run()[0] == "10"
    assert run() == ["10", "False"]
    for name, expected in zip(values, ("20", "22", "24", "26", "28"), strict=True):
        values[name] = 2
        assert run()[0] == expected, name


def test_a_global_that_changes_after_numba_has_frozen_it_does_not_spoil_the_cache(tmp_path):
    source = """
import numba, push
STEP = {first}
helper = numba.njit(lambda x: x + STEP)
{call}
STEP = 2

@push.instruction
def mine(x: push.Integer) -> push.Integer:
    return helper(x)

print(push.run("(10 mine)").stacks["integer"][-1])
"""
    assert python(source.format(first=1, call="helper(0)")).stdout.split() == ["11"]
    assert python(source.format(first=2, call="")).stdout.split() == ["12"]


def test_error_functions_and_functions_of_trees_are_cached():
    source = """
import cgp, pushgp
from push.native.cache import compiling

def cube(a): return a * a * a
def gap(answer, wanted): return abs(answer - wanted)

tiny = {"population": 10, "generations": 1, "seed": 1}
rows, outputs = [[1.0], [2.0]], [3.0, 5.5]
cgp.evolve(cgp.Problem(rows, outputs, functions=["add", cube], error=gap), **tiny)
pushgp.evolve(pushgp.Problem(rows, outputs, error=gap), atoms="in1", **tiny)
print(compiling.count)
"""
    assert python(source).returncode == 0
    assert python(source).stdout.split() == ["0"]


def test_eviction_takes_the_unused_and_then_the_least_recently_used(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folders", lambda: [tmp_path])
    monkeypatch.setattr(cache, "writable_folder", lambda: tmp_path)
    days = {"a.kernel": 1, "b.unit": 2, "c.kernel": 3, "read.kernel": 200, "d.kernel": 91}
    for name, age in (days | {"other.pyc": 500}).items():
        cache.write(name, bytes(968))  # With its checksum, each has 1,000 bytes.
        os.utime(tmp_path / name, (time.time() - age * 86400,) * 2)
    assert cache.read("read.kernel") == bytes(968)
    cache.evict(tmp_path)
    kept = {"a.kernel", "b.unit", "read.kernel", "other.pyc"}
    assert set(os.listdir(tmp_path)) == kept | {"c.kernel"}
    monkeypatch.setattr(cache, "MOST_BYTES", 3000)
    cache.evict(tmp_path)
    assert set(os.listdir(tmp_path)) == kept


def test_a_kernel_that_two_threads_first_call_at_once_is_not_looked_up_again(monkeypatch):
    double = kernel(lambda value: 2 * value)
    for _ in range(2):  # Each thread finds no code for the types, and asks for it.
        double.compile((numba.int64,))
    monkeypatch.setattr(double, "entry_point", lambda _: pytest.fail("it was looked up again"))
    assert double(4) == 8
