"""The interpreter runs a program on up to 64 cases at once. See docs/internals/architecture.md."""
