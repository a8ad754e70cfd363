"""From a user's table to a program: `Examples` go to a `Learner`, whose searches give a `Model`."""

LEARNER = "pushgp/table-run"  # as run folders name them
LAYOUT = "pushgp/layout/table"
