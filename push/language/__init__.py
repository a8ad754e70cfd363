"""The Push language as data: programs, values, states and the options of a run."""
