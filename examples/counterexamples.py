"""Counterexample-driven GP (Krawiec, Bladek and Swan 2017): add the cases that solutions fail."""

import numpy as np

import pushgp

# This stands in for a verifier: it knows the right answer for far more inputs than the run sees.
inputs = np.array([(a, b) for a in range(-20, 21) for b in range(-20, 21)])
specification = pushgp.Problem(inputs, abs(inputs[:, 0] - inputs[:, 1]))
rng = np.random.default_rng(1)


def problem_of(rows):
    return pushgp.Problem(specification.inputs[rows], specification.outputs[rows])


rows = [rng.integers(len(inputs))]
run = pushgp.Run(problem_of(rows), selection="lexicase", dialect="clojush", max_size=20, seed=1)
for generation in run:
    while run.best.error == 0:
        failed = np.flatnonzero(pushgp.score(run.best.program, specification, dialect="clojush"))
        if not len(failed):
            break
        rows.append(rng.choice(failed))
        print(f"Generation {generation.number}: added the inputs {inputs[rows[-1]]}")
        run.update(problem=problem_of(rows))  # The best so far is scored again.

result = run.result()
print(f"Solved: {result.solved}, with {len(rows)} cases of {len(inputs)}")
print(pushgp.simplify(result.program, specification))
