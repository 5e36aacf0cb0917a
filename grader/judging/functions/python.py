"""Calling a Python function."""

from grader.judging.functions.driver import (
    FOLDER,
    FunctionDriver,
    loader_files,
    runtime_files,
    with_run_words,
    with_runtime,
)
from grader.languages.library import PYTHON_LOADER
from grader.languages.sources import Source
from grader.problem.functions.signature import FunctionSpec

_DRIVER = "grader_function.py"


class PythonDriver(FunctionDriver):
    def assemble(self, source: Source, spec: FunctionSpec) -> Source:
        entry = f"{{program}}/{source.language.source}"
        source = with_run_words(source, entry, f"{{program}}/{FOLDER}/{_DRIVER}", entry)
        return with_runtime(source, runtime_files(_DRIVER) | loader_files(PYTHON_LOADER))
