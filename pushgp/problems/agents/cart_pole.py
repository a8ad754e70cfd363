"""Balancing a pole on a cart, with the equations of Barto, Sutton and Anderson (1983)."""

import math
from dataclasses import dataclass

import numpy as np

from pushgp.problems.agents.problem import AgentProblem

GRAVITY = 9.8
POLE_MASS = 0.1
TOTAL_MASS = 1.1
HALF_LENGTH = 0.5  # of the pole
FORCE = 10.0
INTERVAL = 0.02  # seconds
TIME_STEPS = 500
TRACK_END = 2.4
STEEPEST = math.radians(12)


@dataclass
class Cart:
    """The cart and its pole, in metres, radians and seconds."""

    offset: float
    velocity: float
    angle: float
    spin: float
    steps_balanced: int = 0


def new_cart(case: int) -> Cart:
    """Start well off balance, so that a controller has to watch both the pole and the track."""
    widest = np.array([1.0, 0.5, 0.1, 0.5])
    return Cart(*np.random.default_rng(case).uniform(-widest, widest).tolist())


def offset(cart: Cart) -> float:
    """Give the cart's distance to the right of the middle of the track."""
    return cart.offset


def velocity(cart: Cart) -> float:
    """Give the cart's velocity to the right."""
    return cart.velocity


def angle(cart: Cart) -> float:
    """Give the pole's lean to the right."""
    return cart.angle


def spin(cart: Cart) -> float:
    """Give the pole's angular velocity."""
    return cart.spin


def push_cart(cart: Cart, output: float) -> None:
    """Push right if the output is above 0, and otherwise left, for one step of Euler's method."""
    force = FORCE if output > 0 else -FORCE
    sine = math.sin(cart.angle)
    cosine = math.cos(cart.angle)
    pull = (force + POLE_MASS * HALF_LENGTH * cart.spin * cart.spin * sine) / TOTAL_MASS
    inertia = HALF_LENGTH * (4 / 3 - POLE_MASS * cosine * cosine / TOTAL_MASS)
    turning = (GRAVITY * sine - cosine * pull) / inertia
    cart.offset += INTERVAL * cart.velocity
    cart.velocity += INTERVAL * (pull - POLE_MASS * HALF_LENGTH * turning * cosine / TOTAL_MASS)
    cart.angle += INTERVAL * cart.spin
    cart.spin += INTERVAL * turning
    if not has_failed(cart):
        cart.steps_balanced += 1


def has_failed(cart: Cart) -> bool:
    return abs(cart.offset) > TRACK_END or abs(cart.angle) > STEEPEST


def steps_short(cart: Cart) -> int:
    return TIME_STEPS - cart.steps_balanced


PROBLEM = AgentProblem(
    new_cart,
    [offset, velocity, angle, spin],
    steps_short,
    advance=push_cart,
    done=has_failed,
    time_steps=TIME_STEPS,
    cases=20,
    test_cases=100,
    penalty=TIME_STEPS,
    name="cart-pole",
    defaults={"population": 500},
)
