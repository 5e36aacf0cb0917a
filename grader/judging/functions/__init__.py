"""Calling a student's function: a driver for each language, and judging what comes back."""
