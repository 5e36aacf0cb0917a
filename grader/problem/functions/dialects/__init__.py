"""How each language spells a signature.

To add a language, write a `Dialect` here and a `Driver` in judging/functions/, and list both.
"""

from pathlib import Path

from grader.model.language import Language
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.problem.functions.dialects.base import FunctionDialect
from grader.problem.functions.dialects.c import CDialect
from grader.problem.functions.dialects.cpp import CppDialect
from grader.problem.functions.dialects.java import JavaDialect
from grader.problem.functions.dialects.javascript import JavaScriptDialect
from grader.problem.functions.dialects.python import PythonDialect
from grader.problem.functions.signature import FunctionSpec

# By the source's extension, so that they also hold for a teacher's own entry in config.yaml.
DIALECTS: dict[str, FunctionDialect] = {
    ".py": PythonDialect(),
    ".c": CDialect(),
    ".cpp": CppDialect(),
    ".java": JavaDialect(),
    ".js": JavaScriptDialect(),
}


def dialect_of(language: Language) -> FunctionDialect:
    return DIALECTS[Path(language.source).suffix]


def why_not(spec: FunctionSpec, language: Language) -> Message:
    """Say why the function cannot be written in a language. Empty if it can."""
    if Path(language.source).suffix not in DIALECTS:
        return msg(
            "This exercise tests a function, which cannot be done in {language}. Functions are "
            "tested in Python, C, C++, Java and JavaScript.",
            language=language.name,
        )
    if not (obstacle := dialect_of(language).obstacle(spec)):
        return NO_MESSAGE
    return msg(
        "This exercise does not take {language}, which cannot express {obstacle}. Use another "
        "language.",
        language=language.name,
        obstacle=obstacle,
    )
