"""Declare a matrix type, and evolve a program that computes `A @ B.T + A`."""

from dataclasses import dataclass

import numpy as np

import push
import pushgp


@push.datatype
@dataclass
class Matrix:
    values: np.ndarray


@push.instruction
def matrix_add(a: Matrix, b: Matrix) -> Matrix:
    return Matrix(a.values + b.values)


@push.instruction
def matrix_mult(a: Matrix, b: Matrix) -> Matrix:
    return Matrix(a.values @ b.values)


@push.instruction
def matrix_transpose(a: Matrix) -> Matrix:
    return Matrix(a.values.T)


def wrong_entries(answer: Matrix, wanted: Matrix) -> int:
    return np.count_nonzero(answer.values != wanted.values)


def evolve(workers: int) -> pushgp.Result:
    pairs = np.random.default_rng(0).integers(-3, 4, (4, 2, 3, 3))
    inputs = [[Matrix(a), Matrix(b)] for a, b in pairs]
    problem = pushgp.Problem(inputs, [Matrix(a @ b.T + a) for a, b in pairs], wrong_entries)
    atoms = ["in1", "in2", "matrix_dup", "matrix_swap", matrix_add, matrix_mult, matrix_transpose]
    settings = {"population": 300, "initial_size": 10, "max_size": 20}
    return pushgp.evolve(problem, atoms=atoms, workers=workers, seed=1, **settings)


if __name__ == "__main__":
    result = evolve(workers=2)
    print(f"solved: {result.solved}, in generation {result.generation}\n{result.program}")
    push.save("product.push", result.program, result.options)
    print(push.load("product.push").run([Matrix(np.eye(2))] * 2).stacks["matrix"][-1])
