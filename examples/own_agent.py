"""Evolve a rover that drives to its beacon and parks there, both in Push and as a tree."""

from dataclasses import dataclass

import cgp
import pushgp


@dataclass
class Rover:
    distance: float  # to the beacon, which may be behind it
    speed: float = 0.0


def new_rover(case: int) -> Rover:
    return Rover(distance=3.0 * case - 10)


def distance(rover: Rover) -> float:
    return rover.distance


def speed(rover: Rover) -> float:
    return rover.speed


def drive(rover: Rover, throttle: float) -> None:
    rover.speed += 0.2 * min(max(throttle, -1.0), 1.0)
    rover.distance -= 0.2 * rover.speed


def miss(rover: Rover) -> float:
    return max(abs(rover.distance) + abs(rover.speed) - 0.05, 0.0)


PARKING = pushgp.AgentProblem(
    new_rover, [distance, speed], miss, advance=drive, time_steps=60, cases=8, name="parking"
)

if __name__ == "__main__":
    for system in (pushgp, cgp):
        result = system.evolve(PARKING, population=500, seed=1)
        print(f"solved: {result.solved}, in generation {result.generation}\n{result.program}")
        print(system.replay(result, PARKING, case=0).state)
