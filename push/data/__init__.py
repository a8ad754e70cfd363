"""Push's data: as Python values, as text and as words, and its ways into and out of a run."""
