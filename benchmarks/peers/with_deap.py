"""Workload C in DEAP, as tuned by hand. It prints individuals a second.

A column of 2,048 cases is one integer, trees are interpreted without `gp.compile`, and copies
are shallow. Its operators keep trees smaller than ours do, which favours it.
"""

import operator
import random
import statistics
import sys
import time
from functools import partial

from deap import base, creator, gp, tools

POPULATION, GENERATIONS, MAX_DEPTH = 2000, 10, 16
SEEDS, REPEATS = range(1, 6), 2
CASES = range(2**11)
ALL = 2 ** len(CASES) - 1

COLUMNS = {f"ARG{bit}": sum((case >> bit & 1) << case for case in CASES) for bit in range(11)}
WANTED = sum((case >> (3 + case % 8) & 1) << case for case in CASES)

primitives = gp.PrimitiveSet("multiplexer", 11)
primitives.addPrimitive(operator.and_, 2)
primitives.addPrimitive(operator.or_, 2)
primitives.addPrimitive(lambda a: a ^ ALL, 1, name="not_")
primitives.addPrimitive(lambda a, b, c: c ^ (a & (b ^ c)), 3, name="if_")
creator.create("Fitness", base.Fitness, weights=(-1.0,))
creator.create("Tree", gp.PrimitiveTree, fitness=creator.Fitness)
new_subtree = partial(gp.genHalfAndHalf, min_=0, max_=4)


def scored(tree):
    stack, functions = [], primitives.context
    for node in reversed(tree):
        if not node.arity:
            stack.append(COLUMNS[node.name])
        elif node.arity == 1:
            stack[-1] = functions[node.name](stack[-1])
        elif node.arity == 2:
            stack.append(functions[node.name](stack.pop(), stack.pop()))
        else:
            stack.append(functions[node.name](stack.pop(), stack.pop(), stack.pop()))
    tree.error = (stack[0] ^ WANTED).bit_count()
    tree.merit = -tree.error
    return tree


def next_generation(population):
    parents, children = tools.selTournament(population, POPULATION, 7, fit_attr="merit"), []
    for pair in zip(parents[::2], parents[1::2], strict=True):
        if (draw := random.random()) >= 0.9:
            children += pair
            continue
        copies = [creator.Tree(parent) for parent in pair]
        if draw < 0.85:
            gp.cxOnePointLeafBiased(*copies, termpb=0.1)
        else:
            for copy in copies:
                gp.mutUniform(copy, new_subtree, primitives)
        for parent, child in zip(pair, copies, strict=True):
            fits = len(child) <= MAX_DEPTH or child.height <= MAX_DEPTH
            children.append(scored(child) if fits else parent)
    return children


def run(seed):
    """Its CPU time, and its mean size."""
    random.seed(seed)
    start = time.process_time()
    grown = (gp.genHalfAndHalf(primitives, 1, 5) for _ in range(POPULATION))
    generations = [[scored(creator.Tree(nodes)) for nodes in grown]]
    while len(generations) < GENERATIONS:
        generations.append(next_generation(generations[-1]))
    seconds = time.process_time() - start
    return seconds, statistics.fmean(len(tree) for trees in generations for tree in trees)


if __name__ == "__main__":
    times, sizes = zip(*(min(map(run, [seed] * REPEATS)) for seed in SEEDS), strict=True)
    print(round(len(SEEDS) * POPULATION * GENERATIONS / sum(times)))
    print(f"mean size {statistics.fmean(sizes):.1f}", file=sys.stderr)
