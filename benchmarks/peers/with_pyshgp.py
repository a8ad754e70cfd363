"""pyshgp 0.1.8's rate on workload `a` or `b`. It is slow, so each is cut to a few seconds."""

# ruff: noqa: E402
import collections.abc
import sys
import time

collections.Sequence = collections.abc.Sequence  # pyshgp predates Python 3.10

import numpy as np
from pyshgp.gp.evaluation import DatasetEvaluator
from pyshgp.gp.genome import GeneSpawner
from pyshgp.gp.search import GeneticAlgorithm, SearchConfiguration
from pyshgp.gp.selection import Tournament
from pyshgp.push.atoms import CodeBlock, Input, Literal
from pyshgp.push.config import PushConfig
from pyshgp.push.instruction_set import InstructionSet
from pyshgp.push.interpreter import PushInterpreter
from pyshgp.push.program import Program, ProgramSignature
from pyshgp.push.types import PushInt

CONFIG = PushConfig(step_limit=200, numeric_magnitude_limit=1e12)
TYPES = {"INTEGER": "int", "BOOLEAN": "bool", "EXEC": "exec"}
SIGNS = dict(zip("+-*/%<>=", "add sub mult div mod lt gt eq".split(), strict=True))


def block(tokens, instructions):
    """Push3 code, up to the next closing parenthesis, as pyshgp spells it."""
    atoms = []
    while (token := next(tokens, ")")) != ")":
        kind, _, name = token.partition(".")
        if token == "(":
            atoms.append(block(tokens, instructions))
        elif token == "IN1":
            atoms.append(Input(input_index=0))
        elif kind in TYPES:
            name = SIGNS.get(name, name.lower().replace("*", "_"))
            atoms.append(instructions[f"{TYPES[kind]}_{name}"].meta())
        else:
            atoms.append(Literal(value=int(token), push_type=PushInt))
    return CodeBlock(atoms)


def workload_a(cases=4):
    """Executions a second. Each program on standard input meets a few of the 100 inputs."""
    interpreter = PushInterpreter()
    signature = ProgramSignature(arity=1, output_stacks=["int"], push_config=CONFIG)
    codes = [block(iter(line.split()[1:]), interpreter.instruction_set) for line in sys.stdin]
    programs = [Program(code=code, signature=signature) for code in codes]
    start = time.process_time()
    for index, program in enumerate(programs):
        for case in range(cases):
            interpreter.run(program, [(index + case * 100 // cases) % 100 - 50])
    return len(programs) * cases / (time.process_time() - start)


def workload_b(population=100, generations=10):
    """Individuals a second, in a smaller population. pyshgp has UMAD but no subtree operators."""
    np.random.seed(1)
    x = np.linspace(-1, 1, 20)
    floats = InstructionSet().register_core_by_name("^float_(add|sub|mult|div|dup|swap)$")
    config = SearchConfiguration(
        ProgramSignature(arity=1, output_stacks=["float"], push_config=CONFIG),
        DatasetEvaluator(x[:, None], (x**6 - 2 * x**4 + x**2)[:, None], PushInterpreter(floats)),
        GeneSpawner(1, floats, literals=[1.0], erc_generators=[]),
        selection=Tournament(7),
        population_size=population,
        max_generations=generations,
        error_threshold=-1.0,
        initial_genome_size=(1, 50),
        simplification_steps=0,
        parallelism=False,
    )
    start = time.process_time()
    GeneticAlgorithm(config).run()
    return population * generations / (time.process_time() - start)


print({"a": workload_a, "b": workload_b}[sys.argv[1]]())
