"""This package says what each instruction does, and `push.dialects` gives the spellings."""
