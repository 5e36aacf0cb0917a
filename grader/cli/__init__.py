"""The `grader` command: parse and present."""
