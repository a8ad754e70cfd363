"""The artificial ant on the Santa Fe trail (Koza 1992), with the usual 600 moves."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pushgp.problems.agents.ant_drawing import path_svg
from pushgp.problems.agents.episode import Episode
from pushgp.problems.agents.problem import AgentProblem

SIDE = 32  # The grid wraps round at its edges.
MOVES = 600  # A turn counts as a move.

# Each # is food, and each dot is a gap in the trail. The ant starts at the top left, facing right.
TRAIL = """\
 ###
   #
   #                    .###..
   #                    #    #
   #                    #    #
   ####.#####       .##..    .
            #       .        #
            #       #        .
            #       #        .
            #       #        #
            .       #        .
            #       .        .
            #       .        #
            #       #        .
            #       #  ...###.
            .   .#...  #
            .   .      .
            #   .      .
            #   #      .#...
            #   #          #
            #   #          .
            #   #          .
            #   .      ...#.
            #   .      #
 ..##..#####.   #
 #              #
 #              #
 #     .#######..
 #     #
 .     #
 .####..
"""


@dataclass
class Ant:
    """The ant's square, the step that it faces, and the food that is left."""

    food: NDArray[np.bool_]  # [y, x], with y counting down from the top
    food_left: int
    x: int = 0
    y: int = 0
    dx: int = 1
    dy: int = 0


def new_ant(case: int) -> Ant:
    food = np.zeros((SIDE, SIDE), bool)
    for y, row in enumerate(TRAIL.splitlines()):
        food[y, : len(row)] = [square == "#" for square in row]
    return Ant(food, int(food.sum()))


def move(ant: Ant) -> None:
    """Step forward, and eat any food on that square."""
    ant.x = (ant.x + ant.dx) % SIDE
    ant.y = (ant.y + ant.dy) % SIDE
    if ant.food[ant.y, ant.x]:
        ant.food[ant.y, ant.x] = False
        ant.food_left -= 1


def left(ant: Ant) -> None:
    """Turn left."""
    ant.dx, ant.dy = ant.dy, -ant.dx


def right(ant: Ant) -> None:
    """Turn right."""
    ant.dx, ant.dy = -ant.dy, ant.dx


def food_ahead(ant: Ant) -> bool:
    """Tell whether the square in front has food."""
    return ant.food[(ant.y + ant.dy) % SIDE, (ant.x + ant.dx) % SIDE]


def has_eaten_all(ant: Ant) -> bool:
    return ant.food_left == 0


def food_left(ant: Ant) -> int:
    return ant.food_left


def draw(episode: Episode) -> str:
    ants = [episode.start, *(call.state for call in episode.trace if call.name == "move")]
    return path_svg(episode.start.food, episode.state.food, [(ant.x, ant.y) for ant in ants])


PROBLEM = AgentProblem(
    new_ant,
    [move, left, right, food_ahead],
    food_left,
    done=has_eaten_all,
    time_steps=MOVES,
    max_actions=MOVES,
    draw=draw,
    name="santa-fe-ant",
)
