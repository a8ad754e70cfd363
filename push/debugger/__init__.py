"""Showing people what programs do: stepping, traces, explanations and help."""
