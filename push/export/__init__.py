"""Push programs as ordinary Python."""
