"""Running Push programs on a problem's cases, and turning their answers into errors."""
