"""Statements and editorials: a front end makes a `Sheet`, and `html` or `pdf` writes it."""
