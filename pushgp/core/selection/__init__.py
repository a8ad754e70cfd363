"""Choosing parents, and choosing the cases that they are judged on."""
