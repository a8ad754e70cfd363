"""From a user's table to a program: `Examples` go to a `TableRun`, whose searches give a
`Model`.
"""

TABLE_RUN = "pushgp/table-run"  # as run folders name them
LAYOUT = "pushgp/layout/table"
