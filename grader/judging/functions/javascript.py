"""Calling a JavaScript function."""

from msgspec import structs

from grader.judging.functions.driver import (
    FOLDER,
    FunctionDriver,
    loader_files,
    runtime_files,
    with_run_words,
    with_runtime,
)
from grader.languages.library import JAVASCRIPT_LOADER
from grader.languages.sources import Source
from grader.problem.functions.signature import FunctionSpec

_DRIVER = "grader_function.js"
_ACCIDENTS = ("TypeError", "ReferenceError", "SyntaxError")
_WITH_NO_CLASS_HERE = (
    "ValueError ZeroDivisionError ArithmeticError IndexError KeyError LookupError RuntimeError"
)


class JavaScriptDriver(FunctionDriver):
    def assemble(self, source: Source, spec: FunctionSpec) -> Source:
        language, driver = source.language, f"{FOLDER}/{_DRIVER}"
        check = (language.run[0], driver, "--check", language.source)
        source = structs.replace(source, language=structs.replace(language, compile=check))
        entry = f"{{program}}/{language.source}"
        source = with_run_words(source, entry, f"{{program}}/{driver}", entry)
        # A student's package.json may make every .js file an ES module.
        package = {f"{FOLDER}/package.json": b'{"type": "commonjs"}'}
        return with_runtime(
            source, runtime_files(_DRIVER) | loader_files(JAVASCRIPT_LOADER) | package
        )

    def is_raised(self, expected: str, classes: list[str]) -> bool:
        if expected in _WITH_NO_CLASS_HERE.split():
            return set(_ACCIDENTS).isdisjoint(classes)
        return expected in ("Exception", *classes)
