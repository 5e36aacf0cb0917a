"""Calling a Java method."""

from msgspec import structs

from grader.judging.functions.driver import (
    FunctionDriver,
    runtime_files,
    with_run_words,
    with_runtime,
)
from grader.languages.library.java import compilable
from grader.languages.sources import Source
from grader.problem.functions.signature import FunctionSpec

_EXCEPTIONS = {
    "ValueError": "IllegalArgumentException",
    "TypeError": "IllegalArgumentException ClassCastException",
    "ZeroDivisionError": "ArithmeticException",
    "ArithmeticError": "ArithmeticException",
    "IndexError": "IndexOutOfBoundsException",
    "KeyError": "NoSuchElementException",
    "LookupError": "IndexOutOfBoundsException NoSuchElementException",
    "RuntimeError": "RuntimeException",
}


class JavaDriver(FunctionDriver):
    exceptions = _EXCEPTIONS

    def assemble(self, source: Source, spec: FunctionSpec) -> Source:
        ours = runtime_files("GraderFunction.java")
        source = with_run_words(source, "{main_class}", "grader_function.GraderFunction", "{class}")
        source = structs.replace(source, text=compilable(source.text), units=(*source.units, *ours))
        return with_runtime(source, ours)
