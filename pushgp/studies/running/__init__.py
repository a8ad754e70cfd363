"""Carrying out runs: one in this process, or many on threads or a cluster."""
