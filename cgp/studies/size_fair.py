"""The follow-up that Crawford-Marks and Spector ask for: their study again, on ordinary trees."""

import dataclasses

from cgp.studies.standard import BEST_HITS
from cgp.studies.study import Study
from pushgp.studies import standard

LAYOUT = dataclasses.replace(
    standard.LAYOUT,
    columns=(*standard.LAYOUT.columns, dataclasses.replace(BEST_HITS, group="details")),
    notes=(
        "Naive, node-selection and fair are the PushGP paper's operators; size-fair crossover and "
        "50-150 mutation are Langdon's. Unless changed, the rest is that paper's too: a population "
        "of 5,000, 50 generations, 45% crossover, 45% mutation and a ceiling of 50 nodes.",
    ),
    advice=None,
)

STUDY = Study(
    # The paper has even-5-parity, which and/or/nand/nor trees of 50 nodes are too small to find.
    ["sextic", "even-4-parity", "6-multiplexer"],
    vary={
        "crossover": ["naive", "node-selection", "fair", "size-fair"],
        "mutation": ["naive", "node-selection", "fair", "50-150"],
    },
    settings={
        "population": 5000,
        "crossover_rate": 0.45,
        "mutation_rate": 0.45,
        "max_size": 50,
        "max_depth": 50,
        "initial_depth": (1, 4),
    },
    runs=100,
    name="size-fair",
    layout="cgp/layout/size-fair",
)
