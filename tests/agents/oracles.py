"""A plain ant and a plain cart-pole, which share no code with the product's."""

import math

# The Santa Fe trail, as the columns that have food in each row.
FOOD = {
    0: [1, 2, 3],
    1: [3],
    2: [3, 25, 26, 27],
    3: [3, 24, 29],
    4: [3, 24, 29],
    5: [3, 4, 5, 6, 8, 9, 10, 11, 12, 21, 22],
    6: [12, 29],
    7: [12, 20],
    8: [12, 20],
    9: [12, 20, 29],
    10: [20],
    11: [12],
    12: [12, 29],
    13: [12, 20],
    14: [12, 20, 26, 27, 28],
    15: [17, 23],
    17: [12],
    18: [12, 16, 24],
    19: [12, 16, 27],
    20: [12, 16],
    21: [12, 16],
    22: [12, 26],
    23: [12, 23],
    24: [3, 4, 7, 8, 9, 10, 11, 16],
    25: [1, 16],
    26: [1, 16],
    27: [1, 8, 9, 10, 11, 12, 13, 14],
    28: [1, 7],
    29: [7],
    30: [2, 3, 4, 5],
}


class Ant:
    """Its square and its heading are complex numbers."""

    def __init__(self):
        self.food = {complex(x, y) for y, columns in FOOD.items() for x in columns}
        self.at, self.heading, self.moves = 0j, 1 + 0j, 0

    def ahead(self):
        square = self.at + self.heading
        return complex(square.real % 32, square.imag % 32)

    def act(self, action):
        if self.moves < 600 and self.food:
            self.moves += 1
            if action == "move":
                self.at = self.ahead()
                self.food.discard(self.at)
            else:
                self.heading *= 1j if action == "right" else -1j

    def run_tree(self, tree):
        if isinstance(tree, str):
            self.act(tree)
        elif tree[0] == "if_food_ahead":
            self.run_tree(tree[1] if self.ahead() in self.food else tree[2])
        else:
            for child in tree[1:]:
                self.run_tree(child)

    def run_push(self, program):
        pending = [program]
        while pending:
            item = pending.pop()
            if isinstance(item, list):
                pending += reversed(item)
            elif item != "if_food_ahead":
                self.act(item)
            elif len(pending) >= 2:
                del pending[-2 if self.ahead() in self.food else -1]


def ant_after(run, program):
    ant = Ant()
    for _ in range(600):
        if ant.moves < 600:
            run(ant, program)
    return ant


def steps_balanced(policy, x, v, theta, omega):
    """The equations as Barto, Sutton and Anderson print them, without friction."""
    g, cart, pole, length = 9.8, 1.0, 0.1, 0.5
    for step in range(500):
        force = 10 if policy(x, v, theta, omega) > 0 else -10
        sin, cos = math.sin(theta), math.cos(theta)
        alpha = (g * sin + cos * (-force - pole * length * omega**2 * sin) / (cart + pole)) / (
            length * (4 / 3 - pole * cos**2 / (cart + pole))
        )
        a = (force + pole * length * (omega**2 * sin - alpha * cos)) / (cart + pole)
        x, v, theta, omega = x + v / 50, v + a / 50, theta + omega / 50, omega + alpha / 50
        if abs(x) > 2.4 or abs(math.degrees(theta)) > 12:
            return step
    return 500
