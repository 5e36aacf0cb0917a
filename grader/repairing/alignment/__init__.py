"""Patches that bring a wrong program nearer to the reference, or to an accepted program."""
