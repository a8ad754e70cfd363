"""This times `push.run_cases` through public names alone, so it can time any version of Push.

As a script, it reads a JSON list of batches and prints the executions a second of each. It times
the version that `PYTHONPATH` names.
"""

import json
import sys
import time

import push

PATIENCE = 0.15  # A batch is repeated for this many seconds, and at least twice.


def rate(batch):
    """Return the most executions a second of a batch's programs on its cases, on one thread."""
    programs = [push.parse(text, batch["dialect"]) for text in batch["programs"]]

    def seconds():
        start = time.process_time()
        push.run_cases(programs, batch["cases"], batch["output"], workers=1, **batch["options"])
        return time.process_time() - start

    seconds()  # The first call compiles.
    times = []
    while len(times) < 2 or sum(times) < PATIENCE:
        times.append(seconds())
    return len(programs) * len(batch["cases"]) / min(times)


if __name__ == "__main__":
    for each in json.load(sys.stdin):
        print(rate(each))
