"""Declare a point type, and evolve a program that reflects one point in another.

python examples/points.py
push run reflect.push --import examples/points.py --input 'point<1,2>' --input 'point<3,3>'
"""

from typing import NamedTuple

import numpy as np

import push
import pushgp


@push.datatype
class Point(NamedTuple):
    x: float
    y: float


@push.instruction
def point_add(a: Point, b: Point) -> Point:
    return Point(a.x + b.x, a.y + b.y)


@push.instruction
def point_scale(p: Point, factor: float) -> Point:
    return Point(p.x * factor, p.y * factor)


def evolve(workers: int) -> pushgp.Result:
    numbers = np.random.default_rng(0).integers(-20, 20, (40, 4)).astype(float).tolist()
    inputs = [[Point(a, b), Point(c, d)] for a, b, c, d in numbers]
    outputs = [Point(2 * mirror.x - p.x, 2 * mirror.y - p.y) for p, mirror in inputs]
    atoms = ["in1", "in2", "point_dup", "point_swap", point_add, point_scale, "-1.0", "0.5"]
    problem = pushgp.Problem(inputs, outputs)
    return pushgp.evolve(problem, atoms=atoms, population=300, workers=workers, seed=1)


if __name__ == "__main__":
    result = evolve(workers=2)
    print(f"solved: {result.solved}, in generation {result.generation}\n{result.program}")
    push.save("reflect.push", result.program, result.options)
    print(push.load("reflect.push").run([Point(1, 2), Point(3, 3)]).stacks["point"][-1])
