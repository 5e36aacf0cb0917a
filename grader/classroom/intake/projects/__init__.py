"""Finds which of a student's files make one program."""
