"""Run exported files in a Python that has only its standard library: `python -I -S isolated.py`.

Standard input is a JSON list of jobs, each a source and its calls. The answers are printed as JSON.
"""

import functools
import importlib.util
import json
import signal
import sys

assert importlib.util.find_spec("push") is None and importlib.util.find_spec("numpy") is None


@functools.lru_cache(maxsize=2000)
def compiled(section):
    """Exact files share most of their definitions, and compiling those is most of the work."""
    return compile(section, "<export>", "exec")


def give_up(*_):
    raise TimeoutError


def answers(source, calls):
    scope = {}
    for section in source.split("\n\n\n"):
        exec(compiled(section), scope)
    for inputs, keywords in calls:
        signal.setitimer(signal.ITIMER_VIRTUAL, 20)
        try:
            yield scope["program"](*inputs, **keywords if scope["program"].__kwdefaults__ else {})
        except Exception as error:
            yield {"error": repr(error)}


signal.signal(signal.SIGVTALRM, give_up)
print(json.dumps([list(answers(*job)) for job in json.load(sys.stdin)]))
