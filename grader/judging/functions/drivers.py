"""The driver of each language that has a dialect in problem/functions/dialects/."""

from pathlib import Path

from grader.judging.functions.c_family import CFamilyDriver
from grader.judging.functions.driver import FunctionDriver
from grader.judging.functions.java import JavaDriver
from grader.judging.functions.javascript import JavaScriptDriver
from grader.judging.functions.python import PythonDriver
from grader.model.language import Language

_DRIVERS: dict[str, FunctionDriver] = {
    ".py": PythonDriver(),
    ".c": CFamilyDriver(is_cpp=False),
    ".cpp": CFamilyDriver(is_cpp=True),
    ".java": JavaDriver(),
    ".js": JavaScriptDriver(),
}


def driver_of(language: Language) -> FunctionDriver:
    return _DRIVERS[Path(language.source).suffix]
