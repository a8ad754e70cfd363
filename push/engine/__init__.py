"""The interpreter runs a program over up to 64 cases at once; see docs/architecture.md."""
