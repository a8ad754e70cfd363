"""The study of Crawford-Marks and Spector (GECCO 2002), and the three tables that they printed."""

import dataclasses

from pushgp.studies import standard
from pushgp.studies.study import Study

_NAIVE = "naive"
_NODE = "node-selection"
_FAIR = "fair"
_KEYS = "crossover mutation successes solution_size replications_25 replications_49 effort".split()
_TABLES = {
    "sextic": (
        (_FAIR, _NODE, 93, 31.29, 363.00, 715.71, 450_000),
        (_FAIR, _NAIVE, 85, 32.66, 965.76, 1456.47, 480_000),
        (_NODE, _FAIR, 87, 39.29, 725.46, 948.71, 495_000),
        (_NAIVE, _NODE, 88, 37.10, 941.20, 1216.17, 540_000),
        (_FAIR, _FAIR, 88, 21.77, 10.19, 64.85, 540_000),
        (_NAIVE, _FAIR, 87, 33.63, 362.70, 587.21, 585_000),
        (_NAIVE, _NAIVE, 71, 38.17, 1519.24, 1920.52, 800_000),
        (_NODE, _NODE, 76, 40.58, 1328.78, 1576.00, 820_000),
        (_NODE, _NAIVE, 61, 42.36, 2024.82, 2280.97, 960_000),
    ),
    "even-5-parity": (
        (_FAIR, _NAIVE, 100, 34.85, 318.50, None, 240_000),
        (_NAIVE, _NAIVE, 98, 36.62, 1201.22, 850.00, 250_000),
        (_FAIR, _NODE, 99, 29.32, 29.69, 281.00, 270_000),
        (_NAIVE, _NODE, 99, 36.06, 413.65, 386.00, 280_000),
        (_NODE, _NAIVE, 100, 41.58, 1659.48, None, 290_000),
        (_NAIVE, _FAIR, 96, 29.56, 214.06, 258.60, 310_000),
        (_NODE, _FAIR, 96, 31.75, 342.15, 793.50, 320_000),
        (_FAIR, _FAIR, 97, 20.99, 8.23, 0.00, 330_000),
        (_NODE, _NODE, 98, 37.89, 657.51, 1016.00, 350_000),
    ),
    "6-multiplexer": (
        (_FAIR, _FAIR, 30, 19.80, 0.46, 28.56, 1_870_000),
        (_FAIR, _NODE, 36, 27.58, 71.41, 428.67, 1_885_000),
        (_NAIVE, _FAIR, 32, 27.53, 127.00, 410.82, 2_080_000),
        (_NAIVE, _NODE, 26, 30.96, 389.41, 749.47, 2_520_000),
        (_FAIR, _NAIVE, 26, 32.27, 623.75, 1388.20, 2_635_000),
        (_NODE, _NAIVE, 23, 37.57, 1375.40, 1725.29, 2_835_000),
        (_NODE, _FAIR, 26, 27.96, 325.13, 673.92, 3_120_000),
        (_NAIVE, _NAIVE, 26, 37.92, 972.08, 1519.34, 3_200_000),
        (_NODE, _NODE, 18, 31.11, 697.06, 1014.76, 4_320_000),
    ),
}

LAYOUT = dataclasses.replace(
    standard.LAYOUT,
    published=[
        {"problem": problem, "runs": 100, **dict(zip(_KEYS, row, strict=True))}
        for problem, rows in _TABLES.items()
        for row in rows
    ],
    notes=(
        "In brackets: Crawford-Marks and Spector, GECCO 2002, Tables 1 to 3, from 100 runs a row "
        "with a population of 5,000, 50 generations and a ceiling of 50 points.",
    ),
)

STUDY = Study(
    name="size-fair",
    problems=list(_TABLES),
    vary={"crossover": [_FAIR, _NODE, _NAIVE], "mutation": [_FAIR, _NODE, _NAIVE]},
    settings={"method": "size-fair"},
    runs=100,
    layout="pushgp/layout/size-fair",
)
