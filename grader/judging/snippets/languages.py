"""The languages in which a test may have code."""

from grader.languages.snippets.base import SnippetLanguage
from grader.languages.snippets.c_family import C_FAMILY
from grader.languages.snippets.interpreted import JAVASCRIPT, PYTHON
from grader.languages.snippets.java import JAVA
from grader.model.language import Language
from grader.model.messages import Message, msg
from grader.problem.rules import grammar_of

_BY_GRAMMAR = {
    "c": C_FAMILY,
    "cpp": C_FAMILY,
    "java": JAVA,
    "javascript": JAVASCRIPT,
    "python": PYTHON,
}


def snippet_language(language: Language) -> SnippetLanguage:
    return _BY_GRAMMAR[grammar_of(language) or ""]


def missing_name(name: str) -> Message:
    """Say that a name is missing. For a secret test, a student is shown the remark alone."""
    remark = msg("the test uses a name that the program does not define")
    return msg("{remark}: {name}", remark=remark, name=name[:100])
