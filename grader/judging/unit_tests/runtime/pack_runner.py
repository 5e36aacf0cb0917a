"""Runs in the sandbox: compiles runner/ and library/ into a zip that this Python can run.

The library comes from grader's own Python. If it does not work on this one, it is left out, and
this one must have the framework itself.
"""

import pathlib
import py_compile
import subprocess
import sys
import zipfile

ARCHIVE, FRAMEWORK = sys.argv[1:]


def pack(*folders):
    check = f"import sys; sys.path[:0] = {folders!r}; import grader_{FRAMEWORK}"
    if subprocess.call([sys.executable, "-I", "-B", "-c", check]):
        return False
    with zipfile.ZipFile(ARCHIVE, "w") as archive:
        for folder in folders:
            for path in sorted(pathlib.Path(folder).rglob("*.py")):
                if compiled := py_compile.compile(str(path), "compiled", quiet=2):
                    archive.write(compiled, f"{path.relative_to(folder)}c")
    return True


sys.exit(0 if pack("runner", "library") or pack("runner") else 1)
