"""The instructor's folder: its settings and its problems."""
