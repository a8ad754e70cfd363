"""The compile cache never serves stale code, and never needs the install folder."""

import shutil

import pytest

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
