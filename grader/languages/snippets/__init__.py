"""Running a teacher's snippet after a student's code, in its namespace (docs/code-tests.md)."""
