"""This package reads constraints, turns them into mutation sets, and writes those as files."""
