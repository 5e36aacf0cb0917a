"""Quicker ways to build and start programs. Each falls back on the plain way, and GRADER_PLAIN
turns them all off."""
