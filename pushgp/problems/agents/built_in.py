"""The built-in agents. Each is imported when it is asked for, which declares its instructions."""

from pkgutil import resolve_name
from typing import Any

from pushgp.problems.lookup import Catalogue

AGENTS = Catalogue()


@AGENTS.add("santa-fe-ant", "an agent: an ant with 600 moves to eat a trail of 89 pieces of food")
def santa_fe_ant() -> Any:
    return resolve_name("pushgp.problems.agents.ant:PROBLEM")


@AGENTS.add("cart-pole", "an agent: a cart that must balance a pole for 500 time steps")
def cart_pole() -> Any:
    return resolve_name("pushgp.problems.agents.cart_pole:PROBLEM")
