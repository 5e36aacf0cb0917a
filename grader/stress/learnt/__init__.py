"""New inputs in the shape of a problem's tests, for a problem that has no generator."""
