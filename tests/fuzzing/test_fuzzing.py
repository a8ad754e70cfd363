import pytest

from tests.fuzzing.driver import TARGETS, fuzz


@pytest.mark.parametrize("target", TARGETS)
def test_a_short_run_finds_no_fault(target):
    # With a cold cache, one input may have much to compile.
    report = fuzz(f"tests.fuzzing.{target}", seconds=1.5, seconds_each=300)
    assert report.tried
    assert not report.faults, str(report)


PLANTED = """
import os, signal
from grammar import PushError

def generate(rng):
    return rng.choice([b"good", b"a bad one", b"fatal"])

def check(data):
    if data == b"a bad one":
        raise PushError("refused")
    if data == b"fatal":
        {}
"""


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "crash"),
        ("sum(range(10**11))", "hang"),
        ("kept = b'x' * 300_000_000; signal.pause()", "memory"),
    ],
)
def test_a_planted_fault_is_caught_and_its_input_kept(fault, told, tmp_path, monkeypatch):
    (tmp_path / "planted_target.py").write_text(PLANTED.format(fault))
    monkeypatch.syspath_prepend(tmp_path)
    report = fuzz("planted_target", 0.2, megabytes=200, seconds_each=0.3 if told == "hang" else 10)
    [(what, path)] = report.faults
    assert told in what
    assert path.read_bytes() == b"fatal"
    path.unlink()
