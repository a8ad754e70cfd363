import math
from random import Random

import cgp
from cgp.trees.functions import BOOLEAN, NUMERIC


def function_in(source):
    namespace = {}
    exec(source, namespace)
    return namespace["program"]


def computed(formula, **values):
    """Evaluate a formula's plain text as Python."""
    return eval(formula, {**vars(math), "sign": lambda x: (x > 0) - (x < 0), **values})


def random_tree(seed, names, depth=4, boolean=False, functions=None):
    rng = Random(seed)
    known = BOOLEAN if boolean else NUMERIC
    chosen = [known[name] for name in functions or known]

    def grown(depth):
        if depth and rng.random() < 0.85:
            function = rng.choice(chosen)
            return [function, *(item for _ in range(function.arity) for item in grown(depth - 1))]
        is_input = boolean or rng.random() < 0.7
        return [rng.choice(names if is_input else [0.5, -1.25, 2.0, 3.0, 0.37])]

    return cgp.Tree.built(grown(depth), names, boolean)
