"""From a user's table to a formula, on the means of `pushgp.learn`."""

TABLE_RUN = "cgp/table-run"  # as run folders name it
