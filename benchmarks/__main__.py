"""python -m benchmarks [NAME]... [--peer NAME=COMMAND]..."""

import argparse
import importlib
import tempfile
from pathlib import Path

from benchmarks.peers import at_hand

# Each is a module here with a `run(peers)`.
BENCHMARKS = [
    "interpreter",
    "language",
    "evolution",
    "operators",
    "synthesis",
    "trees",
    "open_loop",
    "data",
    "regression",
    "export",
    "first_use",
    "agents",
]

parser = argparse.ArgumentParser(description="Time this project, beside the peers at hand.")
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
parser.add_argument(
    "--peer",
    action="append",
    default=[],
    metavar="NAME=COMMAND",
    help="Give a command that prints that peer's rate. For pyshgp or deap, give a Python that has "
    "the library. For `before`, give the folder of another checkout of this project.",
)
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(BENCHMARKS):
    parser.error(f"no such benchmark: {', '.join(unknown)}")
given = dict(peer.partition("=")[::2] for peer in arguments.peer)
with tempfile.TemporaryDirectory() as scratch:
    peers = at_hand(given, Path(scratch))
    for name in arguments.names or BENCHMARKS:
        importlib.import_module(f"benchmarks.{name}").run(peers)
