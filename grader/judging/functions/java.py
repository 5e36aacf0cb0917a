"""Calling a Java method."""

import re

from msgspec import structs

from grader.judging.functions.driver import (
    FunctionDriver,
    runtime_files,
    with_run_words,
    with_runtime,
)
from grader.languages.jvm import DEFAULT_CLASS, code_only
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
        source = structs.replace(
            source, text=_in_a_class(source.text), units=(*source.units, *ours)
        )
        return with_runtime(source, ours)


def _in_a_class(text: str) -> str:
    """Put a class around methods that have none."""
    code = code_only(text)
    head, brace, _ = code.partition("{")
    if not brace or re.search(r"\b(?:class|interface|enum|record)\b", head):
        return text
    imports = re.finditer(r"\b(?:import|package)\b[^;]{0,300};", head)
    start = max((found.end() for found in imports), default=0)
    return f"{text[:start]} class {DEFAULT_CLASS} {{ {text[start:]}\n}}\n"
