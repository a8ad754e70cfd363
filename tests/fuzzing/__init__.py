"""Fuzzers of what reads users' input: `python -m tests.fuzzing TARGET --minutes 10`.

A target is a module here with two functions:

    generate(rng: random.Random) -> bytes    one input, often a sample put through `mutate`
    check(data: bytes) -> None               may raise a PushError; anything else is a fault

What the module does on import is not timed, so that is the place to compile.
"""
