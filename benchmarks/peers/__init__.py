"""Finding the peers that are at hand. Each `with_NAME.py` here drives the Python library NAME."""

import importlib.util
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.timing import SHARED, Peers


def at_hand(given: Peers, scratch: Path) -> Peers:
    """The given peers' commands, and those that can be made here.

    For a library, what is given is a Python that has it. Otherwise this one may.
    """
    peers = dict(given)
    for driver in Path(__file__).parent.glob("with_*.py"):
        name = driver.stem.removeprefix("with_")
        if name in given or importlib.util.find_spec(name):
            python = given.get(name, shlex.quote(sys.executable))
            peers[name] = f"{python} {shlex.quote(str(driver))}"
    source = SHARED / "baseline/scalar_push3.cpp"
    if "scalar" not in given and source.exists() and shutil.which("g++"):
        subprocess.run(["g++", "-O2", source, "-o", scratch / "scalar"], check=True)
        peers["scalar"] = shlex.quote(str(scratch / "scalar"))
    return peers
