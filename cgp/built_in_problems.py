"""The built-in problems. To add one, write a function here that gives the fields of a `Problem`."""

from typing import Any

import numpy as np

from cgp.constraints.rules import Constraints
from pushgp.problems.agents.built_in import AGENTS
from pushgp.problems.built_in import address_bits, truth_table
from pushgp.problems.lookup import Catalogue

Fields = dict[str, Any]

PROBLEMS = Catalogue()


@PROBLEMS.add("N-multiplexer", "the data bit that an address picks; N is 3, 6, 11 or 20")
def multiplexer(bits: int) -> Fields:
    """a0 is the lowest bit of the address."""
    width, inputs = address_bits(bits), truth_table(bits)
    address = inputs[:, :width] @ (1 << np.arange(width))
    names = [f"a{i}" for i in range(width)] + [f"d{i}" for i in range(bits - width)]
    outputs = inputs[np.arange(len(inputs)), width + address]
    return {"inputs": inputs, "outputs": outputs, "names": names}


@PROBLEMS.add("even-N-parity", "whether an even number of N Booleans are true; N is 1 to 20")
def parity(bits: int) -> Fields:
    inputs, names = truth_table(bits), [f"d{i}" for i in range(bits)]
    even = inputs.sum(axis=1) % 2 == 0
    return {"inputs": inputs, "outputs": even, "names": names, "functions": "and or nand nor"}


@PROBLEMS.add("sextic", "x^6 - 2x^4 + x^2 at 20 points from -1 to 1")
def sextic() -> Fields:
    x = np.linspace(-1, 1, 20)
    return {"inputs": x, "outputs": x**6 - 2 * x**4 + x**2, "names": "x"}


@PROBLEMS.add("kinematics", "s + v t + a t^2 / 2, with physical dimensions as types")
def kinematics() -> Fields:
    """The types are physical dimensions, so every tree has the units of a length."""
    start, speed, acceleration, time = np.mgrid[1:8:3, 0.5:6:2, 1.5:9:3, 1:6].reshape(4, -1)
    dimensions = "number", "time", "length", "speed", "acceleration"
    products = [("speed", "time", "length"), ("acceleration", "time", "speed")]
    products += [(kind, "number", kind) for kind in dimensions]
    products = list(dict.fromkeys(products + [(b, a, product) for a, b, product in products]))
    types = {
        "add sub": [f"{kind} {kind} -> {kind}" for kind in dimensions],
        "mul": [f"{a} {b} -> {product}" for a, b, product in products],
        "div": [f"{product} {a} -> {b}" for a, b, product in products],
        **{"s": "length", "v": "speed", "a": "acceleration", "t": "time", "const": "number"},
    }
    return {
        "inputs": np.stack([start, speed, acceleration, time], axis=1),
        "outputs": start + speed * time + acceleration * time**2 / 2,
        "names": "s v a t",
        "constants": (1, 5),
        "constraints": Constraints(types=types, root_type="length"),
    }


DESCRIPTIONS = PROBLEMS.descriptions | AGENTS.descriptions
