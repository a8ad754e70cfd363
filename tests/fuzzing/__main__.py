import argparse
import importlib
import sys
from pathlib import Path

from tests.fuzzing.driver import MEGABYTES, SECONDS_EACH, TARGETS, fuzz

parser = argparse.ArgumentParser(prog="python -m tests.fuzzing", description="Fuzz one reader.")
parser.add_argument("target", choices=TARGETS)
parser.add_argument("--minutes", type=float, default=1, help="of CPU time")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--megabytes", type=int, default=MEGABYTES, help="the cap on resident memory")
parser.add_argument("--seconds-each", type=float, default=SECONDS_EACH, help="CPU for one input")
parser.add_argument("--replay", type=Path, metavar="FILE", help="check a saved input instead")
given = parser.parse_args()
module = f"tests.fuzzing.{given.target}"
if given.replay:
    importlib.import_module(module).check(given.replay.read_bytes())
else:
    report = fuzz(module, 60 * given.minutes, given.seed, given.megabytes, given.seconds_each)
    print(report)
    sys.exit(bool(report.faults))
