"""Using a student's program as a library: its definitions are wanted, and its main part is not.

Function exercises, code tests and unit tests all come here, so that they treat one file alike.
"""

from importlib.resources import files

PYTHON_LOADER, JAVASCRIPT_LOADER = "grader_top_level.py", "grader_script.cjs"


def loader_file(name: str) -> bytes:
    """Return a file that a runner imports in the sandbox, to load the student's."""
    return (files(__package__) / "runtime" / name).read_bytes()
