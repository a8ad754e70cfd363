"""Running a program on inputs that are not known, which leaves the code that needs them."""
